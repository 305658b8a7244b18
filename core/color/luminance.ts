import type { Primaries } from '../texture.ts';

const BT709 = [0.2126, 0.7152, 0.0722];

/** The Y row of each space's matrix to XYZ. */
export const LUMINANCE: Record<Primaries, number[]> = {
  unspecified: BT709,
  bt709: BT709,
  'display-p3': [0.229, 0.6917, 0.0793],
  'adobe-rgb': [0.2973, 0.6274, 0.0753],
  bt2020: [0.2627, 0.678, 0.0593],
  acescg: [0.2722, 0.6741, 0.0537],
};
