import { expect, onTestFinished, test, vi } from 'vitest';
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

test('jobs that share a signal cause no warning about its listeners', async () => {
  const warned = vi.fn();
  process.on('warning', warned);
  onTestFinished(() => void process.off('warning', warned));
  const { signal } = new AbortController();
  const job = { op: 'mips', format: 'bc1', size: '256x256', backend: 'cpu' };
  await Promise.all(
    Array.from({ length: 16 }, (_, seed) => support.engine.run(job, [png(seed)], { signal })),
  );
  expect(warned).not.toHaveBeenCalled();
});
