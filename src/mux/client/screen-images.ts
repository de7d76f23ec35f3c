/** Keeps a client's encoder supplied with the painter that suits its terminal. */

import { codec } from '../../ui/codec/codec.ts';
import type { Encoder } from '../../ui/render/encoder/encoder.ts';
import { BlockPainter } from '../../ui/render/images/blocks-painter.ts';
import { KittyPainter } from '../../ui/render/images/kitty-painter.ts';
import type { TilePainter } from '../../ui/render/images/painter.ts';
import type { Converter } from '../../ui/render/images/pictures.ts';
import { SixelPainter } from '../../ui/render/images/sixel-painter.ts';
import type { Capabilities } from '../../ui/render/outer/capabilities.ts';
import type { ImageProtocol } from '../../ui/render/outer/image-protocol.ts';
import { ASSUMED_CELL_PIXELS } from '../../vt/images/cell-pixels.ts';

export interface ImageOutput {
  requestFrame(): void;
  sendNow(sequence: string): void;
  /** What the client writes to delete the images as it gives its terminal back, even if the server has died. */
  cleanupChanged(cleanup: string): void;
}

export class ScreenImages {
  private painter: TilePainter | undefined;
  /** What the painter was made for. */
  private facts = '';

  constructor(
    private readonly encoder: Encoder,
    private readonly capabilities: Capabilities,
    private readonly output: ImageOutput,
    private readonly converter: Converter = codec,
  ) {}

  use(protocol: ImageProtocol | 'off'): void {
    const { cellWidth, cellHeight, sixelColors, sixelMaxWidth, sixelMaxHeight, background } = this.capabilities;
    // The kitty painter follows such changes itself, and keeps its uploads.
    const isKitty = protocol === 'placeholders' || protocol === 'placements';
    const facts = isKitty
      ? protocol
      : [protocol, cellWidth, cellHeight, sixelColors, sixelMaxWidth, sixelMaxHeight, background].join();
    if (facts === this.facts) return;
    this.output.sendNow(this.close());
    this.facts = facts;
    this.painter = this.painterFor(protocol);
    this.encoder.paintWith(this.painter);
  }

  /** Returns what deletes the images from the terminal. The next `use` starts afresh. */
  close(): string {
    const cleanup = this.painter?.close() ?? '';
    this.painter = undefined;
    this.facts = '';
    this.encoder.paintWith(undefined);
    return cleanup;
  }

  private painterFor(protocol: ImageProtocol | 'off'): TilePainter | undefined {
    const { capabilities, converter } = this;
    const { requestFrame, cleanupChanged } = this.output;
    switch (protocol) {
      case 'placeholders':
      case 'placements': {
        const hasPlaceholders = protocol === 'placeholders';
        return new KittyPainter(capabilities, { hasPlaceholders, converter, requestFrame, cleanupChanged });
      }
      case 'sixel': {
        // The option may ask for sixel on a terminal that has given no size.
        const { cellWidth = ASSUMED_CELL_PIXELS.width, cellHeight = ASSUMED_CELL_PIXELS.height } = capabilities;
        return new SixelPainter({ ...capabilities, cellWidth, cellHeight }, requestFrame, converter);
      }
      case 'blocks':
        return new BlockPainter(capabilities, requestFrame, converter);
      case 'off':
        return undefined;
    }
  }
}
