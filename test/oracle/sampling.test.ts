import { describe, expect, test } from 'vitest';
import { ROOTS } from '../../core/steps/envmap.ts';
import { sourceStep } from '../../core/steps/step.ts';
import { createImage } from '../../core/texture.ts';
import { judge } from '../../oracle/judge.ts';
import { chooseTexels, SAMPLED, sampleSize } from '../../oracle/sampling/sample.ts';
import { floatsOf } from '../../oracle/texels.ts';
import { imageOf } from '../../oracle/evaluate.ts';
import { step } from './small-steps.ts';

function filled(shape, valueAt) {
  const image = createImage(shape);
  const floats = floatsOf(image);
  floats.forEach((_, at) => (floats[at] = valueAt(at)));
  return image;
}

const white = (side) => filled({ format: 'rgba32float', width: side, height: 6 * side }, () => 1);
const cubeStep = (input, side, fields) => step('envmap', input, { width: side, height: 6 * side, ...fields });

/** A step that is too costly to judge whole, the image of its input, and a right image of its own. */
const COSTLY = {
  // The first weight is the only one, so it moves the image by 100 texels.
  convolution() {
    const input = filled({ format: 'r32float', width: 240, height: 200 }, (at) => 1 + ((at * 7919) % 13));
    const kernel = { width: 201, height: 201, weights: new Float32Array(201 * 201).fill(1, 0, 1) };
    const from = (at) => ((Math.floor(at / 240) + 100) % 200) * 240 + ((at + 100) % 240);
    const output = step('convolve', sourceStep(input), { kernel, wrap: 'repeat', finite: true });
    const values = floatsOf(input);
    return [output, input, filled(output, (at) => values[from(at)])];
  },
  projection() {
    const fields = { mode: 'project', from: 'cube', onto: 'cube', mirror: false, turn: 30 };
    return [cubeStep(sourceStep(white(32)), 80, fields), white(32), white(80)];
  },
  filter() {
    const cube = sourceStep(white(4));
    const patches = step('envmap', cube, { mode: 'patches', width: 4 * ROOTS, height: 1 });
    const tree = imageOf(patches, new Map([[cube, white(4)]]));
    return [cubeStep(sourceStep(tree), 64, { mode: 'filter', alpha: 1, detail: 128 }), tree, white(64)];
  },
};

function verdictOf([output, input, image], terms = {}) {
  const images = new Map([
    [output.inputs[0], input],
    [output, image],
  ]);
  return judge({ levels: [output], images, layer: 0, ...terms })[0];
}

describe.each(Object.keys(COSTLY))('a costly %s', (name) => {
  test('is sampled, and says so, and one black texel outside the sample still fails', () => {
    const [output, input, image] = COSTLY[name]();
    const texels = output.width * output.height;
    const channels = floatsOf(image).length / texels;
    // Four neighbours cannot all be in a sample that takes one texel from each stretch of more than four.
    expect(sampleSize(output)).toBeLessThan(texels / 4);
    for (let texel = 1000; texel < 1004; texel++) floatsOf(image)[texel * channels] = 0;
    const verdict = verdictOf([output, input, image]);
    expect(verdict).toMatchObject({ mismatches: 4, sampled: [{ texels: verdict.texels, of: texels }] });
    expect(verdict.texels).toBeLessThan(texels / 2);
  });
});

test('with full, nothing is sampled', () => {
  const verdict = verdictOf(COSTLY.filter() as any, { full: true });
  expect(verdict).toMatchObject({ texels: 6 * 64 * 64, mismatches: 0 });
  expect(verdict.sampled).toBeUndefined();
});

test('the sample changes with the input', () => {
  const [output, input, image] = COSTLY.filter() as any;
  const sample = () =>
    chooseTexels(output, 500, input, image, 0, output.height).map((mark) => Number(mark === SAMPLED));
  const first = sample();
  expect([first.reduce((sum, mark) => sum + mark, 0), sample()]).toEqual([500, first]);
  input.data[0] ^= 1;
  expect(sample().filter((mark, at) => mark && first[at]).length).toBeLessThan(50);
});

test('the default diffuse cube is judged whole', () => {
  expect(
    sampleSize(cubeStep(sourceStep(white(1)), 32, { mode: 'filter', alpha: 1, detail: 64 })),
  ).toBeUndefined();
});
