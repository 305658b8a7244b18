// `target`: defaults that an engine draws right, a warning of what it draws wrongly, and a refusal of what it does not
// load. envmap orients its own faces.

import type { Warning } from '../../../core/errors.ts';
import { blockFormatOf, FORMATS, isTranscoded, type Format, type FormatName } from '../../../core/formats.ts';
import { traitsOf } from '../../../core/job.ts';
import type { Revision } from '../../../core/revisions.ts';
import type { TextureHeader } from '../../../core/texture.ts';
import { noEffect, type Plan, type Source } from '../plan.ts';
import { advice, cannotLoad, isOpen, type Setting } from './remedies.ts';
import { givenOptions, materialFaults, shapingOptions, type Fault } from './faults.ts';
import { LOADED_FORMATS, substitute, UNLOADED_BLOCKS, widened, type EngineName } from './formats.ts';
import { planForGltf } from './gltf.ts';
import { checkWholeBlocks, checkWholeChain, sizeHint } from './sizes.ts';
import type { PlanWith, TextureJob } from '../texture-job.ts';
import { ifTranslucent } from '../alpha/translucency.ts';

/** KTX2Loader reads the layers of only some files, and returns the others as one 2D texture. */
function threeWarnings({ layers, cube }: TextureHeader, { options }: Plan): Warning[] {
  const codec = blockFormatOf(options)?.codec;
  const whole = cube ? codec !== undefined && layers === 6 : isTranscoded(codec) || layers === 1;
  if (whole) return [];
  const cubeRemedy =
    layers === 6 ? 'load it with loadSky or loadEnvironment of texkiln/three' : 'make a file for each cube';
  const remedy = cube ? cubeRemedy : 'load it with loadArray of texkiln/three';
  const message = `three.js's KTX2Loader returns this ${cube ? 'cube' : 'array'} as one 2D texture; ${remedy}`;
  return [{ code: 'target-layers', message }];
}

function bevyWarnings(
  job: TextureJob,
  { width, height, depth = 1 }: TextureHeader,
  { options }: Plan,
): Warning[] {
  if (height > 1 || depth > 1) return [];
  const remedy = options.onlyLevel
    ? 'give a lower onlyLevel'
    : `make it two texels high${sizeHint(job, `${Math.max(width, 2)}x2`)}`;
  const message = `Bevy makes a 1D texture of ${width}×1 texels, which its materials cannot take; ${remedy}`;
  return [{ code: 'target-size', message }];
}

function warningOf(job: TextureJob, { code, problem, remedy }: Fault): Warning {
  if (typeof remedy === 'string') return { code, message: `${problem}; ${remedy}` };
  return { code, message: `${problem}; ${advice(job, Object.entries(remedy)[0].join('='))}` };
}

/** The format to write in place of one that the engine does not load. It is refused if the job asks for it. */
function loadedFormat(job: TextureJob, engine: EngineName, plan: Plan): FormatName {
  const own = FORMATS[plan.header!.format];
  const { role, reduction = 'average' } = shapingOptions(job, plan);
  const format = substitute(own, engine, role);
  if (!format) cannotLoad(job, own.name, `use one of ${LOADED_FORMATS[engine].join(', ')}`);
  if (isOpen(job, { format })) return format;
  const drawn = own.channels < 3 && reduction === 'average' ? widened(FORMATS[format], 'data') : format;
  // Without its own role, a float format would make the input colour.
  return cannotLoad(
    job,
    own.name,
    advice(job, `format=${drawn}${role === 'data' ? ' and role=data' : ''}`, 'use'),
  );
}

function checkBlocks(job: TextureJob, engine: EngineName, blocks: Format, plan: Plan): void {
  const { name } = blocks;
  // Its loader knows no BasisLZ supercompression.
  if (engine === 'bevy' && blocks.codec === 'etc1s') cannotLoad(job, 'ETC1S', 'use encode=uastc');
  const nearest = UNLOADED_BLOCKS[engine][name];
  if (nearest) {
    const { role } = shapingOptions(job, plan);
    const format = name === 'bc5-rg-snorm' && role === 'normal' ? 'bc5-rg-unorm' : nearest;
    cannotLoad(job, name, `use format=${format}${role === 'data' ? ' and role=data' : ''}`);
  }
  // WebGL and wgpu make no compressed texture of other sizes.
  if (engine !== 'godot') checkWholeBlocks(job, plan.header!, blocks);
}

function planForEngine(given: TextureJob, engine: EngineName, sources: Source[], planWith: PlanWith): Plan {
  let job = given;
  let plan = planWith(job);
  if (!plan.header) return plan;
  if (plan.options.container !== 'ktx2') {
    const ignored = (job.steps ?? [job]).some((step) => traitsOf(step).orientsForTarget)
      ? []
      : [noEffect('target', 'it describes KTX2 loaders')];
    return { ...plan, warnings: [...plan.warnings, ...ignored] };
  }

  const revisions: Revision[] = [];
  const blocks = blockFormatOf(plan.options);
  if (plan.header.depth && (engine === 'godot' || blocks))
    cannotLoad(
      job,
      engine === 'godot' ? 'volumes from KTX2' : 'compressed volumes',
      engine === 'godot' ? 'give volume=false for an array of the slices' : 'use an uncompressed format',
    );
  if (blocks) {
    checkBlocks(job, engine, blocks, plan);
  } else if (!LOADED_FORMATS[engine].includes(plan.header.format)) {
    if (plan.header.format === 'rgba16unorm') revisions.push('target-unorm16/1');
    job = { ...job, format: loadedFormat(job, engine, plan) };
    plan = planWith(job);
  }

  // One remedy may settle several faults, so they are found again after each.
  const isChosen = (fault: Fault): fault is Omit<Required<Fault>, 'remedy'> & { remedy: Setting } =>
    fault.revision !== undefined &&
    !revisions.includes(fault.revision) &&
    typeof fault.remedy !== 'string' &&
    isOpen(given, fault.remedy);
  let faults = materialFaults(engine, job, sources, plan);
  for (let fault = faults.find(isChosen); fault; fault = faults.find(isChosen)) {
    revisions.push(fault.revision);
    job = { ...job, ...fault.remedy };
    plan = planWith(job);
    faults = materialFaults(engine, job, sources, plan);
  }

  const header = plan.header!;
  if (engine === 'godot') checkWholeChain(job, header);
  // Only texels can say whether the input's own alpha makes any edges.
  const keepsOwnAlpha = givenOptions(job).every(({ swizzle, combine }) => !swizzle && !combine);
  const edges = faults.find(({ code }) => code === 'target-alpha' && keepsOwnAlpha && job.op !== 'update');
  if (edges) plan = ifTranslucent(sources[0], plan, { warning: warningOf(job, edges) });
  const warnings = [
    ...plan.warnings,
    ...faults.filter((fault) => fault !== edges).map((fault) => warningOf(job, fault)),
    ...(engine === 'three' ? threeWarnings(header, plan) : []),
    ...(engine === 'bevy' ? bevyWarnings(job, header, plan) : []),
  ];
  return { ...plan, warnings, revisions: [...(plan.revisions ?? []), ...revisions] };
}

export function planTarget(job: TextureJob, sources: Source[], planWith: PlanWith): Plan {
  const { target } = job;
  if (!target) return planWith(job);
  const plan =
    target === 'gltf' ? planForGltf(job, sources, planWith) : planForEngine(job, target, sources, planWith);
  return { ...plan, options: { ...plan.options, target } };
}
