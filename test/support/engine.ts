import { afterAll, beforeAll } from 'vitest';
import { FORMATS } from '../../core/formats.ts';
import { createEngine, type Engine } from '../../engine/index.ts';
import { encodePng } from '../../fixtures/png.ts';
import { texelsOf } from './backends.ts';
import { validKtx2 } from './ktx.ts';

export const BACKENDS = ['gpu', 'cpu', 'reference'] as const;

let shared: Promise<Engine> | undefined;

/** An engine for the tests of one file: its own if it has `options`, and otherwise the process's. */
export function useEngine(options?) {
  let engine: Engine;
  beforeAll(async () => {
    engine = await (options ? createEngine(options) : (shared ??= createEngine()));
  });
  afterAll(() => options && engine.close());

  /** Runs a job with the oracle's check. Its KTX2 file is validated, and read back by ktx-parse. */
  async function texture(job, ...inputs) {
    const result = await engine.run({ verify: true, ...job }, inputs);
    const ktx = validKtx2(result.bytes());
    const { name: format } = Object.values(FORMATS).find(({ vkFormat }) => vkFormat === ktx.vkFormat);
    const { report } = result;
    const layer = (level, index = 0) => {
      const { width, height, layers } = report.levels[level];
      const { levelData } = ktx.levels[level];
      const size = levelData.length / layers;
      return { format, width, height, data: levelData.subarray(index * size, (index + 1) * size) };
    };
    const texels = (level, index = 0) => texelsOf(layer(level, index));
    return { result, report, ktx, format, layer, texels, warnings: report.warnings.map(({ code }) => code) };
  }

  return {
    texture,
    run: (job, inputs, runOptions?) => engine.run(job, inputs, runOptions),
    get engine() {
      return engine;
    },
  };
}

/** A PNG of these texels, RGBA8 unless `options` say otherwise. */
export function pngOf(width, texels, options = {}) {
  return encodePng({ width, height: texels.length / width, samples: texels.flat(), ...options });
}

/** An image as a raw input, and the options that describe it. */
export function rawOf({ format, width, height, data }, layers = 1) {
  return [
    { rawFormat: format, rawWidth: width, rawHeight: height / layers, rawLayers: layers },
    data,
  ] as const;
}
