// GPU time of the stats kernels, with no upload and no readback.

import type { FormatName } from '../../core/formats.ts';
import { statsStep, TILE, type Measure, type StatsStep } from '../../core/steps/stats.ts';
import { sourceStep, type Step } from '../../core/steps/step.ts';
import { createImage, rowBytes, type Image } from '../../core/texture.ts';
import { BufferPool } from '../../engine/backends/gpu/buffer-pool.ts';
import { bindPass, record, type Dispatch } from '../../engine/backends/gpu/passes.ts';
import { Pipelines } from '../../engine/backends/gpu/pipelines.ts';
import { GpuScope } from '../../engine/backends/gpu/scope.ts';
import { createEngine } from '../../engine/index.ts';
import { statsPass } from '../../engine/kernels/stats/stats.ts';
import { judge } from '../../oracle/judge.ts';
import type { Contest, Scenario } from '../comparison.ts';
import { readOnlyFloor } from '../gpu/read-floor.ts';
import { GpuTimer, inOneComputePass, type Workload } from '../gpu/timer.ts';
import { image } from '../images.ts';

const SIDES = [1024, 4096];
const FORMATS: FormatName[] = ['rgba8unorm', 'r32float', 'rgba16float'];

const MEASURES: Record<string, Measure> = {
  'min/max/mean': { mode: 'range' },
  variance: { mode: 'spread' },
  luminance: {
    mode: 'weighted',
    projection: 'flat',
    alpha: 'independent',
    coefficients: [0.2126, 0.7152, 0.0722],
  },
  histogram: { mode: 'histogram', edges: Array.from({ length: 65 }, (_, index) => index / 64), cutoff: 0.5 },
};

async function photoIn(format: FormatName, side: number): Promise<Image> {
  const engine = await createEngine();
  try {
    const raw = { rawFormat: 'rgba8unorm', rawWidth: side, rawHeight: side };
    const job = { op: 'pack', backend: 'cpu', container: 'raw', format, ...raw };
    const result = await engine.run(job, [image('photo', side, side).data]);
    return { format, width: side, height: side, data: result.bytes() };
  } finally {
    await engine.close();
  }
}

function stepOf(source: Image, measure: Measure): StatsStep {
  return statsStep(sourceStep(source), false, measure);
}

/** The oracle would take minutes over the whole image, so it judges the row of tiles that is made last. */
function checkLastTiles(source: Image, measure: Measure, records: Image): void {
  const lastRows = (whole: Image, height: number): Image => ({
    ...whole,
    height,
    data: whole.data.subarray(-height * rowBytes(whole)),
  });
  const strip = lastRows(source, TILE.height);
  const step = stepOf(strip, measure);
  const images = new Map<Step, Image>([
    [step.inputs[0], strip],
    [step, lastRows(records, 1)],
  ]);
  const [{ mismatches }] = judge({ levels: [step], images, layer: 0 });
  if (mismatches > 0) throw new Error(`${mismatches} fields differ from the oracle's`);
}

async function open(format: FormatName, side: number): Promise<Contest> {
  const source = await photoIn(format, side);
  const timer = await GpuTimer.open();
  const { device, inputs } = timer;
  const pipelines = new Pipelines(device);
  const scope = new GpuScope(device, new BufferPool(device, 0));
  const uploads = [];
  while (uploads.length < inputs) uploads.push(await scope.upload([source.data]));

  const workloads: Workload[] = [];
  for (const [name, measure] of Object.entries(MEASURES)) {
    const step = stepOf(source, measure);
    const pass = statsPass(step);
    const band = pass.band({ first: 0, count: step.height });
    const dispatches: Dispatch[] = [];
    for (const upload of uploads) dispatches.push(await bindPass(scope, pipelines, pass, band, [upload]));
    workloads.push({
      name,
      record: inOneComputePass((compute, input) => record(compute, dispatches[input])),
      async check(input) {
        const records = createImage(step);
        const { buffer } = dispatches[input].destination;
        await scope.download([{ buffer, offset: band.regions[0].offset, into: records.data }]);
        checkLastTiles(source, measure, records);
      },
    });
  }
  return {
    method: timer.method,
    maxRounds: timer.maxRounds,
    baselines: ['floor'],
    contenders: [...workloads, readOnlyFloor(device, source, inputs)].map((workload) =>
      timer.contender(workload),
    ),
    close: () => timer.close(),
  };
}

export const scenarios: Scenario[] = SIDES.flatMap((side) =>
  FORMATS.map((format) => ({ name: `stats/${side}x${side}/${format}`, open: () => open(format, side) })),
);
