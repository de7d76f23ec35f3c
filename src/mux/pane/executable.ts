/** Exactly what to start in a pane. */
export interface Program {
  file: string;
  args: string[];
  directory: string;
  environment: Record<string, string>;
}
