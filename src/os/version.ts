import { version } from '../../package.json';

export const QTM_VERSION: string = version;

/** What `#{version}` says, because tmux configs branch on it. */
export const TMUX_VERSION = '3.6a';
