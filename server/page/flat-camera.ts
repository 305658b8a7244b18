// One layer, seen from the front.

import type { Camera, Point } from './camera.ts';
import { clamp } from './numbers.ts';

/** From this many pixels a texel, a fitted picture gives every texel the same number. */
const WHOLE_PIXELS_FROM = 3;

export function flatCamera(): Camera {
  /** From 0 to 1, so that every level shows the same place. */
  let centre: Point = [0.5, 0.5];

  return ({ width, height }, room, zoom) => {
    const fit = Math.min(room[0] / width, room[1] / height);
    const scale = zoom || (fit < WHOLE_PIXELS_FROM ? fit : Math.floor(fit));
    const [x, y] = [width, height].map((texels, axis) => {
      const whole = Math.max(Math.round(texels * scale), 1);
      const pixels = Math.min(whole, room[axis]);
      const first = clamp(Math.round(centre[axis] * whole - pixels / 2), 0, whole - pixels);
      const texel = clamp(Math.floor(centre[axis] * texels), 0, texels - 1);
      return {
        pixels,
        movable: whole > pixels,
        cursor: Math.floor((texel + 0.5) * scale) - first,
        texelUnder: (pixel: number) => clamp(Math.floor((first + pixel + 0.5) / scale), 0, texels - 1),
        placeOf: (pixel: number) => (first + pixel) / whole,
        placeAfter: (steps: number) => (clamp(texel + steps, 0, texels - 1) + 0.5) / texels,
      };
    });
    const centreOn = ([left, top]: Point): void => void (centre = [x.placeOf(left), y.placeOf(top)]);
    return {
      width: x.pixels,
      height: y.pixels,
      movable: x.movable || y.movable,
      texelUnder: (left, top) => y.texelUnder(top) * width + x.texelUnder(left),
      cursor: [x.cursor, y.cursor],
      drag: ([right, down]) => centreOn([x.pixels / 2 - right, y.pixels / 2 - down]),
      step: ([right, down]) => void (centre = [x.placeAfter(right), y.placeAfter(down)]),
      centreOn,
    };
  };
}
