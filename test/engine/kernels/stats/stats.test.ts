import { describe, expect, it } from 'vitest';
import { statsStep } from '../../../../core/steps/stats.ts';
import { judge } from '../../../../oracle/judge.ts';
import {
  execute,
  expectSameBytes,
  expectVerified,
  randomBits,
  useBackends,
} from '../../../support/backends.ts';
import { everyMeasure, expectFormatVerified, expectWholeTilesVerified } from '../../../support/stats.ts';

const backends = useBackends();

describe('the stats kernels', () => {
  it.each(['rgba32float', 'r8snorm'])('match the oracle on random bits of %s', (format) =>
    expectFormatVerified(backends, format),
  );

  it('find odd values in a whole tile', () => expectWholeTilesVerified(backends, 'rgba32float'));

  it('give the same records in bands', async () => {
    const image = randomBits('r8snorm', 70, 70);
    for (const projection of ['equirect', 'cube']) {
      const levels = everyMeasure(image, { projection });
      for (const backend of [backends.gpu, backends.cpu]) {
        const banded = await execute(backend, levels, image, { bandBytes: 4096 });
        expectSameBytes(banded, await execute(backend, levels, image), projection);
        if (backend === backends.gpu) expectVerified({ ...banded, levels: [levels[2]] }, projection);
      }
    }
  });

  it('count across histogram tiles, with the most bins', async () => {
    const image = randomBits('r16uint', 2051, 2);
    const edges = Array.from({ length: 513 }, (_, index) => 100 + 120 * index);
    const [{ inputs }] = everyMeasure(image);
    const levels = [statsStep(inputs[0], false, { mode: 'histogram', edges, cutoff: 1 })];
    for (const backend of [backends.gpu, backends.cpu]) expectVerified(await execute(backend, levels, image));
  });

  it('fail the oracle when one texel is not the one that was measured', async () => {
    const image = randomBits('rgba8unorm', 40, 30);
    image.data.set([0, 0, 0, 255], 400);
    const { levels, images } = await execute(backends.cpu, everyMeasure(image), image);
    image.data[400] = 255;
    expect(judge({ levels, images, layer: 0 }).map(({ mismatches }) => mismatches > 0)).toEqual([
      true,
      true,
      true,
      true,
    ]);
  });
});
