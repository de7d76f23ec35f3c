/** Every key, searchable; Enter runs the one chosen. */

import { helpRect, pageRows } from '../../../ui/chrome/panel-size.ts';
import type { DialogScene, HelpEntry } from '../../../ui/scene.ts';
import type { Key } from '../../../vt/input/key.ts';
import { keyName } from '../../../vt/input/key-names.ts';
import type { Mouse } from '../../../vt/input/mouse.ts';
import { printCommands } from '../../language/printer.ts';
import type { ParsedCommand } from '../../language/syntax.ts';
import { canonicalMouseKey } from '../../model/keys/mouse-keys.ts';
import { getOption } from '../../model/options/store.ts';
import type { Client } from '../client.ts';
import { CANCEL_KEYS, type Dialog, listStep, matchesQuery, type Outcome, wheelStep } from './dialog.ts';
import { LineEditor } from './line-editor.ts';

interface Choice extends HelpEntry {
  commands: ParsedCommand[];
}

/** A key that asks first is filed under what it then does. */
function mainCommand({ words }: ParsedCommand): unknown {
  const last = words.at(-1);
  if (words.length === 1 || !['confirm-before', 'command-prompt'].includes(String(words[0]))) return words[0];
  return Array.isArray(last) ? last[0]?.words[0] : last?.split(' ')[0];
}

/** One that needs arguments, or that ends something, opens at the prompt instead of running. */
function commandChoice({ name, summary, operands = '' }: { name: string; summary: string; operands?: string }): Choice {
  const runsAtOnce = !/^\w/.test(operands) && !/^(kill|respawn|unlink|clear|delete|restart)-/.test(name);
  const words = runsAtOnce ? name.split(' ') : ['command-prompt', '-I', `${name} `];
  return { section: 'Commands', keys: name, note: summary.replaceAll('`', ''), commands: [{ words, line: 1 }] };
}

function choicesFor({ parts: server, session }: Client): Choice[] {
  const titles = server.commandGroups.map(({ title }) => title);
  const choices = ['root', 'prefix'].flatMap((table) =>
    [...(server.state.keyTables.get(table) ?? [])]
      .filter(([key]) => !canonicalMouseKey(key))
      .map(([key, { commands, note }]) => {
        const name = commands[0] && mainCommand(commands[0]);
        const group = server.commandGroups.find((each) => each.commands.some((command) => command.name === name));
        const keys = table === 'root' ? key : `${getOption(session, 'prefix')} ${key}`;
        return { section: group?.title ?? 'Other', keys, note: note ?? printCommands(commands), commands };
      }),
  );
  const position = ({ section }: Choice): number => (titles.indexOf(section) + titles.length + 1) % (titles.length + 1);
  return [
    ...choices.sort((a, b) => position(a) - position(b)),
    ...server.commandGroups.flatMap(({ commands }) => commands).map(commandChoice),
  ];
}

export class HelpDialog implements Dialog {
  readonly allowsPrefix = true;
  private readonly choices: Choice[];
  private readonly query = new LineEditor();
  private selected = 0;

  constructor(private readonly client: Client) {
    this.choices = choicesFor(client);
  }

  scene(): DialogScene {
    const entries = this.matches().map(({ section, keys, note }) => ({ section, keys, note }));
    return {
      kind: 'help',
      prefix: getOption(this.client.session, 'prefix'),
      query: this.query.text,
      entries,
      selected: this.selected,
    };
  }

  key(key: Key): Outcome {
    const name = keyName(key);
    const matches = this.matches();
    if (CANCEL_KEYS.includes(name)) return 'close';
    if (name === 'Enter' && matches.length > 0)
      return () => this.client.keys.runCommands(matches[this.selected].commands);
    const step = listStep(name, pageRows(helpRect(this.client.windowArea())));
    if (step === undefined) this.query.key(key);
    this.selected = step === undefined ? 0 : Math.max(0, Math.min(this.selected + step, matches.length - 1));
    return undefined;
  }

  mouse(mouse: Mouse): Outcome {
    const matches = this.matches();
    const target = this.client.screen.compositor.targetAt(mouse.x, mouse.y);
    this.selected = Math.max(0, Math.min(this.selected + wheelStep(mouse), matches.length - 1));
    const chosen =
      mouse.action === 'press' && mouse.button === 'left' && target?.kind === 'row'
        ? matches.at(target.index)
        : undefined;
    return chosen && (() => this.client.keys.runCommands(chosen.commands));
  }

  paste(text: string): void {
    this.query.insert(text);
    this.selected = 0;
  }

  private matches(): Choice[] {
    return this.choices.filter(({ keys, note, commands }) =>
      matchesQuery(this.query.text, `${keys} ${note} ${printCommands(commands)}`),
    );
  }
}
