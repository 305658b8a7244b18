import { describe, expect, test } from 'vitest';
import { checkerPng } from '../../routes/service.ts';
import { PATIENT, SCREENS, usePage } from './open-page.ts';

const { openPage } = await usePage();

const BUSY = {
  status: 429,
  headers: { 'Retry-After': '40' },
  json: { code: 'busy', detail: 'the queue is full' },
};

describe.each(SCREENS)('on a $screen', (screen) => {
  test('an upload shows how much has gone, and can be cancelled', async () => {
    const { page, choose, text, isInView } = await openPage(
      { rawFormat: 'r8unorm', rawWidth: '2000', rawHeight: '2000' },
      screen,
    );
    const devTools = await page.context().newCDPSession(page);
    await devTools.send('Network.enable');
    await devTools.send('Network.emulateNetworkConditions', {
      offline: false,
      latency: 0,
      downloadThroughput: -1,
      uploadThroughput: 40_000,
    });
    await choose({ large: new Uint8Array(4e6) });
    await expect.poll(() => text('status'), PATIENT).toMatch(/^Uploading [\d.]+ [kM]B of 4 MB…$/);
    const share = await page.locator('#progress').evaluate(({ position }) => position);
    expect(share).toBeGreaterThan(0);
    expect(share).toBeLessThan(1);
    expect(await isInView('progress')).toBe(true);
    await Promise.all([
      page.waitForEvent('requestfailed'),
      page.getByRole('button', { name: 'Cancel' }).click(),
    ]);
    expect(await text('status')).toBe('Cancelled.');
  });

  test('a wait after 429 is said, and then the job is sent again', async () => {
    const { page, choose, done, text, isInView } = await openPage({}, screen);
    await page.clock.install();
    await page.route('**/v1/mips', (route) => route.fulfill(BUSY), { times: 1 });
    await choose({ 'checker.png': await checkerPng(8) });
    await expect
      .poll(() => text('status'), PATIENT)
      .toMatch(/^The server is busy. Waiting [45]\d s to try again…$/);
    expect(await isInView('status')).toBe(true);
    await page.clock.fastForward(51_000);
    await done();
    expect(await text('figures')).toContain('8×8');
  });
});

test('a server that does not answer is named', async () => {
  const { page, choose, text } = await openPage();
  await page.route('**/v1/mips', (route) => route.abort('aborted'));
  await choose({ 'checker.png': await checkerPng(8) });
  expect(await text('error')).toMatch(/^no answer from http:\/\/127.* \(the connection failed/);
});
