// Six faces, seen from the middle of their cube. The space is KTX2's: facing +Z, +X is to the right and +Y is up.

import type { Camera, Point } from './camera.ts';
import { clamp } from './numbers.ts';

export const FACES = ['+X', '−X', '+Y', '−Y', '+Z', '−Z'];

const QUARTER = Math.PI / 2;
/** The turn to the right and the turn upwards that face each face. */
const HEADINGS: Point[] = [
  [QUARTER, 0],
  [-QUARTER, 0],
  [0, QUARTER],
  [0, -QUARTER],
  [0, 0],
  [2 * QUARTER, 0],
];
const KEY_TURN = Math.PI / 36;

/** `right` and `down` run from −1 to 1 over the face. */
function texelOf(face: number, right: number, down: number, size: number): number {
  const column = Math.min(Math.floor(((right + 1) / 2) * size), size - 1);
  const row = Math.min(Math.floor(((down + 1) / 2) * size), size - 1);
  return (face * size + row) * size + column;
}

/** The index of the texel in a direction. */
function texelToward(x: number, y: number, z: number, size: number): number {
  const major = Math.max(Math.abs(x), Math.abs(y), Math.abs(z));
  if (major === Math.abs(x)) return texelOf(x > 0 ? 0 : 1, -z / x, -y / major, size);
  if (major === Math.abs(y)) return texelOf(y > 0 ? 2 : 3, x / major, z / y, size);
  return texelOf(z > 0 ? 4 : 5, x / z, -y / major, size);
}

export function cubeCamera(): { camera: Camera; turnTo: (face: number) => void } {
  let [yaw, pitch] = [0, 0];

  function turn(right: number, down: number): void {
    yaw += right;
    pitch = clamp(pitch - down, -QUARTER, QUARTER);
  }

  const camera: Camera = (picture, [width, height], zoom) => {
    // Unzoomed, the longer side of the view spans about 100°.
    const focalLength = 0.42 * Math.max(width, height) * (zoom || 1);
    const [sinYaw, cosYaw, sinPitch, cosPitch] = [
      Math.sin(yaw),
      Math.cos(yaw),
      Math.sin(pitch),
      Math.cos(pitch),
    ];
    return {
      width,
      height,
      movable: true,
      texelUnder(left, top) {
        const right = left + 0.5 - width / 2;
        const up = height / 2 - top - 0.5;
        const ahead = focalLength * cosPitch - up * sinPitch;
        const y = focalLength * sinPitch + up * cosPitch;
        return texelToward(
          right * cosYaw + ahead * sinYaw,
          y,
          ahead * cosYaw - right * sinYaw,
          picture.width,
        );
      },
      cursor: [width >> 1, height >> 1],
      drag: ([right, down]) => turn(-right / focalLength, -down / focalLength),
      step: ([right, down]) => turn((right * KEY_TURN) / (zoom || 1), (down * KEY_TURN) / (zoom || 1)),
      centreOn: ([left, top]) =>
        turn(Math.atan2(left - width / 2, focalLength), Math.atan2(top - height / 2, focalLength)),
    };
  };
  return { camera, turnTo: (face) => void ([yaw, pitch] = HEADINGS[face]) };
}
