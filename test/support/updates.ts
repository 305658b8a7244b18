import { expect } from 'vitest';
import { FORMATS } from '../../core/formats.ts';
import { noise } from '../../fixtures/content.ts';
import { randomImage } from './backends.ts';
import { rawOf } from './engine.ts';

/** Every level's bytes, as one buffer a level. */
export function levelsOf(result) {
  const bytes = result.bytes();
  return result.report.levels.map(({ offset, byteLength }) =>
    Buffer.from(bytes.subarray(offset, offset + byteLength)),
  );
}

/** Copies a tightly packed box into a stack of layers. */
export function paint(stack, layerHeight, { x, y, height, firstLayer = 0 }, patch) {
  const { bytes } = FORMATS[stack.format];
  const row = patch.width * bytes;
  for (let at = 0; at < patch.height; at++) {
    const target = (firstLayer + Math.floor(at / height)) * layerHeight + y + (at % height);
    stack.data.set(patch.data.subarray(at * row, (at + 1) * row), (target * stack.width + x) * bytes);
  }
}

/** The last texel, then random boxes: after each update, the chain must equal one that is made whole. */
export async function expectUpdatesEqualRecompute(run, job, format, [width, height, count = 1], updates) {
  const { backend } = job;
  const random = [...new Uint32Array(Uint8Array.from(noise(6 * updates, 1, width + height)).buffer)];
  const span = (size) => {
    const first = random.pop() % size;
    return [first, 1 + (random.pop() % (size - first))];
  };
  const source = randomImage(format, width, height * count);
  const [raw] = rawOf(source, count);
  const recompute = () => run({ op: 'mips', ...job, ...raw }, [source.data.slice()]);
  let chain = await recompute();
  for (let index = 0; index < updates; index++) {
    const [[x, w], [y, h], layers] = [width, height, count].map((size) =>
      index ? span(size) : [size - 1, 1],
    );
    const patch = randomImage(format, w, h * layers[1], index + 2);
    paint(source, height, { x, y, height: h, firstLayer: layers[0] }, patch);
    const update = {
      op: 'update',
      backend,
      verify: true,
      rect: [x, y, w, h],
      layers,
      ...rawOf(patch, layers[1])[0],
    };
    chain = await run(update, [patch.data], { parts: { chain: chain.bytes() } });
    const expected = levelsOf(await recompute());
    const differing = levelsOf(chain).findIndex((level, at) => !level.equals(expected[at]));
    expect(
      differing,
      `${width}×${height}×${count} after ${JSON.stringify(update)}: the first level that differs`,
    ).toBe(-1);
  }
}
