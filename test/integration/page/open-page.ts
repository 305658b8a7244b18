import { readFileSync } from 'node:fs';
import { expect, onTestFinished } from 'vitest';
import { useService } from '../../routes/service.ts';
import { useBrowser } from '../../support/browser.ts';

export const KEY = 'a-key-that-is-long-enough-0123456789';

export const SCREENS = [
  { screen: 'desktop', width: 1280, height: 800 },
  { screen: 'phone', width: 360, height: 700 },
];

/** For `expect.poll`, on a busy runner. */
export const PATIENT = { timeout: 120_000 };

/** What a user does on the page, and sees there. */
function actionsOn(page) {
  const canvas = page.locator('#canvas:visible');
  const field = (name) => page.locator(`form [name=${name}], #compression [name=${name}]`).first();
  return {
    field,
    set: async (name, value) => {
      if (await field(name).evaluate(({ tagName }) => tagName === 'SELECT'))
        await field(name).selectOption(value);
      else await field(name).fill(value);
    },
    choose: (files) =>
      page.getByLabel('Images').setInputFiles(
        Object.entries(files).map(([name, bytes]) => ({
          name,
          mimeType: 'image/png',
          buffer: Buffer.from(bytes),
        })),
      ),
    /** Waits until the job has ended, and its texels are in view. */
    done: async () => {
      await page.locator('#working').waitFor({ state: 'hidden' });
      expect(await page.locator('#error:visible, #preview-note:visible').allInnerTexts()).toEqual([]);
      await canvas.waitFor();
    },
    text: (id) => page.locator(`#${id}:visible`).innerText(),
    pixel: (x = 0, y = 0) =>
      canvas.evaluate((own, at) => [...own.getContext('2d').getImageData(...at, 1, 1).data], [x, y]),
    pixels: () =>
      canvas.evaluate((own) => [...own.getContext('2d').getImageData(0, 0, own.width, own.height).data]),
    /** Drags from the middle of an element. */
    drag: async (selector, right, down) => {
      await page.locator(selector).scrollIntoViewIfNeeded();
      const { x, y, width, height } = await page.locator(selector).boundingBox();
      await page.mouse.move(x + width / 2, y + height / 2);
      await page.mouse.down();
      await page.mouse.move(x + width / 2 + right, y + height / 2 + down, { steps: 2 });
      await page.mouse.up();
    },
    isInView: (id) =>
      page.locator(`#${id}:visible`).evaluate((own) => {
        const { top, bottom } = own.getBoundingClientRect();
        return top >= 0 && bottom <= innerHeight;
      }),
    download: async () => {
      const [file] = await Promise.all([page.waitForEvent('download'), page.getByText('Download').click()]);
      return readFileSync(await file.path());
    },
  };
}

/** A browser and a service for the tests of one file. */
export async function usePage() {
  const browser = useBrowser();
  const service = await useService({}, { apiKeys: [KEY] });

  /** Opens the page with its form filled in. When the test ends, nothing may stick out sideways or have thrown. */
  async function openPage({ key = KEY, op = 'mips', ...options } = {}, { width, height } = SCREENS[0]) {
    const { page, errors } = await browser.open(service.url);
    page.setDefaultTimeout(PATIENT.timeout);
    await page.setViewportSize({ width, height });
    onTestFinished(async () => {
      const excess = await page
        .locator('html, main')
        .evaluateAll((all) => all.map((own) => own.scrollWidth - own.clientWidth));
      expect(excess).toEqual([0, 0]);
      expect(errors.filter((error) => !error.includes('status of 4'))).toEqual([]);
    });
    const actions = actionsOn(page);
    await page.getByLabel('API key').fill(key);
    await page.locator('#operation').selectOption(op);
    await page.getByText('More options').click();
    for (const [name, value] of Object.entries({ backend: 'cpu', ...options }))
      await actions.set(name, value);
    return { page, ...actions };
  }

  return { browser, service, openPage };
}
