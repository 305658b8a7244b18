import { readFileSync } from 'node:fs';
import { describe, expect, it } from 'vitest';
import { prepareHiz, prepareMips, unsupportedReason } from '../../../engine/device/index.ts';
import { randomImage } from '../../support/backends.ts';
import { expectSameLevels, POISON, serviceLevels, T, useDevice } from '../../support/device.ts';
import { useEngine } from '../../support/engine.ts';

const DIRECT = T.TEXTURE_BINDING | T.STORAGE_BINDING;
const service = useEngine();
const gpu = useDevice('core');
const image = randomImage('rgba8unorm', 16, 16);

describe('prepareMips', () => {
  it.each([
    ['an encoder', (work, encoder) => work.encode(encoder)],
    [
      'a pass',
      (work, encoder) => {
        const pass = encoder.beginComputePass();
        work.encodePass(pass);
        pass.end();
      },
    ],
    [
      "the caller's own dispatches",
      (work, encoder) => {
        const pass = encoder.beginComputePass();
        for (const { pipeline, bindGroups, workgroups, wgsl } of work.dispatches) {
          expect(wgsl).toContain('@compute');
          pass.setPipeline(pipeline);
          for (const [index, group] of bindGroups.entries()) pass.setBindGroup(index, group);
          pass.dispatchWorkgroups(...workgroups);
        }
        pass.end();
      },
    ],
  ])("gives the service's bytes through %s, and nothing before", async (_, record) => {
    const texture = gpu.texture(image, { usage: DIRECT });
    const work = await prepareMips(gpu.device, texture);
    expect(work.needsCopies).toBe(false);
    expect([...(await gpu.levels(texture))[4]]).toEqual([POISON, POISON, POISON, POISON]);
    gpu.submit((encoder) => record(work, encoder));
    expectSameLevels(await gpu.levels(texture), await serviceLevels(service, { op: 'mips' }, image));
  });

  it('writes only the levels that it is asked for', async () => {
    const texture = gpu.texture(image, { usage: DIRECT });
    const poisoned = await gpu.levels(texture);
    const expected = await serviceLevels(service, { op: 'mips' }, image);
    gpu.run(await prepareMips(gpu.device, texture, { levels: 3 }));
    expectSameLevels(await gpu.levels(texture), [...expected.slice(0, 3), ...poisoned.slice(3)]);
    gpu.device.queue.writeTexture({ texture }, new Uint8Array(1024), { bytesPerRow: 64 }, [16, 16]);
    gpu.run(await prepareMips(gpu.device, texture, { baseLevel: 2 }));
    expectSameLevels(await gpu.levels(texture), expected, '', 1);
  });

  it('refuses a pass where it must copy, and any use once released', async () => {
    const work = await prepareMips(gpu.device, gpu.texture(image));
    const encoder = gpu.device.createCommandEncoder();
    expect(work.needsCopies).toBe(true);
    expect(() => work.encodePass(encoder.beginComputePass())).toThrow('use encode');
    work.release();
    expect(() => work.encode(encoder)).toThrow('released');
  });

  it.each([
    [{ usage: T.TEXTURE_BINDING }, {}, 'STORAGE_BINDING or COPY_DST'],
    [{ usage: T.COPY_DST }, {}, 'TEXTURE_BINDING or COPY_SRC'],
    [{ dimension: '3d' }, {}, 'is 3d'],
    [{ format: 'depth32float' }, {}, 'Hi-Z'],
    [{ format: 'stencil8' }, {}, 'uncompressed colour'],
    [{ format: 'r8unorm' }, { role: 'color' }, 'sRGB codes'],
    [{ format: 'r32float' }, { reduction: 'minmax' }, 'two channels'],
    [{}, { reduction: 'max', oddSizes: 'spd' }, 'conservative'],
    [{}, { levels: 4 }, 'from 1 to 3'],
    [{}, { reduction: 'mean' }, 'use average, min'],
    [{}, { level: 2 }, 'not an option'],
  ])('says why %j with %j is unsupported', async (descriptor, options, reason) => {
    const usage = T.TEXTURE_BINDING | T.COPY_DST;
    const texture = gpu.device.createTexture({
      format: 'rgba8unorm',
      size: [4, 4],
      mipLevelCount: 3,
      usage,
      ...descriptor,
    });
    expect(unsupportedReason(texture, options)).toContain(reason);
    await expect(prepareMips(gpu.device, texture, options)).rejects.toThrow(reason);
  });
});

it('prepareHiz does not guess the reduction, or round inward', async () => {
  const source = gpu.texture({ format: 'r32float', width: 4, height: 4 }, { usage: DIRECT });
  const output = gpu.texture(image, { usage: DIRECT });
  await expect(prepareHiz(gpu.device, { source, output })).rejects.toThrow('far is 1');
  await expect(prepareHiz(gpu.device, { source, output, reduction: 'max' })).rejects.toThrow('r32float');
});

it('is built of its own code alone', () => {
  const files = ['webgpu.js', 'three.js'];
  for (const file of files) {
    const code = readFileSync(`dist/${file}`, 'utf8');
    expect(code).not.toMatch(/node_modules|from "[^.]/);
    files.push(...[...code.matchAll(/from "\.\/(chunks\/[^"]+)"/g)].map(([, chunk]) => chunk));
  }
  expect(files.length).toBeGreaterThan(2);
});
