import { readFileSync } from 'node:fs';
import { describe, it } from 'vitest';
import { TEXEL_FORMAT_NAMES } from '../../core/formats.ts';
import { texelsOf, useBackends } from '../support/backends.ts';
import { corpusFiles, hasCorpus } from '../support/corpus.ts';
import { useEngine } from '../support/engine.ts';
import {
  expectFormatVerified,
  expectPlainFigures,
  expectPlainLight,
  expectWholeTilesVerified,
  jsonOf,
} from '../support/stats.ts';

describe('the stats kernels on a compatibility-mode device', () => {
  const backends = useBackends({ featureLevel: 'compatibility' });
  it.each(TEXEL_FORMAT_NAMES)('measure %s', async (format) => {
    await expectFormatVerified(backends, format);
    await expectWholeTilesVerified(backends, format);
  });
  it.each(['r8unorm', 'bgra8unorm-srgb', 'rgb10a2unorm', 'rgba16unorm'])(
    'measure %s as colour',
    async (format) => {
      await expectFormatVerified(backends, format, true);
      await expectWholeTilesVerified(backends, format, true);
    },
  );
});

describe.skipIf(!hasCorpus)('stats of the corpus', () => {
  const { run } = useEngine();

  it.each(['CircuitBoardLightmap.hdr', 'BrightRingsNanInf.exr', 'AllHalfValues.exr', 'WideFloatRange.exr'])(
    '%s agrees with a plain pass',
    async (name) => {
      const file = readFileSync(corpusFiles(name.slice(-3)).find((path) => path.endsWith(name)));
      const decoded = await run({ op: 'pack', format: 'rgba32float', container: 'raw', nonFinite: 'keep' }, [
        file,
      ]);
      const [{ width, height }] = decoded.report.levels;
      const texels = texelsOf({ format: 'rgba32float', width, height, data: decoded.bytes() });
      for (const backend of ['gpu', 'cpu']) {
        const job = { op: 'stats', backend, verify: true, projection: 'equirect', bins: 8 };
        const [layer] = jsonOf(await run(job, [file])).layers;
        expectPlainFigures(
          layer,
          texels.map((texel) => texel.slice(0, layer.min.length)),
          width,
        );
        if (name.endsWith('hdr'))
          expectPlainLight(layer, texels, (index) =>
            Math.sin((Math.PI * (Math.floor(index / width) + 0.5)) / height),
          );
      }
    },
  );
});
