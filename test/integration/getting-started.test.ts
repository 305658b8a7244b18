// Follows docs/getting-started.md for three.js, and looks at what its page draws.

import { once } from 'node:events';
import { existsSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { resolve } from 'node:path';
import sharp from 'sharp';
import { expect, onTestFinished, test } from 'vitest';
import { workspace } from '../cli/built-cli.ts';
import { useBrowser } from '../support/browser.ts';
import { paint } from '../support/gltf.ts';
import { codeBlocks } from '../support/markdown.ts';

const browser = useBrowser();
const manual = /## For three\.js(.*?)\n## /s.exec(readFileSync('docs/getting-started.md', 'utf8'))[1];

async function serveFolder({ path }) {
  const server = createServer(({ url }, response) => {
    const found = existsSync(path(url));
    const type = url.endsWith('.js') ? 'text/javascript' : 'text/html';
    response.writeHead(found || url === '/favicon.ico' ? 200 : 404, { 'content-type': type });
    response.end(found ? readFileSync(path(url)) : '');
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => void server.close());
  return `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
}

test('the box shows the colour texture, the right way up', async () => {
  const folder = workspace({
    'art/wood_color.png': paint(32, 32, (_, y) => (y < 16 ? [255, 0, 0, 255] : [0, 0, 255, 255])),
    'art/wood_normal.png': paint(32, 32, () => [128, 128, 255, 255]),
    'art/wood_ao.png': paint(32, 32, () => [255, 255, 255, 255]),
    'art/wood_roughness.png': paint(32, 32, () => [200, 200, 200, 255]),
    'index.html': codeBlocks(manual, 'html')[0],
  });
  symlinkSync(resolve('node_modules'), folder.path('node_modules'));
  const [init, build] = codeBlocks(manual, 'sh').map((line) => line.trim().replace('npx texkiln', ''));
  expect(await folder.run(init)).toMatchObject({ status: 0, stderr: '' });
  const edited = String(folder.read('texkiln.yaml')).replace('defaults:\n', codeBlocks(manual, 'yaml')[0]);
  writeFileSync(folder.path('texkiln.yaml'), edited);
  expect(await folder.run(build)).toMatchObject({ status: 0, stderr: '' });

  const { page, errors } = await browser.open(`${await serveFolder(folder)}/index.html`);
  /** The strongest channel above and below the middle, which the box covers however it has turned. */
  async function colors() {
    const picture = sharp(await page.locator('canvas').screenshot({ timeout: 120_000 }));
    const texels = await picture.removeAlpha().raw().toBuffer();
    return [206, 306].map((y) => {
      const [red, , blue] = texels.subarray(3 * (512 * y + 256));
      return red > blue + 50 ? 'red' : blue > red + 50 ? 'blue' : 'neither';
    });
  }
  await expect.poll(async () => errors[0] ?? colors(), { timeout: 120_000 }).toEqual(['red', 'blue']);
});
