import { UserError } from '../../../os/errors.ts';
import { replyOfOsc } from '../../../vt/input/replies.ts';
import type { Client } from '../../client/client.ts';
import type { ControlChannel } from '../../client/control/channel.ts';
import { clampSize, type Size } from '../../model/windows.ts';
import { CLIENT_FLAGS } from '../attaching.ts';
import { type Command, type Context, TARGET_CLIENT } from '../definition.ts';
import { targetClient } from '../targets/find.ts';

/** tmux's bound. What it lets through and qtm's windows cannot be is made smaller. */
const LARGEST_SIDE = 10_000;

function checkedSize(cols: string, rows: string): Size {
  const [width, height] = [Number(cols), Number(rows)];
  if (Math.min(width, height) < 1 || Math.max(width, height) > LARGEST_SIDE)
    throw new UserError('size too small or too big');
  return clampSize({ width, height });
}

function setSize({ state }: Context, client: Client, { settings }: ControlChannel, text: string): void {
  const [, window, cols, rows] = /^@(\d+):(?:(\d+)x(\d+))?$/.exec(text) ?? /^()(\d+)[x,](\d+)$/.exec(text) ?? [];
  if (window === undefined) throw new UserError('bad size argument');
  if (window === '') {
    const { width, height } = checkedSize(cols, rows);
    settings.hasSize = true;
    client.receive({ type: 'resize', cols: width, rows: height });
    return;
  }
  if (cols === undefined) settings.windowSizes.delete(Number(window));
  else settings.windowSizes.set(Number(window), checkedSize(cols, rows));
  for (const id of settings.windowSizes.keys()) if (!state.windows.has(id)) settings.windowSizes.delete(id);
}

/** Splits `%1:rest`. A pane may close just as a client names it, so one that is gone is no error. */
function paneAndRest({ state }: Context, text: string, usage: string): [paneId: number, rest: string] | undefined {
  const [, id, rest] = /^%(\d+):(.*)$/s.exec(text) ?? [];
  if (id === undefined) throw new UserError(usage);
  return state.panes.has(Number(id)) ? [Number(id), rest] : undefined;
}

function setPaneState(context: Context, control: ControlChannel, text: string): void {
  const usage = '-A expects %pane: and then on, off, pause or continue';
  const [id, wanted] = paneAndRest(context, text, usage) ?? [];
  if (id === undefined) return;
  if (wanted === 'on') control.settings.mutedPanes.delete(id);
  else if (wanted === 'off') control.settings.mutedPanes.add(id);
  else if (wanted === 'pause') control.pause(id);
  else if (wanted === 'continue') control.continue(id);
  else throw new UserError(usage);
}

function subscribe({ settings }: ControlChannel, text: string): void {
  const [name, what, ...format] = text.split(':');
  if (what === undefined) settings.subscriptions.delete(name);
  else if (format.length === 0) throw new UserError('-B expects name:what:format, or a name alone');
  else settings.subscriptions.set(name, { what, format: format.join(':') });
}

function takeColorReport(context: Context, { control }: Client, text: string): void {
  const [id, report = ''] = paneAndRest(context, text, '-r expects %pane:report') ?? [];
  const [, command, body] = /^\x1b\](1[01]);(.*?)(?:\x07|\x1b\\)/s.exec(report) ?? [];
  const reply = body === undefined ? undefined : replyOfOsc(command, body);
  const live = id === undefined ? undefined : context.panes.find(id);
  if (!live || reply?.kind !== 'color') return;
  const colors = { ...(control?.settings.paneColors.get(live.pane.id) ?? live.ownColors), [reply.target]: reply.rgb };
  control?.settings.paneColors.set(live.pane.id, colors);
  live.setOwnColors(colors);
}

function refreshClient(context: Context): void {
  const { formatJobs, args } = context;
  const client = targetClient(context);
  const { control } = client;
  const isForControl = args.has('A') || args.has('B') || args.has('C');
  if (isForControl && !control) throw new UserError('not a control client');
  for (const list of [...args.values('F'), ...args.values('f')]) client.setFlags(list);
  for (const text of args.values('r')) takeColorReport(context, client, text);
  if (control && isForControl) {
    for (const text of args.values('A')) setPaneState(context, control, text);
    for (const text of args.values('B')) subscribe(control, text);
    for (const text of args.values('C')) setSize(context, client, control, text);
    return;
  }
  formatJobs.expire();
  if (!args.has('S')) {
    client.screen.forgetImages();
    client.screen.redraw();
  }
}

export const REFRESH_CLIENT_COMMAND: Command = {
  name: 'refresh-client',
  alias: 'refresh',
  summary: "Draw a client's screen again, or change what a control client is sent.",
  flags: {
    ...TARGET_CLIENT,
    ...CLIENT_FLAGS,
    S: 'Only the status line, with its commands run again.',
    'A pane:state': "For a control client: turn a pane's output `on` or `off`, or `pause` or `continue` it.",
    'B name:what:format':
      'For a control client: report changes of a format for `%1`, `%*`, `@1`, `@*` or, with nothing, the session. A name alone ends that.',
    'C size':
      "For a control client: its size, such as `80x24`, or one window's, such as `@1:80x24`. `@1:` takes that back.",
    'F flags': 'The same as `-f`.',
    'r pane:report': "The terminal's answer to OSC 10 or 11, for that pane's program to get when it asks.",
  },
  run: refreshClient,
};
