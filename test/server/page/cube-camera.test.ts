import { expect, test } from 'vitest';
import { cubeCamera } from '../../../server/page/cube-camera.ts';

const SIZE = 8;

/** The face, column and row under some pixels of a view 100 pixels square. */
function seenFacing(face, pixels) {
  const { camera, turnTo } = cubeCamera();
  turnTo(face);
  const frame = camera({ width: SIZE }, [100, 100], 0);
  return pixels
    .map((pixel) => frame.texelUnder(...pixel))
    .map((index) => [Math.floor(index / SIZE ** 2), index % SIZE, Math.floor(index / SIZE) % SIZE]);
}

// The neighbours to the right and below are those of a horizontal cross.
test.each([
  [0, 5, 3],
  [1, 4, 3],
  [2, 0, 4],
  [3, 0, 5],
  [4, 0, 3],
  [5, 1, 3],
])(
  'face %i is seen upright and unmirrored, with face %i to its right and face %i below',
  (face, right, below) => {
    const [topLeft, topRight, ...beyond] = seenFacing(face, [
      [10, 10],
      [89, 10],
      [99, 50],
      [50, 99],
    ]);
    expect([topLeft, topRight]).toEqual([
      [face, 0, 0],
      [face, SIZE - 1, 0],
    ]);
    expect(beyond.map(([seen]) => seen)).toEqual([right, below]);
  },
);
