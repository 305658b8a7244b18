import { expect, test } from 'vitest';
import { png } from '../assets/project.ts';
import { useEngine } from '../support/engine.ts';

const support = useEngine();

test('capabilities list the compressed formats', async () => {
  expect((await support.engine.capabilities()).formats).toContain('bc7-rgba-unorm-srgb');
});

test('inspect keeps the parsed colour space to itself', async () => {
  const job = { op: 'color', to: 'display-p3', backend: 'cpu' };
  const info = await support.engine.inspect((await support.engine.run(job, [png(1)])).bytes());
  expect(info.primaries).not.toBe('unspecified');
  expect(info).not.toHaveProperty('space');
});
