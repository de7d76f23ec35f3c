/** Colours by their X11 names, and in the other spellings that tmux takes in OSC 4 and 10 to 12. All are 0xrrggbb. */

import cssColors from 'color-name';

/** CSS took its names from X11, and changed these. */
const X11_COLORS: Record<string, readonly number[] | undefined> = Object.setPrototypeOf(
  {
    ...cssColors,
    gray: [190, 190, 190],
    grey: [190, 190, 190],
    green: [0, 255, 0],
    maroon: [176, 48, 96],
    purple: [160, 32, 240],
  },
  null,
);

/** What a full channel becomes in the shades `red1` to `red4`. */
const SHADES = [255, 238, 205, 139];

function joinChannels(channels: readonly number[]): number {
  return channels.reduce((color, channel) => (color << 8) | channel, 0);
}

export function hexColor(rgb: number): string {
  return `#${rgb.toString(16).padStart(6, '0')}`;
}

/** Such as `DodgerBlue4`, `slate grey` or `gray30`. */
export function namedColor(written: string): number | undefined {
  const name = written.toLowerCase().replaceAll(' ', '');
  const greyPercent = Number(/^gr[ae]y(\d+)$/.exec(name)?.[1]);
  if (greyPercent <= 100) return Math.round(greyPercent * 2.55) * 0x010101;
  const [, hue, shade = '1'] = /^(.*?)([1-4])?$/s.exec(name) as string[];
  const channels = X11_COLORS[hue]?.map((value) => Math.round((value * SHADES[Number(shade) - 1]) / 255));
  return channels && joinChannels(channels);
}

/** `16,78,139`, or `cmy:c/m/y` and `cmyk:c/m/y/k` with each ink from 0 to 1. */
export function numericColor(text: string): number | undefined {
  if (/^\d{1,3},\d{1,3},\d{1,3}$/.test(text)) {
    const channels = text.split(',').map(Number);
    return channels.every((channel) => channel <= 255) ? joinChannels(channels) : undefined;
  }
  const [, model, amounts] = /^(cmyk?):([\d.]+(?:\/[\d.]+)*)$/.exec(text) ?? [];
  const inks = amounts?.split('/').map(Number);
  if (!inks || inks.length !== model.length || !inks.every((ink) => ink <= 1)) return undefined;
  const [cyan, magenta, yellow, black = 0] = inks;
  return joinChannels([cyan, magenta, yellow].map((ink) => Math.trunc((1 - ink) * (1 - black) * 255)));
}
