import { describe, expect, test } from 'vitest';
import { containerNames, CONTAINERS, holdsFormat } from '../../../../core/containers.ts';
import { FORMAT_CHOICES } from '../../../../core/formats.ts';
import { parseJob } from '../../../../core/job.ts';
import { DEFAULT_LIMITS } from '../../../../core/limits.ts';
import { withHostSteps } from '../../../../engine/backends/with-host-steps.ts';
import { CpuBackend } from '../../../../engine/backends/cpu/cpu-backend.ts';
import { compute, decodeSources } from '../../../../engine/run/compute.ts';
import { findingsOf } from '../../../../engine/run/findings.ts';
import { prepare } from '../../../../engine/run/prepare.ts';
import { withOracle } from '../../../../engine/run/verification/oracle-queue.ts';
import { ResultJudge } from '../../../../engine/run/verification/result-judge.ts';
import { write } from '../../../../engine/run/write.ts';
import { judge } from '../../../../oracle/judge.ts';
import { randomImage, threads } from '../../../support/backends.ts';
import { rawOf, useEngine } from '../../../support/engine.ts';

const kiln = useEngine();
const cpu = new CpuBackend(threads);

/** Runs a job as the engine does. `damage` may change what was computed, the figures or the file on the way. */
async function verified(job, image, damage: any = {}) {
  const [raw, bytes] = rawOf(image);
  const prepared = await prepare(parseJob({ ...raw, ...job }), [bytes], DEFAULT_LIMITS);
  const { plan } = prepared;
  return withOracle(threads, undefined, async (queue) => {
    const oracle = new ResultJudge(plan, {}, queue);
    const decoded = await decodeSources(prepared, threads);
    const computed = await compute(plan, decoded, withHostSteps(cpu, threads), { threads, watch: () => {} });
    damage.computed?.(computed);
    oracle.watch(0, computed.outcomes[0].images, plan);
    const texels = await oracle.judgeTexels(computed);
    if (texels.status === 'fail') return { ...texels, plan, computed };
    const findings = await findingsOf(plan, computed);
    damage.figures?.(findings.figures);
    const file = await write(plan, computed.stored, findings, threads);
    const pieces = [Buffer.concat(file.pieces)];
    damage.file?.(pieces);
    return {
      ...(await oracle.judgeFile(computed, findings, { ...file, pieces }, DEFAULT_LIMITS)),
      plan,
      computed,
    };
  });
}

const bytes = randomImage('rgba8unorm', 21, 13);
const floats = randomImage('rgba32float', 21, 13);

describe('figures', () => {
  const cutOut = { op: 'mips', alphaCutoff: 0.5 };
  const jobs = [
    [{ op: 'stats', projection: 'equirect', bins: 2 }, floats],
    [{ op: 'pack', format: 'rgb9e5ufloat' }, floats],
    [{ op: 'pack', format: 'bc6h-rgb-ufloat' }, floats],
    [{ ...cutOut, format: 'bc3', levels: 3 }, bytes],
    [{ op: 'mips', role: 'normal', format: 'bc5-rg-unorm', levels: 2 }, bytes],
    [
      {
        op: 'pipeline',
        steps: [
          { ...cutOut, levels: 2 },
          { op: 'pack', format: 'rgba16float' },
        ],
      },
      bytes,
    ],
  ];

  function* numbersIn(value, path = []) {
    if (typeof value === 'number') yield path;
    else if (value && typeof value === 'object')
      for (const key of Object.keys(value)) yield* numbersIn(value[key], [...path, key]);
  }

  test.each(jobs)('every number that %j reports fails if it is wrong', async (job, image) => {
    let paths;
    const sound = await verified(job, image, { figures: (figures) => (paths = [...numbersIn(figures)]) });
    expect([sound.status, paths.length > 3]).toEqual(['pass', true]);
    const spoil = (figures) => {
      for (const path of paths) {
        const holder = path.slice(0, -1).reduce((value, key) => value[key], figures);
        holder[path.at(-1)] = 1.01 * holder[path.at(-1)] + (holder[path.at(-1)] < 0 ? -0.05 : 0.05);
      }
    };
    expect(await verified(job, image, { figures: spoil })).toMatchObject({
      status: 'fail',
      figures: { mismatches: paths.length },
    });
  });

  test('a count that only a warning would show is judged too', async () => {
    const miscount = ({ countsByStep }) =>
      [...countsByStep].find(([{ kind }]) => kind === 'convert')[1].nan++;
    const { figures } = await verified({ op: 'mips', format: 'rgba16float' }, floats, { computed: miscount });
    expect(figures.firstMismatches).toEqual([
      { name: '(convert to 21×13 rgba16float).nan', expected: 0, actual: 1 },
    ]);
  });
});

describe('the file', () => {
  test.each(containerNames())('in %s is read back, whatever its format', async (container) => {
    const formats = FORMAT_CHOICES.filter((format) => holdsFormat(CONTAINERS[container], format));
    const [raw, texels] = rawOf(randomImage('rgba8unorm', 8, 4));
    for (const format of formats) {
      const { report } = await kiln.run(
        { op: 'mips', backend: 'cpu', verify: true, container, format, ...raw },
        [texels],
      );
      expect(report.verify.file, format).toEqual({ failures: [] });
    }
  });

  test.each([
    [
      'ktx2',
      ([file]) => (file[file.length - 5] ^= 1),
      /level 0, layer 0 is not what was judged, first at \(19, 12\)/,
    ],
    ['dds', ([file]) => (file[file.length - 1] ^= 1), /level 4, layer 0 is not/],
    ['dds', ([file]) => file[28]--, /levelCount as 4, not 5/],
    ['raw', (pieces) => pieces.push(Uint8Array.of(0)), /has 1405 bytes, not 1404/],
    ['png', (pieces) => (pieces[0] = pieces[0].subarray(0, 200)), /cannot be read/],
  ])('in %s fails if it is damaged: %#', async (container, file, message) => {
    const report = await verified({ op: 'mips', container }, bytes, { file });
    expect(report).toMatchObject({ status: 'fail', file: { failures: [expect.stringMatching(message)] } });
  });

  test('of copied blocks decodes to the texels that were judged', async () => {
    const [raw, texels] = rawOf(bytes);
    const file = (await kiln.run({ op: 'mips', backend: 'cpu', format: 'bc1', ...raw }, [texels])).bytes();
    for (const container of ['dds', 'raw']) {
      const { recipe, verify } = (
        await kiln.run({ op: 'pack', backend: 'cpu', container, verify: true }, [file])
      ).report;
      expect([recipe, verify.file]).toEqual([expect.stringContaining('+copy/1'), { failures: [] }]);
    }
  });
});

test('bands on threads find the wrong texels at their edges, as one thread does', async () => {
  const job = { op: 'mips', filter: 'lanczos3', wrap: 'repeat', levels: 2 };
  const spoil = ({ images: [, [level]] }) => {
    for (let y = 0; y < level.height; y++) level.data[y * level.width + (y % level.width)] ^= 0x40;
  };
  const { levels, plan, computed } = await verified(job, randomImage('r8unorm', 300, 260), {
    computed: spoil,
  });
  expect(levels[1]).toMatchObject({ texels: 150 * 130, mismatches: 130 });
  expect(levels).toEqual(judge({ levels: plan.levels, images: computed.outcomes[0].images, layer: 0 }));
});
