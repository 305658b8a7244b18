// The matrices for envmap and atlas. No step of them is sampled.

import { namesOf, patternCase, product, type Case, type Options } from './case.ts';

const SKIES = { panorama: '64x32', 'odd-panorama': '301x150', faces: '7x7x6', cubes: '32x32x12' };

const KINDS = {
  sky: { kind: 'sky', faceSize: 16 },
  'odd-sky': { kind: 'sky', faceSize: 21, format: 'rgba16float' },
  diffuse: { kind: 'diffuse', faceSize: 32, samples: 128 },
  specular: { kind: 'specular', faceSize: 16, levels: 3, samples: 128 },
  sh: { kind: 'sh' },
};

const TURNS = { plain: {}, turned: { rotate: 37 }, three: { target: 'three' }, bevy: { target: 'bevy' } };

const QUICK = new Set([
  'envmap/odd-panorama/specular/plain',
  'envmap/faces/diffuse/plain',
  'envmap/faces/sky/turned',
  'envmap/faces/sh/bevy',
  'atlas/faces/border-1',
  'atlas/octahedral/border-3',
]);

function skyCase(name: string, job: Options, shape: string): Case {
  const cube = shape.endsWith('x6') || shape.endsWith('x12');
  const whole = { ...job, ...(cube && { cube }), verify: 'full' };
  return patternCase(name, whole, 'rgba32float', shape, 'random', QUICK.has(name));
}

export function skyCases(): Case[] {
  const probes = { panorama: '64x32x2', faces: '7x7x12', octahedral: '12x12x5' };
  return [
    ...product(namesOf(SKIES), namesOf(KINDS), namesOf(TURNS))
      // Engines load no arrays of cubes, and a panorama's size has no bearing on their axes.
      .filter(([sky, , turn]) => !('target' in TURNS[turn]) || sky === 'panorama' || sky === 'faces')
      .map(([sky, kind, turn]) =>
        skyCase(
          `envmap/${sky}/${kind}/${turn}`,
          { op: 'envmap', ...KINDS[kind], ...TURNS[turn] },
          SKIES[sky],
        ),
      ),
    ...product(namesOf(probes), [0, 1, 3]).map(([input, border]) =>
      skyCase(`atlas/${input}/border-${border}`, { op: 'atlas', tileSize: 10, border }, probes[input]),
    ),
  ];
}
