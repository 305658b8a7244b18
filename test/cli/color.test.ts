import sharp from 'sharp';
import { expect, test } from 'vitest';
import { COLORANTS, matrixProfile, SRGB_CURVE } from '../../fixtures/icc.ts';
import { pngOf } from '../support/engine.ts';
import { workspace } from './built-cli.ts';

test('color takes a named space and the path of a profile', async () => {
  const { run, read } = workspace({
    'red.png': pngOf(1, [[219, 0, 0, 77]]),
    'p3.icc': matrixProfile(COLORANTS.p3, [SRGB_CURVE]),
  });
  const { status, stderr } = await run('color red.png --from adobe-rgb --to p3.icc -o out.png');
  expect(status, stderr).toBe(0);
  expect([...(await sharp(read('out.png'), { ignoreIcc: true }).raw().toBuffer())]).toEqual([
    234, 51, 35, 77,
  ]);
});
