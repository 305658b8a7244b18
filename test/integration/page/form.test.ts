import { execFile } from 'node:child_process';
import { promisify } from 'node:util';
import { describe, expect, test } from 'vitest';
import { OPERATION_NAMES, OPERATIONS } from '../../../core/job.ts';
import { workspace } from '../../cli/built-cli.ts';
import { checkerPng } from '../../routes/service.ts';
import { KEY, SCREENS, usePage } from './open-page.ts';

const CHECKER = await checkerPng(8);

const { service, openPage } = await usePage();

async function runInShell(line, files) {
  const folder = workspace(files);
  const env = { PATH: process.env.PATH, TEXKILN_API_KEY: KEY };
  await promisify(execFile)('sh', ['-c', line], { cwd: folder.path('.'), env });
  return folder;
}

test('the page needs no key, allows only itself, and lists every operation and option', async () => {
  const { headers } = await fetch(service.url);
  expect(headers.get('content-security-policy')).toContain("default-src 'none'");
  expect(headers.get('content-security-policy')).not.toMatch(/unsafe|http|\*/);
  const { page } = await openPage({ key: '' });
  expect(await page.locator('#operation option').allTextContents()).toEqual(OPERATION_NAMES);
  for (const op of OPERATION_NAMES) {
    await page.locator('#operation').selectOption(op);
    const names = await page
      .locator('form')
      .evaluate(({ elements }) =>
        [...elements].filter(({ name, type }) => name && type !== 'file').map(({ name }) => name),
      );
    expect(new Set([...names, 'verify'])).toEqual(new Set(Object.keys(OPERATIONS[op].options)));
  }
});

describe.each(SCREENS)('on a $screen', (screen) => {
  test('a result is old while the form spells another job', async () => {
    const { page, choose, done, set, text } = await openPage({}, screen);
    const isOld = () => page.getByText('This result is old').isVisible();
    await choose({ 'checker.png': CHECKER });
    await done();
    expect(await isOld()).toBe(false);
    await set('levels', '2');
    expect(await isOld()).toBe(true);
    await set('levels', '');
    expect(await isOld()).toBe(false);
    await page.locator('#operation').selectOption('pack');
    expect(await isOld()).toBe(true);
    await page.getByRole('button', { name: 'Run again' }).click();
    await done();
    expect(await isOld()).toBe(false);
    expect(await text('figures')).toContain('rgb9e5ufloat');
  });

  test('options and parts survive a change of operation, until Reset', async () => {
    const given = { size: 'half', levels: '2', filter: 'kaiser', preset: 'web', flipY: 'true' };
    const { page, field, text } = await openPage(given, screen);
    const values = (...names) => Promise.all(names.map((name) => field(name).inputValue()));
    await page
      .getByLabel('mask file')
      .setInputFiles({ name: 'mask.png', mimeType: 'image/png', buffer: CHECKER });
    await page.locator('#operation').selectOption('pack');
    expect(await values('levels', 'preset', 'mask')).toEqual([
      '2',
      'web',
      expect.stringContaining('mask.png'),
    ]);
    expect(await text('more-set')).toBe(': flipY, backend');
    // Its size is a number.
    await page.locator('#operation').selectOption('brdf');
    expect(await values('size')).toEqual(['']);
    await page.locator('#operation').selectOption('mips');
    expect(await values(...Object.keys(given))).toEqual(Object.values(given));
    await page.getByRole('button', { name: 'Reset' }).click();
    await page.locator('#operation').selectOption('pack');
    expect(await values('levels', 'preset', 'mask')).toEqual(['', '', '']);
  });

  test("errors are in view and in the server's words, and Enter runs the job again", async () => {
    const { page, choose, set, text, isInView } = await openPage({ key: '', levels: '<i>' }, screen);
    await choose({ 'wood_normal.png': CHECKER });
    expect(await text('error')).toContain('this server needs an API key');
    expect([await isInView('error'), await isInView('api-key')]).toEqual([true, true]);
    await page.keyboard.type(KEY);
    await page.keyboard.press('Enter');
    expect(await text('error')).toContain('levels cannot be "<i>": use a whole number from 1 to 16');
    expect(await isInView('error')).toBe(true);
    await set('levels', '2');
    await page.keyboard.press('Enter');
    expect(await text('warnings')).toContain('role-guessed');
    expect(await isInView('figures')).toBe(true);
    expect(await page.locator('#error').isVisible()).toBe(false);
  });
});

test('odd names stay text, and the curl line makes the same file in a shell', async () => {
  const files = { [`<i>it's "$HOME";type=a,b \\ é_normal.png`]: CHECKER, '-': CHECKER };
  const { page, choose, text, download } = await openPage({ size: '4x4', wrap: 'repeat, clamp' });
  await choose(files);
  const line = await text('curl');
  expect(await text('file-names')).toBe(Object.keys(files).join(', '));
  expect(await page.locator('i').count()).toBe(0);
  expect(line).not.toContain(KEY);

  const { list, read } = await runInShell(line, files);
  const output = Object.keys(files)[0].replace('.png', '.ktx2');
  expect(list()).toEqual([...Object.keys(files), output].toSorted());
  expect(read(output)).toEqual(await download());
});

test('brdf runs without an image, even after one was chosen, and its curl line works', async () => {
  const { page, choose, done, set, text, download } = await openPage();
  await choose({ 'checker.png': CHECKER });
  await done();
  await page.locator('#operation').selectOption('brdf');
  expect(await page.locator('#drop').isVisible()).toBe(false);
  await set('size', '8');
  await page.getByRole('button', { name: 'Run', exact: true }).click();
  await done();
  expect(await text('figures')).toMatch(/rg16float\s+8×8/);
  expect(await text('verdict')).toMatch(/^Verify: pass/);
  expect((await runInShell(await text('curl'))).read('brdf.ktx2')).toEqual(await download());
});
