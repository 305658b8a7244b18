// Steps over images that are small enough to work out from the definition. A texel is its stored numbers:
// codes, or floats. A texel of one channel is a bare number.

import { expect } from 'vitest';
import { FORMATS } from '../../core/formats.ts';
import { sourceStep, stepsFor } from '../../core/steps/step.ts';
import { createImage } from '../../core/texture.ts';
import { evaluate } from '../../oracle/evaluate.ts';
import { judge } from '../../oracle/judge.ts';
import { texelReader, texelWriter } from '../../oracle/texels.ts';

const sourceImages = new WeakMap();

export function times(length, make) {
  return Array.from({ length }, (_, index) => make(index));
}

export function image(format, ...rows) {
  const made = createImage({ format, width: rows[0].length, height: rows.length });
  const write = texelWriter(made);
  rows.forEach((texels, y) => texels.forEach((texel, x) => write(x, y, [texel].flat())));
  return made;
}

/** A source step that holds these rows. */
export function grid(format, ...rows) {
  const held = image(format, ...rows);
  const source = sourceStep(held);
  sourceImages.set(source, held);
  return source;
}

export function row(format, ...texels) {
  return grid(format, texels);
}

export function column(format, ...texels) {
  return grid(format, ...texels.map((texel) => [texel]));
}

/** A step with the format and size of its input, unless `fields` give others. */
export function step(kind, input, fields = {}) {
  return { kind, inputs: [input], format: input.format, width: input.width, height: input.height, ...fields };
}

export function convert(input, format, fields = {}) {
  const { channels } = FORMATS[input.format];
  return step('convert', input, {
    format,
    decodeSrgb: false,
    channels: [0, 1, 2, 3].map((c) => (c < channels ? c : c === 3 ? 'one' : 'zero')),
    alpha: 'keep',
    rounding: times(4, () => 'nearest'),
    makeFinite: false,
    measure: false,
    ...fields,
  });
}

/** The next mip level, as a mean by area unless `fields` say otherwise. */
export function halve(input, fields = {}) {
  return step('resample', input, {
    width: Math.max(1, input.width >> 1),
    height: Math.max(1, input.height >> 1),
    filter: 'area',
    wrap: ['clamp', 'clamp'],
    reduction: 'average',
    alphaWeighted: false,
    finite: false,
    ...fields,
  });
}

export function sourcesOf(...outputs) {
  const sources = stepsFor(outputs).filter(({ kind }) => kind === 'source');
  return new Map(sources.map((source) => [source, sourceImages.get(source)]));
}

export function countsOf(output) {
  return evaluate([output], sourcesOf(output)).countsByStep.get(output);
}

/** The rows that the oracle gives for a step. −0 is read as 0. */
export function rowsOf(output) {
  const read = texelReader(evaluate([output], sourcesOf(output)).images.get(output));
  const plain = (texel) => (texel.length === 1 ? texel[0] + 0 : texel.map((value) => value + 0));
  return times(output.height, (y) => times(output.width, (x) => plain(read(x, y))));
}

export function texelsOf(output) {
  return rowsOf(output).flat();
}

export function float32(values) {
  return Array.isArray(values) ? values.map(float32) : Math.fround(values);
}

/** Expects exactly these rows. For a float32 step, each number is first rounded to float32. */
export function expectRows(output, ...rows) {
  expect(rowsOf(output)).toEqual(output.format.endsWith('32float') ? float32(rows) : rows);
}

/** The same, for texels in row order. */
export function expectTexels(output, ...texels) {
  expectRows(output, ...times(output.height, (y) => texels.slice(y * output.width, (y + 1) * output.width)));
  expect(texels).toHaveLength(output.width * output.height);
}

/** The verdict on each level, where `stored` holds the images that a backend gave for some of the steps. */
export function verdicts(levels, stored, terms = {}) {
  return judge({ layer: 0, levels, images: new Map([...sourcesOf(...levels), ...stored]), ...terms });
}

/** The verdict on a step whose image a backend gave as these rows. */
export function verdictOn(output, rows, terms = {}) {
  return verdicts([output], new Map([[output, image(output.format, ...rows)]]), terms)[0];
}

/** Expects the judge to let a power of two in a float32 step be `units` too high in the last place, and no more. */
export function expectMargin(output, units, x = 0) {
  const mismatchesAt = (offset) => {
    const rows = rowsOf(output);
    rows[0][x] = [rows[0][x]].flat();
    rows[0][x][0] *= 1 + offset * 2 ** -23;
    return verdictOn(output, rows).mismatches;
  };
  expect([0, units, units + 1].map(mismatchesAt)).toEqual([0, 0, 1]);
}
