// GPU time of texkiln/webgpu's mips on a resident texture, beside the other ways to make them.

import type { Image } from '../../core/texture.ts';
import { prepareMips, type Work } from '../../engine/device/index.ts';
import type { Contest, Scenario } from '../comparison.ts';
import { chainOf, FORMATS, methodOf, SIZES, type Format } from '../gpu/peer-chains.ts';
import { renderPasses, singlePassDownsampler, type PeerJob } from '../gpu/peers.ts';
import { GpuTimer, inOneComputePass, readBack, TextureUsage, type Workload } from '../gpu/timer.ts';
import { assertClose, image } from '../images.ts';

/** Copies cannot stand in a pass, so empty passes around them hold the timestamps. */
function betweenPasses(works: Work[]): Workload['record'] {
  return (encoder, inputs, { querySet, beginningOfPassWriteIndex, endOfPassWriteIndex }) => {
    encoder.beginComputePass({ timestampWrites: { querySet, beginningOfPassWriteIndex } }).end();
    for (const input of inputs) works[input].encode(encoder);
    encoder.beginComputePass({ timestampWrites: { querySet, endOfPassWriteIndex } }).end();
  };
}

/** With `storage`, sRGB codes are in an rgba8unorm texture, as an engine keeps them to view them either way. */
async function texturePath(device: GPUDevice, job: PeerJob, storage: boolean): Promise<Workload> {
  const {
    source: { width, height, data },
    expected,
  } = job;
  const { TEXTURE_BINDING, STORAGE_BINDING, COPY_SRC, COPY_DST } = TextureUsage;
  const textures = Array.from({ length: job.inputs }, () =>
    device.createTexture({
      size: [width, height],
      format: storage ? 'rgba8unorm' : job.format,
      mipLevelCount: expected.length,
      usage: TEXTURE_BINDING | COPY_SRC | COPY_DST | (storage ? STORAGE_BINDING : 0),
    }),
  );
  for (const texture of textures)
    device.queue.writeTexture({ texture }, data, { bytesPerRow: 4 * width }, [width, height]);
  const role = job.format === 'rgba8unorm' ? 'data' : 'color';
  const works = await Promise.all(textures.map((texture) => prepareMips(device, texture, { role })));
  return {
    name: storage ? 'texkiln, storage' : 'texkiln, copies',
    record: storage ? inOneComputePass((pass, input) => works[input].encodePass(pass)) : betweenPasses(works),
    async check(input) {
      for (const [mipLevel, level] of expected.entries()) {
        const bytesPerRow = Math.ceil(level.width / 64) * 256;
        const padded = await readBack(device, bytesPerRow * level.height, (encoder, buffer) =>
          encoder.copyTextureToBuffer({ texture: textures[input], mipLevel }, { buffer, bytesPerRow }, [
            level.width,
            level.height,
          ]),
        );
        const rows = Array.from({ length: level.height }, (_, y) =>
          padded.subarray(y * bytesPerRow).subarray(0, 4 * level.width),
        );
        assertClose(`level ${mipLevel}`, Buffer.concat(rows), level.data);
      }
    },
  };
}

async function open(source: Image, format: Format): Promise<Contest> {
  const ours = await chainOf(source, format);
  const bilinear = await chainOf(source, format, { oddSizes: 'bilinear', alpha: 'independent' });
  const spd = await chainOf(source, 'rgba8unorm', { oddSizes: 'spd' });

  const timer = await GpuTimer.open();
  const { device, inputs } = timer;
  const job = { source, format, inputs, expected: ours };
  const workloads = [
    await texturePath(device, job, true),
    await texturePath(device, job, false),
    singlePassDownsampler(device, { ...job, format: 'rgba8unorm', expected: spd }),
    renderPasses(device, { ...job, expected: bilinear }),
  ];
  return {
    method: methodOf(timer.method, format),
    maxRounds: timer.maxRounds,
    baselines: ['webgpu-spd', 'render passes'],
    contenders: workloads.map((workload) => timer.contender(workload)),
    close: () => timer.close(),
  };
}

export const scenarios: Scenario[] = SIZES.flatMap(([width, height]) =>
  FORMATS.map((format) => ({
    name: `textures/${width}x${height}/${format}`,
    open: () => open(image('photo', width, height), format),
  })),
);
