/**
 * The board's form for starting an agent. It runs `agent start`, with each field as one word.
 * It stays until the pane is open, so that an error shows in it and it never has to come back by itself.
 */

import { AGENTS } from '../../../agents/descriptors/registry.ts';
import { programOf } from '../../../agents/installer/discovery.ts';
import { withTilde } from '../../../os/folders.ts';
import type { FormScene } from '../../../ui/scene.ts';
import type { Key } from '../../../vt/input/key.ts';
import { keyName } from '../../../vt/input/key-names.ts';
import { addBuffer } from '../../model/buffers.ts';
import type { Client } from '../client.ts';
import { CANCEL_KEYS, listStep } from './dialog.ts';
import { LineEditor } from './line-editor.ts';

export class StartForm {
  private readonly fields: { label: string; hint: string; flag?: string; line: LineEditor }[];
  private phase: 'editing' | 'starting' | 'closed' = 'editing';
  private cursor = 0;
  private fault: string | undefined;

  constructor(
    private readonly client: Client,
    directory: string,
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

  get isClosed(): boolean {
    return this.phase === 'closed';
  }

  scene(): FormScene {
    const fields = this.fields.map(({ label, hint, flag, line: { text, cursor } }) => ({
      label,
      hint: flag && text ? '' : hint,
      text,
      cursor,
    }));
    return {
      heading: this.phase === 'starting' ? 'Starting…' : 'Start an agent',
      fields,
      selected: this.cursor,
      fault: this.fault,
    };
  }

  key(key: Key): void {
    const name = keyName(key);
    const step = listStep(name, this.fields.length);
    if (CANCEL_KEYS.includes(name)) this.phase = 'closed';
    else if (this.phase !== 'editing') return;
    else if (name === 'Enter') this.submit();
    else if (step !== undefined) this.cursor = (this.cursor + step + this.fields.length) % this.fields.length;
    else this.fields[this.cursor].line.key(key);
  }

  paste(text: string): void {
    if (this.phase === 'editing') this.fields[this.cursor].line.insert(text);
  }

  private async submit(): Promise<void> {
    const { client, fields } = this;
    if (client.readOnly) return;
    const [agent, directory] = fields.map(({ line }) => line.text.trim());
    const flags = fields.flatMap(({ flag, line }) => (flag && line.text.trim() ? [`${flag}=${line.text.trim()}`] : []));
    const words = ['agent', 'start', '--no-wait', '-c', directory, ...flags, '--', ...agent.split(/\s+/)];
    const board = client.dialog;
    const complain = (line: string): void => {
      this.fault = line;
    };
    this.phase = 'starting';
    this.fault = undefined;
    // Output would open a pager over the board, where the new row says as much.
    const hasStarted = await client.parts.runCommands({ client, print: () => {}, complain }, [{ words, line: 1 }]);
    const isShown = !this.isClosed && client.dialog === board;
    this.phase = hasStarted || !isShown ? 'closed' : 'editing';
    if (!hasStarted && !isShown) this.reportLateFault();
    client.screen.sceneChanged();
  }

  private reportLateFault(): void {
    const { parts: server } = this.client;
    const prompt = this.fields.find(({ flag }) => flag === '--prompt')?.line.text;
    if (prompt) addBuffer(server.state, Buffer.from(prompt));
    server.reporter.warn(`${this.fault}${prompt ? '; the prompt is now the newest paste buffer' : ''}`);
  }
}
