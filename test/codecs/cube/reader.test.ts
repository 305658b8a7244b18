import { expect, test } from 'vitest';
import { texelsOf } from '../../support/backends.ts';
import { readPicture } from '../read-picture.ts';

/** Red changes fastest. */
const ENTRIES = [0, 1, 2, 3, 4, 5, 6, 7].map((at) => [at & 1, (at >> 1) & 1, (at >> 2) * -2.5]);
const TABLE = ENTRIES.map((entry) => entry.join(' ')).join('\n');
const FILE = `TITLE "Warm #2"\nLUT_3D_SIZE 2\nDOMAIN_MIN 0 0 0\nDOMAIN_MAX 1.0 1.0 1.0\n\n${TABLE}\n`;
const read = (text, encoding?) => readPicture(Buffer.from(text, encoding));

test.each([
  ['plain', FILE],
  ['CRLF', FILE.replaceAll('\n', '\r\n')],
  ['CR', FILE.replaceAll('\n', '\r')],
  ['no last line break', FILE.trim()],
  ['a byte order mark before the size', `\ufeffLUT_3D_SIZE 2\n${TABLE}`],
  ['UTF-16', `\ufeff${FILE}`, 'utf16le'],
  ['a Latin-1 title', FILE.replace('Warm', 'Été'), 'latin1'],
  ['tabs, indents and comments', `# made by\n${FILE.replaceAll(' ', '\t').replaceAll('\n', ' # note\n  ')}`],
  ['other spellings of numbers', FILE.replaceAll('-2.5', '-.25E+1').replaceAll('1 1 ', '+1. 1.000000 ')],
  ["Resolve's keywords", `LUT_3D_SIZE 2\nLUT_3D_INPUT_RANGE 0.0 1.0\n${TABLE}`],
])('a table is read with red along x and blue across slices: %s', async (_, text, encoding?) => {
  const { info, images } = await read(text, encoding);
  expect(info).toMatchObject({
    fileType: 'cube',
    width: 2,
    height: 2,
    depth: 2,
    hasAlpha: false,
    warnings: [],
  });
  expect(images[0].flatMap(texelsOf)).toEqual(ENTRIES.map(([r, g, b]) => [r, g, b + 0, 1]));
});

test('lines are whole across the pieces of a large file', async () => {
  const lines = Array.from({ length: 41 ** 3 }, (_, at) => `${at} 0.500000 0.250000`);
  const { images } = await read(`LUT_3D_SIZE 41\r\n${lines.join('\r\n')}`);
  expect(images[0].flatMap(texelsOf).findIndex((texel, at) => texel.join() !== `${at},0.5,0.25,1`)).toBe(-1);
});

test('a 1D table is one row, and another domain is warned of', async () => {
  const { info } = await read('LUT_1D_SIZE 2\nDOMAIN_MAX 4 4 4\n0 0 0\n1 1 1\n');
  expect([info.width, info.height, info.depth]).toEqual([2, 1, undefined]);
  expect(info.warnings).toMatchObject([
    { code: 'domain-ignored', message: expect.stringContaining('4 4 4') },
  ]);
});

test.each([
  ['LUT_IN_VIDEO_RANGE', 'input'],
  ['LUT_OUT_VIDEO_RANGE', 'output'],
])("Resolve's %s is warned of", async (keyword, side) => {
  const { info } = await read(`LUT_3D_SIZE 2\n${keyword}\n${TABLE}`);
  expect(info.warnings).toMatchObject([
    { code: 'domain-ignored', message: expect.stringContaining(`its ${side} is in video range`) },
  ]);
});

test.each([
  [`${FILE}0 0 0\n`, '9 entries, and size 2 needs 8'],
  [FILE.replace('1 1 0\n', ''), '7 entries, and size 2 needs 8'],
  [FILE.replace('1 1 0\n', '1 1\n'), 'line 9 is "1 1", and should hold 3 numbers'],
  [FILE.replaceAll('2.5', '2,5'), 'with decimal points'],
  [FILE.replace('\n0 0 0\n', '\nnan 0 0\n'), 'line 6'],
  [FILE.replace('-2.5', '1e99'), 'line 10'],
  [`${FILE}DOMAIN_MAX 2 2 2\n`, 'line 14'],
  [FILE.replace('SIZE 2', 'SIZE 2000'), 'cannot hold the 8000000000 entries'],
  [FILE.replace('SIZE 2', 'SIZE 2.5'), 'its size is 2.5'],
  [`LUT_3D_SIZE 3\n${FILE}`, 'gives LUT_3D_SIZE again'],
  [`LUT_1D_SIZE 2\n${FILE}`, 'has a 1D shaper'],
])('a faulty table is refused: %#', async (text, message) => {
  await expect(read(text)).rejects.toThrow(message);
});
