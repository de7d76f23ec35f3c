/**
 * Whose word a state is. A state ends with its speaker. That is the agent's own process where qtm can tell which one it
 * is, and otherwise the job that held the terminal, named by its process group.
 */
export interface Speaker {
  kind: 'process' | 'job';
  pid: number;
  /** It leads to a shell elsewhere, as ssh does, and that shell marks its prompts. A mark then says that the agent has gone. */
  hasPromptMarks?: boolean;
}

export function isSameSpeaker(a: Speaker | undefined, b: Speaker | undefined): boolean {
  return a?.kind === b?.kind && a?.pid === b?.pid;
}
