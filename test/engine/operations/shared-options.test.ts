import { expect, test } from 'vitest';
import { OPERATION_NAMES, OPERATIONS, traitsOf } from '../../../core/job.ts';
import { inputOptions, outputOptions, runOptions } from '../../../core/operations/shared-options.ts';
import { noise } from '../../../fixtures/content.ts';
import { encodePng } from '../../../fixtures/png.ts';
import { useEngine } from '../../support/engine.ts';

const suite = useEngine();
const png = encodePng({ width: 16, height: 8, samples: [...noise(16, 8, 1)] });
const opaque = encodePng({ width: 16, height: 8, colorType: 'grey', samples: Array(128).fill(9) });

const JOBS = {
  mips: { op: 'mips' },
  hiz: { op: 'hiz', depth: 'standard' },
  pack: { op: 'pack' },
  stats: { op: 'stats' },
  piped: { op: 'pipeline', steps: [{ op: 'mips' }, { op: 'stats' }] },
  conv: { op: 'convolve', kernel: 'box:3' },
  sky: { op: 'envmap', faceSize: 4 },
  sh: { op: 'envmap', kind: 'sh' },
  atlas: { op: 'atlas', tileSize: 4, border: 0 },
  probe: { op: 'probes', grid: '1x1x1' },
  color: { op: 'color' },
  tiles: { op: 'tiles', blocks: 2 },
  update: { op: 'update' },
};

// ok: no warning. idle: one no-effect warning, which names the option. no: an error that names it.
const MATRIX = `
                            mips  hiz   pack  stats piped conv  sky   sh    atlas probe color tiles update
  role=data                 ok    ok    ok    ok    ok    ok    ok    ok    ok    ok    idle  ok    no
  role=normal               ok    no    ok    ok    ok    ok    no    no    no    no    idle  ok    no
  inputAlpha=premultiplied  ok    idle  ok    ok    ok    ok    idle  idle  idle  idle  ok    idle  ok
  orient=exif               ok    ok    ok    ok    ok    ok    ok    ok    ok    ok    ok    ok    ok
  icc=convert               ok    ok    ok    ok    ok    ok    ok    ok    ok    ok    ok    ok    ok
  icc=ignore                ok    ok    ok    ok    ok    ok    ok    ok    ok    ok    idle  ok    ok
  flipY=true                ok    ok    ok    ok    ok    ok    idle  idle  idle  idle  ok    ok    no
  cube=true                 no    no    no    no    no    no    no    no    no    no    no    no    no
  array=true                ok    ok    ok    idle  idle  ok    ok    ok    idle  idle  ok    idle  idle
  volume=true               ok    no    ok    ok    ok    no    no    no    no    no    ok    no    no
  channels=R                idle  idle  idle  idle  idle  idle  idle  idle  idle  idle  idle  idle  idle
  format=rgba32float        ok    ok    ok    idle  idle  ok    ok    idle  ok    ok    ok    ok    no
  format=bc7-rgba-unorm     ok    no    ok    idle  idle  ok    ok    idle  ok    no    ok    no    no
  format=bc6h-rgb-ufloat    ok    no    ok    idle  idle  ok    ok    idle  ok    no    ok    no    no
  outputAlpha=premultiplied ok    idle  ok    idle  idle  ok    idle  idle  idle  idle  ok    idle  no
  nonFinite=keep            ok    idle  ok    ok    ok    ok    no    no    no    no    ok    no    no
  container=raw             ok    ok    ok    idle  idle  ok    ok    idle  ok    ok    ok    ok    ok
  container=png             ok    ok    ok    idle  idle  ok    no    idle  ok    no    ok    no    no
  onlyLevel=1               ok    ok    no    no    ok    no    ok    idle  no    no    no    no    ok
  onlyLayer=0               ok    ok    ok    ok    ok    ok    ok    ok    ok    no    ok    ok    no
  onlyLayer=1               no    no    no    no    no    no    ok    no    no    no    no    no    no
  preset=desktop            ok    ok    ok    idle  idle  ok    ok    idle  ok    ok    ok    ok    ok
  preset=web-small          ok    ok    ok    idle  idle  ok    ok    idle  ok    ok    ok    ok    ok
  encode=uastc              ok    no    ok    idle  idle  ok    ok    idle  ok    no    ok    no    no
  effort=best               idle  idle  idle  idle  idle  idle  idle  idle  idle  idle  idle  idle  idle
  quality=50                idle  idle  idle  idle  idle  idle  idle  idle  idle  idle  idle  idle  idle
  minPsnr=30                idle  idle  idle  idle  idle  idle  idle  idle  idle  idle  idle  idle  idle
  zstd=3                    ok    ok    ok    idle  idle  ok    ok    idle  ok    ok    ok    idle  ok
  target=three              ok    ok    ok    idle  idle  ok    ok    ok    ok    ok    ok    idle  ok
  target=gltf               ok    no    ok    idle  idle  ok    ok    ok    ok    no    ok    no    no`;

