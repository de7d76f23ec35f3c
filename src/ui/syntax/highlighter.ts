/** The server's side of syntax colours. A helper process finds them, so no file's content can hold up the server. */
import { highlighterScript } from '../../os/folders.ts';
import { HelperProcess } from '../../os/helper-process.ts';
import type { Operations } from './highlight.ts';

const MAX_HIGHLIGHTED_LENGTH = 2 * 1024 * 1024;
/** Long enough to read a file before going on to the next. */
const IDLE_MS = 60_000;

const helper = /* @__PURE__ */ new HelperProcess<Operations>(highlighterScript, IDLE_MS);

/** The runs of each line, as tokens.ts describes them. A file that cannot be coloured has none, and is shown plain. */
export async function syntaxOf(path: string, text: string): Promise<string[]> {
  if (text === '' || text.length > MAX_HIGHLIGHTED_LENGTH) return [];
  return (await helper.ask('highlight', { path, text }).catch(() => '')).split('\n');
}
