/** Pane numbers and the clock, drawn large over the panes. */
import type { DialogScene } from '../../../ui/scene.ts';
import { type Key, typedText } from '../../../vt/input/key.ts';
import { strftime } from '../../language/formats/strftime.ts';
import { paneIndex, visiblePanes } from '../../model/places.ts';
import type { Client } from '../client.ts';
import type { Dialog, Outcome } from './dialog.ts';

/** Panes past the tenth are chosen by letter. */
const RADIX = 36;

export class PaneNumbersDialog implements Dialog {
  private readonly timer: NodeJS.Timeout | undefined;

  constructor(
    private readonly client: Client,
    durationMs: number,
    private readonly chosen: (paneId: number | undefined) => void,
  ) {
    this.timer =
      durationMs > 0 ? setTimeout(() => client.dialog === this && client.open(undefined), durationMs) : undefined;
  }

  scene(): DialogScene {
    const { window } = this.client.session.current;
    const labels = visiblePanes(window).map((pane) => {
      const index = paneIndex(window, pane);
      const letter = index > 9 && index < RADIX ? `${index.toString(RADIX)} · ` : '';
      return {
        rect: pane.rect,
        text: String(index),
        caption: `${letter}${pane.rect.width}x${pane.rect.height}`,
        isActive: pane === window.active,
      };
    });
    return { kind: 'digits', labels };
  }

  /** Any other key does what it would have done. */
  key(key: Key): Outcome {
    const { window } = this.client.session.current;
    const pane = window.panes.find((each) => paneIndex(window, each).toString(RADIX) === typedText(key));
    clearTimeout(this.timer);
    return () => {
      this.chosen(pane?.id);
      if (!pane && key.code !== 'Escape') this.client.input.routeKey(key);
    };
  }

  cancel(): void {
    clearTimeout(this.timer);
    this.chosen(undefined);
  }
}

export class ClockDialog implements Dialog {
  readonly tickMs = 60_000;

  constructor(private readonly client: Client) {}

  scene(): DialogScene {
    const time = new Date();
    return {
      kind: 'digits',
      labels: [
        {
          rect: this.client.activePane.rect,
          text: strftime('%H:%M', time),
          caption: strftime('%A %e %B', time),
          isActive: true,
        },
      ],
    };
  }

  key(): Outcome {
    return 'close';
  }
}
