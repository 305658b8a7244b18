// What the viewer asks of a way to look at a picture. A camera keeps its place from one picture to the next.

import type { Picture } from './texels.ts';

export type Point = [x: number, y: number];

/** A picture as it lies on the canvas. */
export interface Frame {
  width: number;
  height: number;
  /** Whether a drag would move it. */
  movable: boolean;
  /** The index of the texel under a pixel. */
  texelUnder(x: number, y: number): number;
  /** The pixel that the arrow keys have reached. */
  cursor: Point;
  drag(pixels: Point): void;
  /** For an arrow key. */
  step(steps: Point): void;
  centreOn(pixel: Point): void;
}

/** `room` is the largest canvas. A `zoom` of 0 fits the picture to it. */
export type Camera = (picture: Picture, room: Point, zoom: number) => Frame;
