import { execFileSync } from 'node:child_process';
import { expect, test } from 'vitest';
import { noise } from '../../fixtures/content.ts';
import { workspace } from '../cli/built-cli.ts';
import { readPicture } from '../codecs/read-picture.ts';
import { useEngine } from '../support/engine.ts';
import { KTX, validKtx2 } from '../support/ktx.ts';

const suite = useEngine();
const volume = (rawWidth, rawHeight, rawDepth) => ({
  op: 'mips',
  rawFormat: 'rgba8unorm-srgb',
  rawWidth,
  rawHeight,
  rawDepth,
});

test('a 256³ chain verifies at every texel, and has the same bytes on gpu and cpu', async () => {
  const texels = noise(256, 256 * 256, 1);
  const files = [];
  for (const backend of ['gpu', 'cpu']) {
    const result = await suite.run({ ...volume(256, 256, 256), backend, verify: true }, [texels]);
    expect(result.report.verify.levels.map((level) => level.texels)).toEqual(
      [256, 128, 64, 32, 16, 8, 4, 2, 1].map((side) => side ** 3),
    );
    files.push(result.bytes());
  }
  expect(Buffer.compare(files[0], files[1])).toBe(0);
  expect(validKtx2(files[0])).toMatchObject({ pixelDepth: 256, levelCount: 9 });
});

test('`ktx extract` finds the slices of our volume where `extract` does', async () => {
  const result = await suite.run({ ...volume(6, 5, 7), backend: 'cpu', zstd: 3 }, [noise(6, 35, 1)]);
  const { run, path, read, list } = workspace({ 'v.ktx2': result.bytes() });
  execFileSync(KTX, ['extract', '--all', path('v.ktx2'), path('theirs')]);
  const { files } = JSON.parse((await run('extract v.ktx2 --out-dir ours --json')).stdout);
  expect([files.length, list().filter((name) => name.includes('output_')).length]).toEqual([11, 11]);
  for (const { output, level, slice } of files) {
    const [ours, theirs] = await Promise.all(
      [output, `theirs/output_level${level}_depth${slice}.png`].map((name) => readPicture(read(name))),
    );
    expect(ours.values()).toEqual(theirs.values());
  }
});

test('a manifest makes one volume of numbered slices', async () => {
  const slice = async (seed) =>
    (
      await suite.run({ ...volume(2, 2, undefined), levels: 1, container: 'png' }, [noise(2, 2, seed)])
    ).bytes();
  const { run, ktx2 } = workspace({
    'fog/2.png': await slice(2),
    'fog/10.png': await slice(10),
    'texkiln.yaml': 'version: 1\njobs:\n  - input: fog/*.png\n    output: fog.ktx2\n    volume: true\n',
  });
  expect(await run('build')).toMatchObject({ status: 0 });
  expect([...ktx2('fog.ktx2').levels[0].levelData]).toEqual([...noise(2, 2, 2), ...noise(2, 2, 10)]);
});
