import type { Reading } from '../state.ts';

/** All that qtm knows about one agent. */
export interface AgentDescriptor {
  id: string;
  name: string;
  /** The names of its executable. */
  commands: string[];
  /** Its npm packages, for when it runs as `node path/to/script`. */
  packages?: string[];
  /** For an agent whose terminal title states what it is doing. The first that matches counts. */
  titles?: [pattern: RegExp, reading: Reading][];
}
