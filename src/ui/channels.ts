export type Channels = [red: number, green: number, blue: number];

/** Splits a colour that is written as 0xrrggbb. */
export function channelsOf(rgb: number): Channels {
  return [rgb >> 16, (rgb >> 8) & 0xff, rgb & 0xff];
}
