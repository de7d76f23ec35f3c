/**
 * What an agent's flags and variables mean. Whatever is not listed is unknown: qtm neither resumes an agent with it
 * unasked, nor lets another agent use it.
 *
 * | Kind          | On resuming                      | From another agent |
 * |---------------|----------------------------------|--------------------|
 * | `kept`        | Kept                             | Allowed            |
 * | `dropped`     | Left out                         | Allowed            |
 * | `configuring` | Kept                             | Refused            |
 * | `granting`    | Left out until the user confirms | Refused            |
 * | `secret`      | Its value is never stored        | Allowed            |
 *
 * `configuring` is for whatever loads or moves settings, which can give rights as well as take them away.
 */
export const LISTED_KINDS = ['kept', 'dropped', 'configuring', 'granting', 'secret'] as const;
export type ListedKind = (typeof LISTED_KINDS)[number];

export type Lists = Partial<Record<ListedKind, string[]>>;

export interface LaunchRules {
  /**
   * Each entry is a flag's names, and then what it takes, if anything: `VALUE`, `VALUES`, `OPTIONAL`, or `PATH` or
   * `PATHS` for values that are relative to the directory in which the agent was started.
   */
  flags: Lists;
  /** For a flag whose kind depends on its value. The first match counts, and the flag goes by its first name. */
  byValue?: [flag: string, value: RegExp, kind: ListedKind][];
  /** Those that start or continue a session like any other, and the rest, which count as unknown. */
  subcommands?: { session?: string[]; other: string[] };
  /** Its operand is a project's directory. Otherwise operands are a first prompt, and are dropped. */
  takesDirectory?: true;
  /** It overwrites its command line, and repeats the flags that matter in its OSC 7577 report. */
  reportsFlags?: true;
  /** Names, in which `*` stands for any text. `own` covers all that the agent may read, listed or not. */
  variables?: Lists & { own: string[] };
}
