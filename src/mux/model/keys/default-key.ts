/** A row of a table of default keys. */
export type DefaultKey = [key: string, note: string, commands: string, repeats?: true];
