/** Opens a file of a review in the user's editor, over the whole screen. */
import { basename, join } from 'node:path';
import { type ChangedFile, LINK_MODE, SUBMODULE_MODE } from '../../git/diff/comparison.ts';
import { findAnchor, type LineAnchor } from '../../git/diff/line-anchor.ts';
import type { Rect } from '../../layout/tree.ts';
import { UserError } from '../../os/errors.ts';
import { PopupDialog, popupInside } from '../../ui/dialogs/popup/popup.ts';
import { withNothingHidden } from '../../ui/dialogs/review/glyphs.ts';
import { contentOf } from '../attention/reviews/follow-notes.ts';
import type { Client } from '../client/client.ts';
import { popupPane } from '../client/dialogs/popup.ts';
import { inheritedEnvironment } from '../pane/program.ts';
import type { Context } from './definition.ts';
import { startPane } from './launching.ts';
import { withPaths } from './with-paths.ts';

/** `editor` is a shell command, as git takes it. `path` is absolute, so no editor can take it for an option. */
export function editorCommand(editor: string, path: string, line: number): string[] {
  const [first, quoted] = /^\s*(?:["']([^"']*)["']|\S*)/.exec(editor) ?? [''];
  const program = basename(quoted ?? first.trim());
  let words = [`+${line}`, path];
  if (/^(code|code-insiders|codium|cursor|windsurf)$/.test(program)) words = ['--goto', `${path}:${line}`];
  else if (/^(hx|helix|subl|zed)$/.test(program)) words = [`${path}:${line}`];
  return ['/bin/sh', '-c', `${editor} "$@"`, program, ...words];
}

function checkEditable({ path, rawPath, new: side, isBinary }: ChangedFile): void {
  if (!side) throw new UserError('that file was deleted');
  if (side.mode === SUBMODULE_MODE) throw new UserError('that is a submodule');
  // The editor would open whatever the link points to, which may be outside the checkout.
  if (side.mode === LINK_MODE) throw new UserError('that is a link');
  if (isBinary) throw new UserError('that file is binary');
  if (Buffer.from(path).toString('latin1') !== rawPath) throw new UserError('the name of that file is not UTF-8');
}

/** The dialog that is open comes back when the editor ends. One that fails stays in view until a key is pressed. */
export async function openInEditor(
  context: Context,
  client: Client,
  { root, file, anchor }: { root: string; file: ChangedFile; anchor: LineAnchor | undefined },
): Promise<void> {
  checkEditable(file);
  const { dialog, session } = client;
  const content = await contentOf(root, file.rawPath);
  if (content === 'gone') throw new UserError('that file is no longer there');
  // The file may have changed since the version that is shown.
  const line = (anchor && Array.isArray(content) && findAnchor(anchor, content)) || anchor?.line || 1;
  const { VISUAL, EDITOR } = inheritedEnvironment(context.state, session);
  const command = editorCommand(VISUAL || EDITOR || 'vi', join(root, file.path), line);
  const locate = (): Rect => ({ x: 0, y: 0, width: client.size.cols, height: client.size.rows });
  await withPaths({ ...context, caller: client.asCaller() }, () => {
    if (client.dialog !== dialog) return;
    const pane = startPane(
      context,
      session,
      { command, directory: root, environment: {} },
      popupInside(locate(), 'rounded'),
    );
    const done = (): void => {
      if (!client.dialog && !client.hasLeft) client.open(dialog);
    };
    const inside = popupPane(context, client, context.panes.fitted(pane), { closes: 'on-success', done });
    client.open(
      new PopupDialog(inside, { title: withNothingHidden(file.path), lines: 'rounded', closesOnAnyKey: true, locate }),
    );
    context.changes.structureChanged();
  });
}
