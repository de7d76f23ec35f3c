import type { LivePane } from '../../pane/live-pane.ts';

/** What following an agent needs of a live pane. */
export type WatchedPane = Pick<LivePane, 'pane' | 'terminal' | 'foreground' | 'lastOutputAt' | 'sendKeys' | 'output'>;
