/** Renders an Ink component off-screen and reads the result through the emulator, into rows that a frame can take. */
import chalk from 'chalk';
import { renderToString } from 'ink';
import { createElement, type FunctionComponent } from 'react';
import { Row } from '../../vt/grid/row.ts';
import { Terminal } from '../../vt/terminal.ts';
import type { Picture } from '../render/frame.ts';

// The server has no terminal for chalk to inspect. The encoder reduces colours for each client.
chalk.level = 3;

export interface Sized {
  width: number;
  height: number;
}

let scratch: Terminal | undefined;

function render<Props extends Sized>(component: FunctionComponent<Props>, props: Props): Picture {
  const { width, height } = props;
  const lines = renderToString(createElement(component, props), { columns: width }).split('\n', height);
  scratch ??= new Terminal({ cols: width, rows: height, historyLimit: 0, version: '' });
  const terminal = scratch;
  terminal.reset();
  terminal.resize(width, height);
  terminal.write(Buffer.from(`\x1b[?7l${lines.join('\r\n')}`));
  const rows = Array.from({ length: height }, (_, y) => {
    const row = new Row(width);
    row.copyFrom(terminal.rowAt(y), 0, 0, width);
    return row;
  });
  return { rowAt: (y) => rows[y] };
}

/** Renders a component only when its props change, and keeps only what the latest scene used. */
export class LayerCache {
  private current = new Map<string, Picture>();
  private previous = new Map<string, Picture>();

  constructor(private readonly failed: (error: unknown) => void) {}

  startScene(): void {
    this.previous = this.current;
    this.current = new Map();
  }

  picture<Props extends Sized>(component: FunctionComponent<Props>, props: Props): Picture {
    const key = component.name + JSON.stringify(props);
    const picture = this.current.get(key) ?? this.previous.get(key) ?? this.render(component, props);
    this.current.set(key, picture);
    return picture;
  }

  /** A component that throws costs its own place, and nothing around it. */
  private render<Props extends Sized>(component: FunctionComponent<Props>, props: Props): Picture {
    try {
      return render(component, props);
    } catch (error) {
      this.failed(error);
      const blank = new Row(props.width);
      return { rowAt: () => blank };
    }
  }
}
