/** The board's form for starting an agent. It runs `agent start`, with each field as one word. */

import { AGENTS } from '../../../agents/descriptors/registry.ts';
import type { FormScene } from '../../../ui/scene.ts';
import type { Key } from '../../../vt/input/key.ts';
import { keyName } from '../../../vt/input/key-names.ts';
import { runChain } from '../../commands/runner.ts';
import { withTilde } from '../../folders.ts';
import { programOf } from '../../integrations/discovery.ts';
import type { Client } from '../client.ts';
import { CANCEL_KEYS, listStep } from './dialog.ts';
import { LineEditor } from './line-editor.ts';

export class StartForm {
  private readonly fields: { label: string; hint: string; flag?: string; line: LineEditor }[];
  private cursor = 0;
  private fault: string | undefined;

  constructor(
    private readonly client: Client,
    directory: string,
    private readonly reopen: (form: StartForm) => void,
  ) {
    const found = [...new Set(AGENTS.filter((agent) => programOf(agent)).map(({ commands }) => commands[0]))];
    this.fields = [
      {
        label: 'Agent',
        hint: found.length > 0 ? `(on PATH: ${found.join(', ')})` : '(none is on PATH)',
        line: new LineEditor(found[0]),
      },
      { label: 'Directory', hint: '', line: new LineEditor(withTilde(directory)) },
      { label: 'Worktree', hint: 'a branch, or nothing to work in place', flag: '--worktree', line: new LineEditor() },
      { label: 'Name', hint: 'optional', flag: '--name', line: new LineEditor() },
      { label: 'Prompt', hint: 'optional', flag: '--prompt', line: new LineEditor() },
    ];
  }

  scene(): FormScene {
    const fields = this.fields.map(({ label, hint, flag, line: { text, cursor } }) => ({
      label,
      hint: flag && text ? '' : hint,
      text,
      cursor,
    }));
    return { heading: 'Start an agent', fields, selected: this.cursor, fault: this.fault };
  }

  /** Returns false once it has closed. */
  key(key: Key): boolean {
    const name = keyName(key);
    const step = listStep(name, this.fields.length);
    if (name === 'Enter') this.submit();
    else if (step !== undefined) this.cursor = (this.cursor + step + this.fields.length) % this.fields.length;
    else this.fields[this.cursor].line.key(key);
    return name !== 'Enter' && !CANCEL_KEYS.includes(name);
  }

  paste(text: string): void {
    this.fields[this.cursor].line.insert(text);
  }

  private submit(): void {
    const { client, fields } = this;
    if (client.readOnly) return;
    const [agent, directory] = fields.map(({ line }) => line.text.trim());
    const flags = fields.flatMap(({ flag, line }) => (flag && line.text.trim() ? [`${flag}=${line.text.trim()}`] : []));
    const words = ['agent', 'start', '-c', directory, ...flags, '--', ...agent.split(/\s+/)];
    const complain = (line: string): void => {
      this.fault = line;
      client.showMessage(line, { isError: true });
    };
    // Output would open a pager over the board, where the new row says as much.
    const outcome = runChain(client.server, { client, print: () => {}, complain }, [{ words, line: 1 }]);
    Promise.resolve(outcome).then((ok) => ok || this.reopen(this));
  }
}
