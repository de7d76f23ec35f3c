/** Tells a hook that its variables may be another pane's, or missing. */
export const DAEMON_FLAG = '--any-server';
