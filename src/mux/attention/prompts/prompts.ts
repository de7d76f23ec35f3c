/**
 * Prompts for agents. Most come from a command that waits until its own is typed. The first prompt of an agent that nobody
 * waits for, as from the board's form, is kept with its pane, and so outlives a client or a server, until it is delivered or
 * dropped. One that cannot be delivered becomes a paste buffer.
 */
import type { Turn } from '../../../agents/status/pane-status.ts';
import { describeError } from '../../../os/errors.ts';
import { addBuffer } from '../../model/buffers.ts';
import type { Pane } from '../../model/state.ts';
import type { Core } from '../../pane/core.ts';
import { type PromptDependencies, type PromptOptions, type PromptProgress, prompt } from './prompting.ts';
import { untilReady } from './readiness.ts';
import { Waiter } from './waiter.ts';

export class Prompts {
  private readonly deliveries = new WeakMap<Pane, Waiter<PromptProgress>>();

  constructor(private readonly core: PromptDependencies & Pick<Core, 'state' | 'reporter'>) {}

  /** Resolves to the turn that the prompt began. */
  send(waiter: Waiter<PromptProgress>, progress: PromptProgress, options: PromptOptions): Promise<Turn> {
    return prompt(this.core, waiter, progress, options);
  }

  async keep(pane: Pane, text: string): Promise<void> {
    const { core } = this;
    const waiter = new Waiter<PromptProgress>(core);
    let wasTyped = false;
    const onPaste = (): void => {
      wasTyped = true;
      pane.agent.keptPrompt = undefined;
      core.changes.agentChanged();
    };
    pane.agent.keptPrompt = text;
    this.deliveries.set(pane, waiter);
    try {
      await untilReady(core.panes.fitted(pane), waiter, { hasPrompt: true });
      await this.send(waiter, { pane: pane.id, text }, { waits: false, check: () => {}, onPaste });
    } catch (error) {
      if (core.lifecycle.isStopped || waiter.signal.aborted) return;
      pane.agent.keptPrompt = undefined;
      addBuffer(core.state, Buffer.from(text));
      const cause = describeError(error).split(/:?\n/)[0];
      core.reporter.warn(`${wasTyped ? '' : 'the prompt was not typed: '}${cause}; it is now the newest paste buffer`);
      core.changes.structureChanged();
    }
  }

  dropKept(pane: Pane): void {
    pane.agent.keptPrompt = undefined;
    this.deliveries.get(pane)?.end(new Error('dropped'));
    this.core.changes.agentChanged();
  }
}
