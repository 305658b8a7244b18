import sharp from 'sharp';
import { expect, test } from 'vitest';
import { createResult } from '../../../engine/run/result.ts';
import { useEngine } from '../../support/engine.ts';

const kiln = useEngine();
const RAW = { rawFormat: 'rgba8unorm', rawWidth: 1024, rawHeight: 512 };
const texels = () => Buffer.alloc(4 * 1024 * 512, 'texels');

test('release frees large buffers, but none that is an input, pooled, shared or held by sharp', async () => {
  const [own, input] = [new Uint8Array(1 << 20), new Uint8Array(1 << 20)];
  const create = { width: 512, height: 512, channels: 4, background: 'red' } as const;
  const kept = [
    input,
    Buffer.from('pooled'),
    new Uint8Array(new SharedArrayBuffer(1 << 20)),
    await sharp({ create }).raw().toBuffer(),
  ];
  const pieces = [...kept, own.subarray(0, 4), own.subarray(4)];
  const result = createResult({ contentType: '', pieces, levels: [] }, {}, {}, [input.subarray(8, 16)]);
  expect(own).toHaveLength(1 << 20);
  result.release();
  expect([own, ...kept].map(({ length }) => length)).toEqual([0, 1 << 20, 6, 1 << 20, 1 << 20]);
});

test('release frees the levels that a job made, and not a raw input that level 0 is a view of', async () => {
  const input = texels();
  const result = await kiln.run({ op: 'mips', container: 'raw', ...RAW }, [input]);
  const [first, , levelOne] = result.chunks();
  expect(first.buffer === input.buffer).toBe(true);
  result.release();
  expect([input.equals(texels()), levelOne.length]).toEqual([true, 0]);
});

test('so does a part whose layers an update passes through', async () => {
  const chain = (await kiln.run({ op: 'mips', array: true, ...RAW }, [texels(), texels()])).bytes();
  const before = Buffer.from(chain);
  (await kiln.run({ op: 'update', layers: '1', ...RAW }, [texels()], { parts: { chain } })).release();
  expect(before.equals(chain)).toBe(true);
});

test('a job frees no decoded texels that its caller, its result or a later job still reads', async () => {
  const input = texels();
  const png = await sharp(input, { raw: { width: 1024, height: 512, channels: 4 } })
    .png()
    .toBuffer();
  const job = { op: 'pack', format: 'rgba8unorm', container: 'raw', backend: 'cpu', role: 'data' };
  const narrowed = { ...job, format: 'r8unorm' };
  await kiln.run({ ...narrowed, ...RAW }, [input]);
  expect(input.equals(texels())).toBe(true);
  expect(input.equals((await kiln.run(job, [png])).bytes())).toBe(true);

  const decodings = new Map();
  await kiln.run(narrowed, [png], { decodings });
  expect(input.equals((await kiln.run(job, [png], { decodings })).bytes())).toBe(true);
});

test('a released result refuses to be read, even part of the way through, and keeps its report and key', async () => {
  const result = await kiln.run({ op: 'mips', ...RAW }, [texels()]);
  const plan = await kiln.engine.plan({ op: 'mips', ...RAW }, [texels()]);
  const begun = result.chunks()[Symbol.iterator]();
  begun.next();
  result.release();
  result.release();
  for (const read of [() => result.bytes(), () => result.chunks(), () => begun.next()])
    expect(read).toThrow('the result has been released');
  expect([result.report.op, await result.key()]).toEqual(['mips', await plan.key()]);
});
