// The source of a compressed result: the levels that its blocks were made from.

import type { Report } from '../../core/report.ts';
import type { Spec } from './service.ts';
import { formatOf, lastStep, stepsOf } from './texture.ts';

const UNCOMPRESSED = {
  // A target has no say in a raw file, except in which way a sky faces.
  container: 'raw',
  encode: 'none',
  preset: undefined,
  quality: undefined,
  effort: undefined,
  minPsnr: undefined,
  zstd: undefined,
  verify: undefined,
  strict: undefined,
};

/** What a block format, a preset or a target may have chosen for the last step. */
function choicesOf(report: Report): Record<string, unknown> {
  const { size, alpha, outputAlpha } = lastStep(report);
  const { codec, texels } = formatOf(report);
  // BC6H's levels are made without alpha, and the halves that it decodes to have one.
  const ignoresAlpha = codec === 'bc6h' && alpha === 'weighted' && outputAlpha === 'straight';
  return { format: texels, size, alpha: ignoresAlpha ? 'opaque' : alpha, outputAlpha };
}

/** Whether some options give the same levels uncompressed. */
function hasSource(given: Spec, report: Report): boolean {
  const ops = stepsOf(report).map(({ op }) => op);
  const wasEncoded = 'psnr' in report.figures;
  // Only this target turns a sky in its way, and it always compresses.
  const isGltfSky = given.target === 'gltf' && (ops.includes('envmap') || ops.includes('atlas'));
  // `pack` has no option to make its levels without alpha.
  const dropsAlpha = report.warnings.some(({ code }) => code === 'alpha-dropped');
  return (
    wasEncoded && !isGltfSky && !(lastStep(report).op === 'pack' && dropsAlpha && report.levels.length > 1)
  );
}

export function sourceJob(given: Spec, report: Report): Spec | undefined {
  if (!hasSource(given, report)) return undefined;
  const { container, flipY } = report.options;
  const job = {
    ...given,
    ...UNCOMPRESSED,
    target: given.target === 'gltf' ? undefined : given.target,
    // A DDS file has its top row first, whatever its input had.
    flipY: flipY ?? (container === 'dds' ? false : undefined),
  };
  if (given.op !== 'pipeline') return { ...job, ...choicesOf(report) };
  const steps = JSON.parse(given.steps as string) as Spec[];
  const last = { ...steps.at(-1), ...choicesOf(report) };
  return { ...job, format: undefined, steps: [...steps.slice(0, -1), last] };
}
