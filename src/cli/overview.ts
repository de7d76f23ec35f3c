/** What both `qtm --help` and the man page open with. */
import { COMMAND_GROUPS } from '../mux/commands/table.ts';
import { VERBS } from './verbs/table.ts';

export const SYNOPSIS = '[-CV] [-S socket | -L name] [-f config] [--host name] [command ...]';

export const SUMMARY = [
  'A terminal multiplexer for people who run many coding agents.',
  'With no command, qtm attaches to the latest session, or creates one.',
];

export const GLOBAL_FLAGS: [flag: string, meaning: string][] = [
  ['-S socket', 'Use the server on this socket.'],
  ['-L name', 'Use the server of this name, instead of "default".'],
  ['-f config', 'Start the server with this file, not ~/.config/qtm/qtm.conf.'],
  ['--host name', "Reach that machine's agents too, over ssh."],
  ['-C', 'Control mode: commands and replies as lines of text.'],
  ['-V', 'Print the version.'],
];

export const ALL_COMMAND_GROUPS = [...COMMAND_GROUPS, { title: 'Without a server', commands: VERBS }];
