/** Reads an agent's command line by its descriptor. A flag is its long name, and then its value if it takes one. */
import type { AgentDescriptor } from './descriptor.ts';

export type LaunchFlag = [name: string, value?: string];

/** Only the flags that the descriptor lists. No value can be taken for another flag. */
export function launchFlagsIn({ launch }: AgentDescriptor, words: string[]): LaunchFlag[] {
  const found: LaunchFlag[] = [];
  for (const [at, word] of words.entries()) {
    if (word === '--') break;
    const [, name, attached] = /^(--[^=]+|-\w)=?(.+)?$/s.exec(word) ?? [];
    const entry = launch?.kept.map((each) => each.split(' ')).find((names) => name && names.includes(name));
    if (!entry) continue;
    const end = words.findIndex((later, index) => index > at && later.startsWith('-'));
    const values = attached === undefined ? words.slice(at + 1, end < 0 ? undefined : end) : [attached];
    const count = entry.at(-1) === 'VALUES' ? values.length : Number(entry.at(-1) === 'VALUE');
    if (!entry.at(-1)?.startsWith('VALUE') && attached === undefined) found.push([entry[0]]);
    for (const value of values.slice(0, count)) if (!/^-|\p{Cc}/u.test(value)) found.push([entry[0], value]);
  }
  return found;
}

export function bypassesPermissions({ launch }: AgentDescriptor, flag: LaunchFlag): boolean {
  return launch?.bypass?.test(flag.join(' ')) === true;
}

export function flagWords(flags: LaunchFlag[]): string[] {
  return flags.flat() as string[];
}
