// The two sides of the page's slider must differ by the PSNR that the encoder reported, at every level.

import { expect, test } from 'vitest';
import { FORMATS } from '../../../core/formats.ts';
import { createClient } from '../../../client/index.ts';
import { sourceJob } from '../../../server/page/source-job.ts';
import { plainTexture, textureOf } from '../../../server/page/texture.ts';
import { useService } from '../../routes/service.ts';
import { pngOf } from '../../support/engine.ts';

const service = await useService();
const client = createClient({ url: service.url });
const run = (job, inputs) => client.run({ backend: 'cpu', ...job }, inputs);

function picture(width, height, alphaAt = () => 255) {
  const texels = Array.from({ length: width * height }, (_, at) => [
    (at * at) % 251,
    (7 * at) % 256,
    at % 200,
    alphaAt(at),
  ]);
  return pngOf(width, texels);
}

const OPAQUE = picture(20, 10);
const TRANSLUCENT = picture(20, 10, (at) => (37 * at) % 256);
const BOTTOM_UP = (await run({ op: 'mips', flipY: true }, [OPAQUE])).bytes();
const steps = (...list) => ({ op: 'pipeline', steps: JSON.stringify(list) });

/** On the stored codes, which for halves are their bit patterns. */
function psnrOf(one, other, channels) {
  const { bits, encoding, channels: stored } = one.format;
  const Codes = bits[0] === 16 ? Uint16Array : encoding === 'snorm' ? Int8Array : Uint8Array;
  const [a, b] = [one, other].map(
    ({ data }) => new Codes(data.buffer.slice(data.byteOffset, data.byteOffset + data.byteLength)),
  );
  expect(b.length).toBe(a.length);
  const errors = Array.from(a, (code, at) => (code - b[at]) ** 2).filter((_, at) => at % stored < channels);
  const peak = encoding === 'float' ? 0x7bff : 2 ** bits[0] - (encoding === 'snorm' ? 2 : 1);
  const sum = errors.reduce((total, error) => total + error);
  return sum === 0 ? null : Math.round(1000 * Math.log10((peak ** 2 * errors.length) / sum)) / 100;
}

test.each([
  ...['bc1', 'bc3', 'bc4', 'bc5', 'bc6h', 'bc7', 'etc2-rgb', 'etc2', 'eac-rg11'].map((format) => [
    { format },
    [TRANSLUCENT],
  ]),
  [{ encode: 'uastc', quality: '50' }, [TRANSLUCENT]],
  [{ encode: 'etc1s' }, [TRANSLUCENT]],
  [{ preset: 'web-small', minPsnr: '1' }, [OPAQUE]],
  [{ format: 'bc5s', role: 'normal' }, [OPAQUE]],
  [{ preset: 'desktop', role: 'normal' }, [OPAQUE]],
  // The reader and the encoder's figures round the alpha of ASTC differently, by up to a code.
  [{ preset: 'mobile' }, [OPAQUE]],
  [{ preset: 'mobile', target: 'three' }, [OPAQUE]],
  [{ preset: 'desktop', target: 'three' }, [TRANSLUCENT]],
  [{ preset: 'desktop', target: 'bevy', alphaCutoff: '0.5' }, [TRANSLUCENT]],
  [{ preset: 'desktop', target: 'godot' }, [BOTTOM_UP]],
  [{ target: 'gltf' }, [BOTTOM_UP]],
  [{ format: 'bc7', outputAlpha: 'premultiplied' }, [TRANSLUCENT]],
  [{ format: 'bc7', container: 'dds' }, [BOTTOM_UP]],
  [{ format: 'bc7', flipY: 'true', onlyLevel: '1' }, [OPAQUE]],
  [{ format: 'astc-5x4', container: 'raw' }, [OPAQUE, OPAQUE]],
  [{ encode: 'uastc', container: 'raw' }, [OPAQUE]],
  [{ format: 'bc7', container: 'raw', volume: 'true' }, [OPAQUE, TRANSLUCENT]],
  [{ format: 'bc7', volume: 'true' }, [OPAQUE, TRANSLUCENT]],
  [{ op: 'pack', preset: 'desktop' }, [TRANSLUCENT]],
  [{ op: 'pack', format: 'bc6h', levels: '2' }, [OPAQUE]],
  [{ op: 'convolve', kernel: 'gaussian:1', preset: 'desktop' }, [TRANSLUCENT]],
  [{ op: 'color', to: 'display-p3', format: 'bc7' }, [TRANSLUCENT]],
  [{ op: 'envmap', preset: 'desktop', target: 'bevy' }, [OPAQUE]],
  [{ op: 'envmap', encode: 'uastc', target: 'three', kind: 'specular', faceSize: '4' }, [OPAQUE]],
  [{ op: 'atlas', format: 'bc6h', tileSize: '6' }, [OPAQUE]],
  [{ op: 'brdf', format: 'bc5', size: '8' }, []],
  [steps({ op: 'color', to: 'srgb' }, { op: 'mips', format: 'bc1' }), [TRANSLUCENT]],
  [{ ...steps({ op: 'mips' }, { op: 'pack' }), preset: 'web' }, [TRANSLUCENT]],
])('%j', async (options: object, inputs) => {
  const job = { op: 'mips', ...options };
  const result = await run(job, inputs);
  const { figures, format } = result.report;
  const decoded = await textureOf(result, run);
  const source = plainTexture(await run(sourceJob(job, result.report), inputs));
  expect(decoded.levels[0].format.name).toBe(FORMATS[format].texels);
  expect(
    decoded.levels.map((level, at) => psnrOf(level, source.levels[at], figures.psnrChannels.length)),
  ).toEqual(figures.psnrByLevel);
});

test.each([
  ['plain texels', { op: 'mips' }, OPAQUE],
  ['levels that pack made without alpha', { op: 'pack', format: 'bc1', levels: 2 }, TRANSLUCENT],
  ['copied blocks', { op: 'pack' }, (await run({ op: 'mips', format: 'bc7' }, [OPAQUE])).bytes()],
  ["a sky in glTF's orientation", { op: 'envmap', target: 'gltf', faceSize: 4 }, OPAQUE],
])('there is no source for %s', async (_, job, input) => {
  expect(sourceJob(job, (await run(job, [input])).report)).toBeUndefined();
});
