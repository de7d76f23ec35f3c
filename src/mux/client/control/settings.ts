/** What a control client has asked for with `refresh-client`. The client's process carries it from one server to the next. */
import type { Size } from '../../model/windows.ts';
import type { ClientState, ControlState, PaneColors, Subscription } from '../../protocol/messages.ts';

export class ControlSettings {
  wantsOutput = true;
  /** It has given a size for all windows. */
  hasSize = false;
  /** Once it has been told to exit, its process waits for an empty line. */
  waitsAtExit = false;
  /** A pane whose output has waited this long for the client is paused. */
  pauseAfterSeconds: number | undefined;
  mutedPanes = new Set<number>();
  pausedPanes = new Set<number>();
  /** By window id. */
  windowSizes = new Map<number, Size>();
  /** By pane id: the colours in which the client draws that pane. */
  paneColors = new Map<number, PaneColors>();
  /** By name. */
  subscriptions = new Map<string, Subscription>();

  /** Until it has given a size, it has no say in the sizes of windows. */
  get sizesWindows(): boolean {
    return this.hasSize || this.windowSizes.size > 0;
  }

  /** Takes one flag of `refresh-client -f`, and ignores those that are not about control mode. */
  setFlag(name: string, { isOn }: { isOn: boolean }): void {
    const pauseAfter = /^pause-after(?:=(\d{1,9}))?$/.exec(name);
    if (pauseAfter) this.pauseAfterSeconds = isOn ? Number(pauseAfter[1] ?? 0) : undefined;
    else if (name === 'wait-exit') this.waitsAtExit = isOn;
    else if (name === 'no-output') {
      this.wantsOutput = !isOn;
      this.mutedPanes.clear();
      this.pausedPanes.clear();
    }
  }

  flagNames(): string[] {
    return [
      !this.wantsOutput && 'no-output',
      this.waitsAtExit && 'wait-exit',
      this.pauseAfterSeconds !== undefined && `pause-after=${this.pauseAfterSeconds}`,
    ].filter((name) => name !== false);
  }

  save(): ControlState {
    return {
      waitsAtExit: this.waitsAtExit,
      pauseAfterSeconds: this.pauseAfterSeconds,
      mutedPanes: [...this.mutedPanes],
      pausedPanes: [...this.pausedPanes],
      windowSizes: [...this.windowSizes],
      paneColors: [...this.paneColors],
      subscriptions: [...this.subscriptions],
    };
  }

  restore({ controlSize, refusesOutput, control }: ClientState): void {
    this.hasSize = controlSize !== undefined;
    this.wantsOutput = !refusesOutput;
    this.waitsAtExit = control?.waitsAtExit === true;
    this.pauseAfterSeconds = control?.pauseAfterSeconds;
    this.mutedPanes = new Set(control?.mutedPanes);
    this.pausedPanes = new Set(control?.pausedPanes);
    this.windowSizes = new Map(control?.windowSizes);
    this.paneColors = new Map(control?.paneColors);
    this.subscriptions = new Map(control?.subscriptions);
  }
}
