// Skies to test with, and the geometry to read results by. None of it is shared with the oracle.

import { imageFrom, texelsOf } from './backends.ts';

export const dot = (a, b) => a[0] * b[0] + a[1] * b[1] + a[2] * b[2];
export const unit = (vector) => vector.map((part) => part / Math.hypot(...vector));
const middle = (at, side) => (2 * at + 1) / side - 1;

/** A raw float input, and the options that describe it. `lightAt` gives one number or three. */
export function rawSky(width, height, layers, lightAt) {
  const { data } = imageFrom('rgba32float', width, height * layers, (x, y) => {
    const light = lightAt(x, y);
    return Array.isArray(light) ? [...light, 1] : [light, light, light, 1];
  });
  return { data, job: { rawFormat: 'rgba32float', rawWidth: width, rawHeight: height, rawLayers: layers } };
}

export function panoramaDirection(x, y, width) {
  const [longitude, latitude] = [Math.PI * middle(x, width), (-Math.PI / 2) * middle(y, width / 2)];
  return [
    Math.sin(longitude) * Math.cos(latitude),
    Math.sin(latitude),
    Math.cos(longitude) * Math.cos(latitude),
  ];
}

export function panoramaAngle(y, width) {
  const step = (2 * Math.PI) / width;
  return step * (Math.cos(y * step) - Math.cos((y + 1) * step));
}

/** Rows count through all six faces. */
function cubeDirection(x, y, side) {
  const [s, t] = [middle(x, side), middle(y % side, side)];
  // prettier-ignore
  const faces = [[1, -t, -s], [-1, -t, s], [s, 1, t], [s, -1, -t], [s, -t, 1], [-s, -t, -1]];
  return unit(faces[Math.floor(y / side)]);
}

export const panorama = (width, lightAt) =>
  rawSky(width, width / 2, 1, (x, y) => lightAt(panoramaDirection(x, y, width), x, y));

export const cube = (side, lightAt) =>
  rawSky(side, side, 6, (x, y) => lightAt(cubeDirection(x, y, side), x, y));

/** One bright texel, whose energy is 1. */
export const sun = (width, sunX, sunY) =>
  panorama(width, (_, x, y) => (x === sunX && y === sunY ? 1 / panoramaAngle(y, width) : 0));

/** Each direction as a colour from 0 to 2. */
export const asColor = (direction) => direction.map((part) => part + 1);

const cornerAngle = (s, t) => Math.asin((s * t) / Math.sqrt((1 + s * s) * (1 + t * t)));

/** The texels of a level of a cube, with their directions and solid angles. */
export function cubeTexels({ layer }, level = 0) {
  const side = layer(level).width;
  return [0, 1, 2, 3, 4, 5]
    .flatMap((face) => texelsOf(layer(level, face)))
    .map((color, at) => {
      const [x, y] = [at % side, Math.floor(at / side)];
      const [s, t] = [x, y % side].map((position) =>
        [-1, 1].map((end) => middle(position, side) + end / side),
      );
      const angle =
        cornerAngle(s[1], t[1]) - cornerAngle(s[0], t[1]) - cornerAngle(s[1], t[0]) + cornerAngle(s[0], t[0]);
      return { color, direction: cubeDirection(x, y, side), angle };
    });
}

export const energyOf = (texels) => texels.reduce((sum, { color, angle }) => sum + color[0] * angle, 0);

/** The largest difference, in any colour channel, from what each direction should hold. */
export function worstError(texels, expectedAt) {
  return texels.reduce((worst, { color, direction }) => {
    const expected = [expectedAt(direction)].flat();
    return Math.max(worst, ...[0, 1, 2].map((c) => Math.abs(color[c] - (expected[c] ?? expected[0]))));
  }, 0);
}

/** The GGX prefilter's weight at a cosine from its axis, whose integral over the sphere is 1. */
export function ggxLobe(roughness) {
  const weight = (cosine) => Math.max(cosine, 0) / (((1 + cosine) / 2) * (roughness ** 4 - 1) + 1) ** 2;
  let total = 0;
  for (let step = 0.5; step < 1e5; step++) total += (2 * Math.PI * weight(step / 1e5)) / 1e5;
  return (cosine) => weight(cosine) / total;
}
