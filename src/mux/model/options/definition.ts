/** The narrowest place where an option can be set. A `pane` option can be set for a window too. */
export type OptionScope = 'server' | 'session' | 'window' | 'pane';

export type OptionDefinition = {
  scope: OptionScope;
  description: string;
  /** Accepted so that a tmux config loads, and otherwise ignored. */
  isInert?: boolean;
  isHook?: boolean;
} & (
  | { type: 'flag'; default: boolean }
  | { type: 'number'; default: number; min: number; max: number }
  | { type: 'choice'; default: string; choices: readonly string[] }
  | { type: 'key' | 'style' | 'colour'; default: string }
  | { type: 'string'; default: string; pattern?: RegExp }
  /** An array may have gaps. Text that is set without an index is split at `separator`. */
  | { type: 'array'; default: readonly string[]; separator?: RegExp }
);

export type OptionTable = Record<string, OptionDefinition>;

export const COUNT = { type: 'number', min: 0, max: 2 ** 31 - 1 } as const;
