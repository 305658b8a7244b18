import { describe, expect, it } from 'vitest';
import { FEATURE_LEVELS } from '../support/device.ts';
import { runScript } from '../support/run-script.ts';

const PRINTS = {
  hiz: ['farthest depth in each quarter, from the left: 0.25 0.25 1 1'],
  // 1/2, 3/4 and 7/8 of log2(0.18 / 2).
  'auto-exposure': ['frame 1: -1.74 stops', 'frame 2: -2.61 stops', 'frame 3: -3.04 stops'],
  'jpeg-to-bc7': [
    '256×192 in 9 levels of BC7',
    expect.stringMatching(/^drawn at (4[5-9]|5\d)\.\d dB from the JPEG$/),
  ],
  'mean-without-sky': [
    'block 0: 0.000 0.000 0.000 from 0 texels',
    'block 1: 0.500 0.250 0.125 from 128 texels',
    'block 2: 0.500 0.250 0.125 from 256 texels',
  ],
};

describe.each(FEATURE_LEVELS)('on a %s device', (featureLevel) => {
  it.each(Object.entries(PRINTS))('examples/%s.js runs on the built package', (name, lines) => {
    // The example finds the tests' adapter where it would find a browser's.
    const { stdout, stderr, status } = runScript(`
      import { globals } from 'webgpu';
      import { openAdapter } from './engine/backends/gpu/dawn.ts';
      const opened = await openAdapter({ featureLevel: '${featureLevel}' });
      Object.assign(globalThis, globals);
      Object.defineProperty(globalThis, 'navigator', { value: { gpu: { requestAdapter: () => opened.adapter } } });
      await import('./examples/${name}.js');
    `);
    expect(stdout.trim().split('\n'), stderr).toEqual(lines);
    expect(status, stderr).toBe(0);
  });
});
