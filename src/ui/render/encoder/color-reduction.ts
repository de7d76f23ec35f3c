/** Finds the nearest colour that a terminal with fewer colours can show. */

import { COLOR_KIND_MASK, COLOR_VALUE_MASK, type Color, PALETTE, RGB } from '../../../vt/grid/cell.ts';
import { type Channels, channelsOf } from '../../channels.ts';
import type { ColorDepth } from '../outer/capabilities.ts';

const CUBE_LEVELS = [0, 95, 135, 175, 215, 255];
const CUBE_START = 16;
const GREY_START = 232;

function channelsOfIndex(index: number): Channels {
  if (index >= GREY_START) {
    const grey = 8 + 10 * (index - GREY_START);
    return [grey, grey, grey];
  }
  const cube = index - CUBE_START;
  return [CUBE_LEVELS[Math.floor(cube / 36)], CUBE_LEVELS[Math.floor(cube / 6) % 6], CUBE_LEVELS[cube % 6]];
}

/** As 0xRRGGBB. Nothing for the first sixteen, which the user's theme decides. */
export function rgbOfIndex(index: number): number | undefined {
  return index < CUBE_START ? undefined : channelsOfIndex(index).reduce((rgb, value) => (rgb << 8) | value);
}

function distance(a: Channels, b: Channels): number {
  return (a[0] - b[0]) ** 2 + (a[1] - b[1]) ** 2 + (a[2] - b[2]) ** 2;
}

/** The first sixteen are left out, since the user's theme decides what they look like. */
function nearestOf256(channels: Channels): number {
  const [red, green, blue] = channels.map((value) =>
    value < 48 ? 0 : value < 115 ? 1 : Math.floor((value - 35) / 40),
  );
  const cube = CUBE_START + 36 * red + 6 * green + blue;
  const average = (channels[0] + channels[1] + channels[2]) / 3;
  const grey = GREY_START + Math.max(0, Math.min(23, Math.round((average - 8) / 10)));
  return distance(channels, channelsOfIndex(grey)) < distance(channels, channelsOfIndex(cube)) ? grey : cube;
}

/** By hue, not by distance: the nearest of sixteen to a soft red or green is a grey, and a diff would lose its meaning. */
function nearestOf16(channels: Channels): number {
  const brightest = Math.max(...channels);
  const darkest = Math.min(...channels);
  if (brightest - darkest < 32) return brightest < 64 ? 0 : brightest < 160 ? 8 : brightest < 232 ? 7 : 15;
  const middle = (brightest + darkest) / 2;
  const hue = channels.reduce((bits, value, channel) => (value > middle ? bits | (1 << channel) : bits), 0);
  return brightest > 232 ? hue + 8 : hue;
}

export function reduceColor(color: Color, depth: ColorDepth): Color {
  if (depth === 'true') return color;
  const value = color & COLOR_VALUE_MASK;
  if ((color & COLOR_KIND_MASK) === RGB)
    return PALETTE | (depth === 256 ? nearestOf256 : nearestOf16)(channelsOf(value));
  return depth === 16 && value >= CUBE_START ? PALETTE | nearestOf16(channelsOfIndex(value)) : color;
}
