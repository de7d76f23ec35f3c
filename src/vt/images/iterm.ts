/**
 * iTerm2's inline images: `OSC 1337 ; File=ARGUMENTS:BASE64`, or `MultipartFile=ARGUMENTS`, any number of `FilePart=BASE64`
 * and `FileEnd`. Without `inline=1` the file is a download, which is refused: output never writes a file.
 */
import { Buffer } from 'node:buffer';
import { MAX_IMAGE_STRING_BYTES, MAX_PLACEMENT_CELLS } from '../limits.ts';
import { splitOnce } from '../osc/fields.ts';
import { GrowingBytes } from '../parser/growing-bytes.ts';
import type { LongString } from '../parser/string-buffer.ts';
import { type Spelling, spellBody } from '../parser/unfinished.ts';
import { moveRight } from '../screen/cursor.ts';
import type { TerminalState } from '../terminal-state.ts';
import { Base64Reader } from './base64-reader.ts';
import { readHeader } from './headers.ts';
import type { Image, Placement } from './image.ts';
import { putInCells } from './placing.ts';
import { readBareTiff } from './tiff.ts';

type Arguments = ReadonlyMap<string, string>;

/** So that a size which is a whole number of cells but for rounding does not take one more. */
const ROUNDING_CELLS = 1e-6;

export function showFile(state: TerminalState, value: string): void {
  const [argumentText, base64] = splitOnce(value, ':');
  const args = parseArguments(argumentText);
  if (isInline(args)) show(state, args, Buffer.from(base64, 'base64'));
}

/** A `File` that is too long to decode in one go. */
export class LongFile implements LongString {
  readonly limit = MAX_IMAGE_STRING_BYTES;
  private readonly reader: Base64Reader;

  private constructor(
    private readonly args: Arguments,
    base64Start: number,
  ) {
    this.reader = new Base64Reader(base64Start);
  }

  /** `start` is the start of an OSC, with one character for each byte. A download gets nothing, and so is not kept. */
  static startingWith(start: string): LongFile | undefined {
    const [heading = '', argumentText = ''] = /^1337;File=([^:]*):/.exec(start) ?? [];
    const args = parseArguments(argumentText);
    return isInline(args) ? new LongFile(args, heading.length) : undefined;
  }

  readAhead(body: Uint8Array): void {
    this.reader.readAhead(body);
  }

  show(state: TerminalState, body: Uint8Array): void {
    show(state, this.args, this.reader.finish(body));
  }
}

export function beginMultipartFile({ settings }: TerminalState, argumentText: string): void {
  const file = { arguments: argumentText, base64: new GrowingBytes(), reader: new Base64Reader() };
  settings.multipartFile = isInline(parseArguments(argumentText)) ? file : undefined;
}

export function addFilePart({ settings }: TerminalState, base64: string): void {
  const file = settings.multipartFile;
  if (!file) return;
  if (file.base64.length + Buffer.byteLength(base64) > MAX_IMAGE_STRING_BYTES) {
    settings.multipartFile = undefined;
    return;
  }
  const part = Buffer.from(base64);
  file.base64.append(part, 0, part.length, MAX_IMAGE_STRING_BYTES);
  file.reader.readAhead(file.base64.peek());
}

export function endMultipartFile(state: TerminalState): void {
  const file = state.settings.multipartFile;
  if (!file) return;
  state.settings.multipartFile = undefined;
  show(state, parseArguments(file.arguments), file.reader.finish(file.base64.peek()));
}

/** What brings a fresh terminal to the same point in a file that is being sent in parts. */
export function spellMultipartFile({ settings: { multipartFile: file } }: TerminalState): Spelling {
  if (!file) return [];
  const start = Buffer.from(`\x1b]1337;MultipartFile=${file.arguments}\x07\x1b]1337;FilePart=`);
  return [start.toString('latin1'), spellBody(file.base64.peek()), '\x07'];
}

function parseArguments(text: string): Arguments {
  return new Map(text.split(';').map((argument) => splitOnce(argument, '=')));
}

function isInline(args: Arguments): boolean {
  return args.get('inline') === '1';
}

/** The cursor ends on the image's last row, just to the right of it. */
function show(state: TerminalState, args: Arguments, bytes: Uint8Array): void {
  const header = readHeader(bytes);
  const image = header ? { ...header, bytes, isDeflated: false } : readBareTiff(bytes);
  if (!image) return;
  const placement = layOut(state, args, image);
  state.hasFilledCells = true;
  const movesCursor = args.get('doNotMoveCursor') !== '1';
  if (putInCells(state, placement, { scrolls: movesCursor }) && movesCursor) moveRight(state.screen, placement.cols);
}

/** `N` cells, `Npx` or `N%` of the pane, in pixels. Anything else leaves the size to the image, as `auto` does. */
function parseLength(text: string | undefined, cellPixels: number, paneCells: number): number | undefined {
  const [, number, unit] = /^(\d{1,9}(?:\.\d+)?)(px|%)?$/.exec(text ?? '') ?? [];
  const unitPixels = unit === '%' ? (paneCells * cellPixels) / 100 : cellPixels;
  return Number(number) * (unit === 'px' ? 1 : unitPixels) || undefined;
}

/** A box that would pass the right margin, or be too tall to place, shrinks as a whole. */
function layOut({ screen, cellPixels: cell }: TerminalState, args: Arguments, image: Image): Placement {
  const keepsShape = args.get('preserveAspectRatio') !== '0';
  const shape = image.width / image.height;
  const askedWidth = parseLength(args.get('width'), cell.width, screen.cols);
  const askedHeight = parseLength(args.get('height'), cell.height, screen.rows);
  const boxWidth = askedWidth ?? (askedHeight && keepsShape ? askedHeight * shape : image.width);
  const boxHeight = askedHeight ?? (askedWidth && keepsShape ? askedWidth / shape : image.height);

  const roomWidth = Math.min(screen.lastColumn + 1 - screen.x, MAX_PLACEMENT_CELLS) * cell.width;
  const scale = Math.min(1, roomWidth / boxWidth, (MAX_PLACEMENT_CELLS * cell.height) / boxHeight);
  const inColumns = (pixels: number): number => (pixels * scale) / cell.width;
  const inRows = (pixels: number): number => (pixels * scale) / cell.height;
  const width = keepsShape ? Math.min(boxWidth, boxHeight * shape) : boxWidth;
  const height = keepsShape ? Math.min(boxHeight, boxWidth / shape) : boxHeight;
  return {
    image,
    crop: { x: 0, y: 0, width: image.width, height: image.height },
    cols: Math.max(1, Math.ceil(inColumns(boxWidth) - ROUNDING_CELLS)),
    rows: Math.max(1, Math.ceil(inRows(boxHeight) - ROUNDING_CELLS)),
    target: {
      x: inColumns(boxWidth - width) / 2,
      y: inRows(boxHeight - height) / 2,
      width: inColumns(width),
      height: inRows(height),
    },
  };
}
