/** Draws a dialog as a client would, with no server, and gives the screen as text. */
import { Renderer, TileCache } from '../../src/ui/components/renderer.ts';
import { viewOf } from '../../src/ui/dialogs/views.ts';
import { contains, Frame } from '../../src/ui/render/frame.ts';
import { themeFor } from '../../src/ui/theme.ts';
import { InputDecoder } from '../../src/vt/input/decoder.ts';
import { parseKeyName } from '../../src/vt/input/key-names.ts';

const THEME = themeFor({});

export function rethrow(error: unknown): never {
  throw error;
}

export function draw(
  add: (renderer: Renderer) => void,
  cols: number,
  rows: number,
  cache = new TileCache(),
  theme = THEME,
) {
  cache.startScene(theme);
  const renderer = new Renderer(theme, cache, rethrow);
  add(renderer);
  const frame = new Frame(cols, rows);
  let { cursor } = renderer;
  for (const layer of renderer.layers) {
    const drawn = layer.draw();
    frame.draw(drawn.picture, layer.rect);
    cursor = drawn.cursor ?? cursor;
  }
  const lines = frame.rows.map((row) => row.toText(0, cols).trimEnd());
  return { lines, cursor, frame, renderer, text: `\n${lines.join('\n').trimEnd()}\n` };
}

export class FakeHost {
  readOnly = false;
  dialog;
  messages: string[] = [];

  open(dialog) {
    const previous = this.dialog;
    this.dialog = dialog;
    previous?.cancel?.();
  }

  showMessage(text: string) {
    this.messages.push(text);
  }
}

/** Each key or click is followed by a drawing. */
export class Shown {
  private readonly cache = new TileCache();
  screen: ReturnType<typeof draw>;

  constructor(
    dialog,
    readonly cols: number,
    readonly rows: number,
    readonly host = new FakeHost(),
    private readonly theme = THEME,
  ) {
    host.open(dialog);
    this.redraw();
  }

  get text() {
    return this.screen.text;
  }

  get isOpen() {
    return this.host.dialog !== undefined;
  }

  redraw() {
    const { dialog } = this.host;
    const rect = { x: 0, y: 0, width: this.cols, height: this.rows };
    const add = (renderer: Renderer) => {
      if (!dialog) return;
      dialog.refresh?.();
      const { element, area } = viewOf(dialog);
      if (area === 'status-line') renderer.addTile({ ...rect, height: 1 }, element);
      else renderer.addView(rect, element);
    };
    this.screen = draw(add, this.cols, this.rows, this.cache, this.theme);
    return this;
  }

  press(...names: string[]) {
    for (const name of names) this.follow(this.host.dialog.key(parseKeyName(name)));
    return this;
  }

  type(text: string) {
    new InputDecoder((event) => this.follow(this.host.dialog.key(event.key))).write(Buffer.from(text));
    return this;
  }

  /** Presses the left button where `text` is drawn. */
  click(text: string, action = 'press') {
    const y = this.screen.lines.findIndex((line) => line.includes(text));
    if (y < 0) throw new Error(`${text} is not drawn:${this.text}`);
    const x = this.screen.lines[y].indexOf(text);
    const target = this.screen.renderer.targets.findLast(({ rect }) => contains(rect, x, y))?.target;
    this.follow(this.host.dialog.mouse({ action, button: 'left', x, y, modifiers: 0 }, target));
    return this;
  }

  private follow(outcome) {
    if (outcome && outcome !== 'pass') this.host.dialog = undefined;
    if (typeof outcome === 'function') outcome();
    this.redraw();
  }
}
