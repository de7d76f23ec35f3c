import { UserError } from '../../../os/errors.ts';
import { readWhole } from '../../../os/whole-files.ts';
import { pasteImageInto } from '../../client/image-delivery.ts';
import { ONLY_BY_KEY } from '../../client/image-paste.ts';
import { type Command, type Context, TARGET_PANE } from '../definition.ts';
import { callerPath, descriptorNamedBy, readDescriptor } from '../files.ts';
import { targetPane } from '../targets/find.ts';

function pasteFromClipboard(context: Context): void {
  const { client, key, hook } = context.caller;
  if (!client?.input.keyRouter.isInTypedKey || !key || hook) throw new UserError(`${ONLY_BY_KEY}; name a file instead`);
  if (context.args.has('print')) throw new UserError('--print needs a file');
  const { pane } = targetPane(context);
  client.imagePaste.start((image) => pasteImageInto(context, pane, image));
}

async function pasteFile(context: Context, file: string): Promise<void> {
  const pane = context.args.has('print') ? undefined : targetPane(context).pane;
  const path = callerPath(context, file);
  const fd = descriptorNamedBy(path, 0);
  const image = await (fd === undefined ? readWhole(path) : readDescriptor(context, fd));
  if (pane) await pasteImageInto(context, pane, image);
  else context.caller.print(await context.pastedImages.save(image));
}

export const PASTE_IMAGE_COMMAND: Command = {
  name: 'paste-image',
  own: true,
  summary: "Save the clipboard's image, or a file, or `-`, and paste its path. Only a key can read the clipboard.",
  flags: { ...TARGET_PANE, '--print': 'Print the path of the saved copy, and paste nothing.' },
  operands: '[file]',
  examples: ['paste-image -t %3 screenshot.png'],
  run(context) {
    const file = context.args.text(0);
    return file === undefined ? pasteFromClipboard(context) : pasteFile(context, file);
  },
};
