/**
 * The first prompt of an agent that nobody waits for, as from the board's form. It stays with its pane, and so outlives a
 * client or a server, until it is delivered or dropped. One that cannot be delivered becomes a paste buffer.
 */
import { describeError } from '../../../os/errors.ts';
import { Arguments } from '../../language/flags.ts';
import { addBuffer } from '../../model/buffers.ts';
import type { Pane } from '../../model/state.ts';
import type { Server } from '../../server/server.ts';
import { type PromptProgress, prompt } from './prompting.ts';
import { untilReady } from './readiness.ts';
import { Patience } from './waiter.ts';

const deliveries = new WeakMap<Pane, Patience<PromptProgress>>();

export function keepPrompt(server: Server, pane: Pane, text: string): void {
  pane.keptPrompt = text;
  const caller = { print: () => {}, complain: () => {} };
  const context = { server, state: server.state, caller, args: new Arguments([], []), json: false };
  let wasTyped = false;
  const onPaste = (): void => {
    wasTyped = true;
    pane.keptPrompt = undefined;
  };
  Patience.during(context, async (patience: Patience<PromptProgress>) => {
    deliveries.set(pane, patience);
    await untilReady(server.host(pane), patience, { hasPrompt: true });
    await prompt(server, patience, { pane: pane.id, text }, { waits: false, check: () => {}, onPaste });
  }).catch((error) => {
    if (server.isStopped || (!wasTyped && pane.keptPrompt === undefined)) return;
    pane.keptPrompt = undefined;
    addBuffer(server.state, Buffer.from(text));
    const cause = describeError(error).split(/:?\n/)[0];
    server.warn(`${wasTyped ? '' : 'the prompt was not typed: '}${cause}; it is now the newest paste buffer`);
    server.settle();
  });
}

export function dropKeptPrompt(server: Server, pane: Pane): void {
  pane.keptPrompt = undefined;
  deliveries.get(pane)?.cancel();
  server.settle();
}
