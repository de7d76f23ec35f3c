import type { Signature } from '../../mux/commands/definition.ts';
import type { Arguments } from '../../mux/language/flags.ts';
import type { CommandLine } from '../../mux/protocol/global-flags.ts';

export interface VerbContext {
  line: CommandLine;
  args: Arguments;
  json: boolean;
  /** Whether tables may be coloured. */
  color: boolean;
  print(text: string): void;
}

/** A command that runs in the `qtm` process itself, since it needs no server. */
export interface Verb extends Signature {
  own: true;
  run(context: VerbContext): unknown;
}
