/**
 * Gives the terminal back to the shell after an agent has died without tidying up.
 *
 *     in-use --the agent's process ends--> awaiting-prompt --a shell is at its prompt--> in-use
 *     in-use --a prompt mark ends the agent--> prompt-marked --the prompt has been drawn--> in-use
 *
 * The input modes are reset at once, before the shell sets its own. The screen is switched only at a prompt, since other
 * jobs may run first.
 */
import type { Terminal } from '../../../vt/terminal.ts';
import { recoverScreen } from '../../pane/recovery.ts';

export class AbandonedScreen {
  private phase: 'in-use' | 'awaiting-prompt' | 'prompt-marked' = 'in-use';

  constructor(private readonly terminal: Terminal) {}

  /** With `mayHaveSuccessor`, another program may have set the input modes since. */
  processEnded({ mayHaveSuccessor, isAtPrompt }: { mayHaveSuccessor: boolean; isAtPrompt(): boolean }): void {
    const { terminal } = this;
    // No shell asks for the mouse, so at a prompt those modes are still the agent's.
    if (!mayHaveSuccessor || (terminal.inputModes.mouseTracking !== 'off' && isAtPrompt())) terminal.resetInputModes();
    if (this.phase === 'in-use') this.phase = 'awaiting-prompt';
  }

  /** A shell's mark has said that the agent is gone. `isAtPrompt` unless the shell has yet to begin its prompt. */
  markEndedAgent({ isAtPrompt }: { isAtPrompt: boolean }): void {
    const { terminal } = this;
    if (!terminal.onAlternateScreen && terminal.inputModes.mouseTracking === 'off') return;
    this.resetModes({ isAtPrompt });
    this.phase = 'prompt-marked';
  }

  /** To be called after output. Returns whether the screen was given back. */
  review({ isAtPrompt }: { isAtPrompt: boolean }): boolean {
    if (this.phase === 'in-use' || (this.phase === 'awaiting-prompt' && !isAtPrompt)) return false;
    // The agent's end may have been seen before the shell had the terminal back, when the modes could be a successor's.
    if (this.phase === 'awaiting-prompt' && this.terminal.inputModes.mouseTracking !== 'off')
      this.resetModes({ isAtPrompt });
    recoverScreen(this.terminal);
    this.phase = 'in-use';
    return true;
  }

  /** A shell turns bracketed paste on before it prints its prompt. */
  private resetModes({ isAtPrompt }: { isAtPrompt: boolean }): void {
    const { terminal } = this;
    const { bracketedPaste } = terminal.inputModes;
    terminal.resetInputModes();
    terminal.inputModes.bracketedPaste = bracketedPaste && isAtPrompt;
  }
}
