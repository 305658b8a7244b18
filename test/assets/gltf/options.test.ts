import { expect, test } from 'vitest';
import { optionsForSlots, parseGltfOptions } from '../../../assets/gltf/options.ts';

test.for([
  ['60', 60],
  [60, 60],
  ['60, Normal=90', { default: 60, normalTexture: 90 }],
  ['sheenColorTexture=5', { sheenColorTexture: 5 }],
  [
    { default: '60', basecolor: 90 },
    { default: 60, baseColorTexture: 90 },
  ],
])('quality=%j is %j, and stays so when it is parsed again', ([given, quality]) => {
  expect(parseGltfOptions(parseGltfOptions({ quality: given }))).toEqual({ quality });
});

test.for([
  ['101', /use a whole number from 0 to 100/],
  ['normal=high', /use a whole number from 0 to 100/],
  ['normalTextur=1', /no texture slot; did you mean "?normalTexture/],
  ['1,2', /two values for default/],
  ['normal=1,normalTexture=2', /two values for normalTexture/],
  [[1], /use a whole number/],
] as const)('quality=%j is refused', ([quality, message]) => {
  expect(() => parseGltfOptions({ quality })).toThrow(message);
});

test('an image takes the value of the first of its slots that is named, or else the default', () => {
  const options = parseGltfOptions({ quality: '1,metallicRoughness=2,occlusion=3', effort: 'normal=best' });
  const slots = [['occlusionTexture', 'metallicRoughnessTexture'], ['occlusionTexture'], ['normalTexture']];
  expect(slots.map((names) => optionsForSlots(options, names))).toEqual([
    { quality: 2 },
    { quality: 3 },
    { quality: 1, effort: 'best' },
  ]);
});
