/** What `qtm --help` and the man page say of qtm as a whole. */
import { COMMAND_GROUPS } from '../mux/commands/table.ts';
import { VERBS } from './verbs/table.ts';

export const SYNOPSIS = '[-CV] [-S socket | -L name] [-f config] [--host name] [command ...]';

export const SUMMARY = [
  'A terminal multiplexer for people who run many coding agents.',
  'With no command, qtm attaches to the latest session, or creates one.',
];

/** Each is what follows `qtm`. With the rest of `qtm --help`, they fit a screen of 80 by 24. */
export const COMMON_USES: [example: string, meaning: string][] = [
  ['', 'Open qtm, or come back to it'],
  ['demo', 'Try it with stand-in agents'],
  ['integrations install', "Add qtm's hooks to your agents"],
  ['import-tmux', 'Bring your tmux config along'],
  ['new-session -s shop', 'Open another session'],
  ['agent start claude --worktree fix', 'Start an agent on a branch of its own'],
  ['agent list', 'See what every agent is doing'],
  ["agent prompt -t fix 'Add a test'", 'Give an agent a task'],
  ['agent diff -t fix', 'See what its last turn changed'],
  ['worktree merge fix', 'Merge its work'],
  ['restart-server', 'Switch to a newly installed qtm'],
  ['doctor', 'Find out what is wrong'],
];

export const GLOBAL_FLAGS: [flag: string, meaning: string][] = [
  ['-S socket', 'Use the server on this socket.'],
  ['-L name', 'Use the server of this name, instead of "default".'],
  ['-f config', 'Start the server with this file, not ~/.config/qtm/qtm.conf.'],
  ['--host name', "Reach that machine's agents too, over ssh."],
  ['-C', 'Control mode: commands and replies as lines of text.'],
  ['-V', 'Print the version.'],
  ['--help [--all]', 'Show the common commands, or all of them.'],
];

export const ALL_COMMAND_GROUPS = [...COMMAND_GROUPS, { title: 'Without a server', commands: VERBS }];
