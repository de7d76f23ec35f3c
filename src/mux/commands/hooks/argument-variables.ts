import { printCommands } from '../../language/printer.ts';
import { flagWords, type PreparedCommand } from '../lookup.ts';

/** A command's arguments, as variables for its `after-` hook and for `command-error`. */
export function argumentVariables(prepared: PreparedCommand): Record<string, string> {
  const { args } = prepared;
  const words = [...flagWords(prepared), ...args.positional];
  const variables: Record<string, string> = { hook_arguments: printCommands([{ words, line: 1 }]) };
  for (const index of args.positional.keys()) variables[`hook_argument_${index}`] = args.text(index) as string;
  for (const { flag } of args.uses) {
    variables[`hook_flag_${flag}`] = args.value(flag) ?? '1';
    for (const [index, value] of args.values(flag).entries()) variables[`hook_flag_${flag}_${index}`] = value;
  }
  return variables;
}
