/** What a pane's checkpoint says about its images. Their bytes are in files of their own. */
import * as v from 'valibot';
import type { ImagesOutline } from '../../vt/images/saved.ts';

const NUMBER = v.number();
const AREA = v.object({ x: NUMBER, y: NUMBER, width: NUMBER, height: NUMBER });

const ROW = v.object({
  y: NUMBER,
  tiles: v.array(v.object({ placementKey: NUMBER, x: NUMBER, length: NUMBER, row: NUMBER, column: NUMBER })),
  strips: v.pipe(v.array(v.object({ placementKey: NUMBER, x: NUMBER, row: NUMBER, rows: NUMBER })), v.readonly()),
});

const OUTLINE: v.GenericSchema<unknown, ImagesOutline> = v.object({
  images: v.array(
    v.object({
      format: v.picklist(['png', 'jpeg', 'gif', 'sixel', 'rgb', 'rgba']),
      width: NUMBER,
      height: NUMBER,
      isDeflated: v.boolean(),
      id: NUMBER,
      number: NUMBER,
      page: v.picklist(['main', 'alternate']),
    }),
  ),
  placements: v.array(
    v.object({
      image: NUMBER,
      key: NUMBER,
      kind: v.picklist(['cells', 'anchored', 'virtual']),
      id: NUMBER,
      z: NUMBER,
      crop: AREA,
      cols: NUMBER,
      rows: NUMBER,
      target: AREA,
    }),
  ),
  main: v.array(ROW),
  alternate: v.array(ROW),
  upload: v.optional(
    v.object({
      command: v.record(v.string(), v.union([v.string(), NUMBER, v.boolean()])),
      refusal: v.optional(
        v.object({
          code: v.picklist(['EINVAL', 'ENOENT', 'ENODATA', 'EFBIG', 'EBADPNG', 'ENOTSUP']),
          reason: v.string(),
        }),
      ),
      hasBareChunks: v.boolean(),
    }),
  ),
} satisfies Record<keyof ImagesOutline, unknown>);

/** Null stands for a file that was not written. */
const FILE_NAMES = v.array(v.nullable(v.string()));

export const IMAGES = v.object({
  outline: OUTLINE,
  /** In the order of the outline's images. */
  files: FILE_NAMES,
  /** The pieces of what has come of the outline's upload. */
  upload: FILE_NAMES,
  /** A sequence that is half read: text with one character for each byte, and the pieces of each long body. */
  unfinished: v.array(v.union([v.string(), FILE_NAMES])),
});

export type StoredImages = v.InferOutput<typeof IMAGES>;
