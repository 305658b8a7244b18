import { createHash } from 'node:crypto';
import sharp, { type Sharp } from 'sharp';
import { createEngine } from '../../engine/index.ts';
import { noise, photoLike } from '../../fixtures/content.ts';
import { pngFile } from '../../fixtures/png.ts';

export interface Case {
  name: string;
  /** Of every 200 requests. */
  share: number;
  /** `mips` by default. */
  op?: 'mips' | 'convolve' | 'stats';
  options?: Record<string, string>;
  body: Uint8Array;
  /** Left out of the endurance run, to keep it short. */
  large?: boolean;
  /** The SHA-256 of the right answer, or the status of the right refusal. */
  expected: string | number;
}

function picture(width: number, height = width): Sharp {
  return sharp(photoLike(width, height), { raw: { width, height, channels: 4 } });
}

function png(width: number, height = width): Promise<Buffer> {
  return picture(width, height).png({ compressionLevel: 1 }).toBuffer();
}

async function goodCases(): Promise<Omit<Case, 'expected'>[]> {
  const raw = { rawFormat: 'rgba8unorm', rawWidth: '512', rawHeight: '512' };
  return [
    { name: '64² PNG', share: 82, body: await png(64) },
    { name: '256² JPEG', share: 45, body: await picture(256).jpeg().toBuffer() },
    { name: '201×117 PNG, zstd', share: 15, body: await png(201, 117), options: { zstd: '3' } },
    { name: '32² PNG, verified', share: 10, body: await png(32), options: { verify: 'true' } },
    { name: '512² raw', share: 12, body: noise(512, 512), options: raw },
    { name: '64² PNG, BC7', share: 2, body: await png(64), options: { format: 'bc7' } },
    {
      name: '512² PNG, BC7, verified',
      share: 1,
      body: await png(512),
      options: { format: 'bc7', verify: 'true' },
      large: true,
    },
    {
      name: '128² PNG, ASTC',
      share: 1,
      body: await png(128),
      options: { format: 'astc-4x4-unorm-srgb' },
      large: true,
    },
    { name: '512² PNG, zstd=22', share: 1, body: await png(512), options: { zstd: '22' }, large: true },
    {
      name: '512² PNG, cutout',
      share: 1,
      body: await png(512),
      options: { bleed: 'true', alphaCutoff: '0.5', filter: 'lanczos3' },
      large: true,
    },
    {
      name: '64² PNG, blurred',
      share: 1,
      op: 'convolve',
      body: await png(64),
      options: { kernel: 'gaussian:4' },
      large: true,
    },
    {
      name: '256 layers, stats',
      share: 1,
      op: 'stats',
      body: noise(4, 1024),
      options: { ...raw, rawWidth: '4', rawHeight: '4', rawLayers: '256', bins: '512' },
      large: true,
    },
    { name: '1024² PNG', share: 4, body: await png(1024) },
    { name: '2048² PNG', share: 3, body: await png(2048), large: true },
    { name: '4096² JPEG', share: 1, body: await picture(4096).jpeg().toBuffer(), large: true },
  ];
}

async function badCases(): Promise<Case[]> {
  const file = await png(512);
  const bomb = pngFile({ width: 16384, height: 16384 }, new Uint8Array(1));
  return [
    { name: 'cut short', share: 5, body: file.subarray(0, file.length >> 1), expected: 422 },
    { name: 'not an image', share: 5, body: Buffer.from('<html>a login page</html>'), expected: 415 },
    { name: 'claims 1 GiB', share: 5, body: bomb, expected: 413 },
    { name: 'misspelt option', share: 5, body: file, options: { levls: '2' }, expected: 400 },
  ];
}

/** A right answer has the bytes that the library gives when it runs the job by itself. */
export async function makeCases(): Promise<Case[]> {
  const engine = await createEngine({ oneShot: true });
  const cases = await badCases();
  for (const good of await goodCases()) {
    const result = await engine.run({ op: good.op ?? 'mips', ...good.options }, [good.body]);
    cases.push({ ...good, expected: createHash('sha256').update(result.bytes()).digest('hex') });
  }
  await engine.close();
  return cases;
}

/** The cases by their shares, without end, mixed in the same way on every run. */
export function* schedule(cases: Case[]): Generator<Case, never> {
  const deck = cases.flatMap((item) => Array.from({ length: item.share }, () => item));
  // A prime stride that is longer than the deck visits every card.
  for (let at = 0; ; at = (at + 277) % deck.length) yield deck[at];
}
