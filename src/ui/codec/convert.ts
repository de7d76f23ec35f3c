/** The codec process's side: it answers one request at a time, and keeps the pixels of the last image. */
import { promisify } from 'node:util';
import { deflate } from 'node:zlib';
import { decode } from './decode.ts';
import { readMessages, writeMessage } from './messages.ts';
import { quantize } from './quantize.ts';
import {
  type Answer,
  checkSize,
  type Pixels,
  type Recipe,
  type Request,
  type Size,
  ZLIB_CHUNK_BYTES,
} from './recipe.ts';
import { scale } from './scale.ts';

interface Decoded {
  readonly pixels: Pixels;
  /** The size that crops refer to. A sender may have stated it wrongly. */
  readonly claimed: Size;
}

async function convert({ pixels, claimed }: Decoded, recipe: Recipe): Promise<Uint8Array> {
  checkSize(recipe);
  const across = pixels.width / claimed.width;
  const down = pixels.height / claimed.height;
  const { x, y, width, height } = recipe.crop;
  const crop = { x: x * across, y: y * down, width: width * across, height: height * down };
  const scaled = scale(pixels, { ...recipe, crop });
  if (recipe.output === 'indexed') return quantize(scaled, recipe);
  if (recipe.output === 'rgba') return scaled.data;
  return promisify(deflate)(scaled.data, { level: 3, chunkSize: ZLIB_CHUNK_BYTES });
}

export function serveConversions(): void {
  let last: Decoded | undefined;
  readMessages<Request>(process.stdin, async ({ image, recipe }, bytes) => {
    try {
      if (image) last = { pixels: await decode({ ...image, bytes }), claimed: image };
      if (!last) throw new Error('no image was sent');
      writeMessage(process.stdout, {} satisfies Answer, await convert(last, recipe));
    } catch (error) {
      writeMessage(process.stdout, { error: String(error) } satisfies Answer);
    }
  });
}