const [columns, ...rows] = MATRIX.trim()
  .split('\n')
  .map((line) => line.trim().split(/ +/));

async function idleOptions(job, inputs = [png], parts = {}) {
  const { warnings } = await suite.engine.plan(job, inputs, { parts });
  return warnings.filter(({ code }) => code === 'no-effect').map(({ message }) => message.split(' ')[0]);
}

test.each(rows)('%s is used, idle or refused by each operation', async (setting, ...expected) => {
  const [name, value] = setting.split('=');
  const chain = (await suite.run({ op: 'mips', backend: 'cpu' }, [png])).bytes();
  for (const [index, column] of columns.entries()) {
    const job = { ...JOBS[column], [name]: value };
    const found = await idleOptions(job, [png], job.op === 'update' ? { chain } : {}).then(
      (idle) => ({ '': 'ok', [name]: 'idle' })[idle.join()],
      ({ message }) => (message.includes(name) && !message.includes('did you mean') ? 'no' : message),
    );
    expect.soft(found, column).toBe(expected[index]);
  }
});

test('every operation with an input is in the matrix, and declares every shared option', () => {
  const readers = OPERATION_NAMES.filter((op) => !traitsOf({ op }).takesNoInput);
  expect(new Set(columns.map((column) => JOBS[column].op))).toEqual(new Set(readers));
  const shared = Object.keys({ ...inputOptions, ...outputOptions, ...runOptions });
  for (const op of readers)
    expect(Object.keys(OPERATIONS[op].options)).toEqual(expect.arrayContaining(shared));
});

test.each([
  [{ op: 'mips', wrap: 'repeat' }, [png], ['wrap']],
  [{ op: 'brdf', outputAlpha: 'straight', nonFinite: 'keep' }, [], ['outputAlpha', 'nonFinite']],
  [{ op: 'brdf', effort: 'best', onlyLevel: 0, onlyLayer: 0, zstd: 3 }, [], ['effort']],
  [{ op: 'mips', wrap: 'clamp' }, [png], []],
  [{ op: 'mips', format: 'bc7', effort: 'best', minPsnr: 30 }, [png], []],
  [{ op: 'pipeline', steps: [{ op: 'mips', format: 'bc5' }], effort: 'best', minPsnr: 30 }, [png], []],
  [{ op: 'mips', format: 'astc-4x4', effort: 'best', minPsnr: 30 }, [png], []],
  [{ op: 'mips', target: 'gltf', effort: 'best', minPsnr: 30 }, [png], []],
  [{ op: 'mips', format: 'bc1', levels: 1, alphaCutoff: 0.5 }, [png], []],
  [{ op: 'mips', format: 'bc6h', alphaCutoff: 0.5 }, [png], ['alphaCutoff']],
  [{ op: 'mips', wrap: 'repeat', filter: 'kaiser' }, [png], []],
  [{ op: 'mips', wrap: 'repeat', bleed: true }, [png], []],
  [{ op: 'mips', wrap: 'repeat', alphaCutoff: 0.5 }, [png], []],
  [{ op: 'mips', array: true, container: 'raw' }, [png], ['array']],
  [{ op: 'mips', array: false }, [png, png], ['array']],
  [{ op: 'stats', array: true }, [png, png], []],
  [{ op: 'mips', alpha: 'opaque' }, [opaque], []],
  [{ op: 'stats', alpha: 'independent' }, [opaque], []],
  [{ ...JOBS.conv, alpha: 'opaque' }, [opaque], []],
])('the idle options of %j', async (job, inputs, idle) => {
  expect(await idleOptions(job, inputs)).toEqual(idle);
});

test("another operation's option is not taken for a misspelling", async () => {
  await expect(idleOptions({ op: 'pack', size: 'half' })).rejects.toThrow(
    'pack has no option "size"; it is an option of mips, hiz',
  );
});

test('a level too large for zstd is refused from the headers', async () => {
  const job = { op: 'mips', size: '16384x16384', zstd: 3 };
  await expect(idleOptions(job)).rejects.toThrow('that zstd can take');
  expect(await idleOptions({ ...job, encode: 'uastc' })).toEqual([]);
});
