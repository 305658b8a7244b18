// How a chain was made: as its metadata says, or else as the job does.

import * as z from 'zod';
import { refuse } from '../../../core/errors.ts';
import { parseOptions, type JobOf } from '../../../core/job.ts';
import { mips } from '../../../core/operations/mips.ts';
import { givenReduction } from '../mips/folds.ts';
import type { MipsJob } from '../mips/mips-job.ts';
import type { Source } from '../../planning/plan.ts';
import { defaultRole } from '../../planning/role.ts';

export const UPDATE_RECIPE = 'texkiln.update/1';
export const HIZ_RECIPE = 'texkiln.hiz/1';
const MIPS_RECIPE = 'texkiln.mips/1';

export interface ChainRecipe {
  id: string;
  options: MipsJob;
}

const STORED = z.object({ id: z.string(), options: z.record(z.string(), z.unknown()) });

/** The options that shape a chain's texels, and that a job may state. */
const SHAPING = [
  'role',
  'reduction',
  'filter',
  'oddSizes',
  'alpha',
  'swizzle',
  'normalY',
  'normalZ',
  'normalRange',
  'outputAlpha',
  'nonFinite',
] as const;

export const FROM_STRAIGHT =
  'it is premultiplied, and its levels come from straight colour that it does not hold';

export function refuseChain(problem: string): never {
  refuse(`the chain cannot be updated in part: ${problem}; make it again whole`);
}

/** An updated chain holds the recipe that it was first made by. */
function storedRecipe(text: string): z.infer<typeof STORED> & { revisions: string[] } {
  try {
    const { id, options } = STORED.parse(JSON.parse(text));
    const [base, ...revisions] = id.split('+');
    return { ...(base === UPDATE_RECIPE ? STORED.parse(options.chain) : { id: base, options }), revisions };
  } catch {
    return refuseChain('its texkiln.recipe metadata is not that of mips or hiz');
  }
}

function checkLocal(options: MipsJob): void {
  const { filter = 'box', size = 'same', baseLevel = 0 } = options;
  if (filter !== 'box') refuseChain(`its filter is ${filter}, and only the box filter keeps a change local`);
  if (size !== 'same') refuseChain(`its level 0 was resized to ${size}, from texels that it does not hold`);
  if (options.alphaCutoff !== undefined) refuseChain('its alpha coverage is kept by scaling whole levels');
  if (options.bleed) refuseChain('its colour was bled, which reaches any distance');
  if (options.roughness) refuseChain('its roughness was widened by a normal map that it does not hold');
  if (options.combine) refuseChain('its channels were combined from several inputs');
  if (baseLevel > 0) refuseChain(`its levels up to ${baseLevel} were not made from level 0`);
  if (options.onlyLevel) refuseChain(`it is only level ${options.onlyLevel} of another chain`);
}

function statedOptions(job: JobOf<'update'>): MipsJob {
  const given = { ...job, reduction: givenReduction(job) };
  return Object.fromEntries(
    SHAPING.filter((name) => given[name] !== undefined && given[name] !== 'same').map((name) => [
      name,
      given[name],
    ]),
  );
}

/** What a recipe means where it leaves an option out. */
const UNSTATED: MipsJob = {
  role: 'data',
  filter: 'box',
  oddSizes: 'area',
  alpha: 'independent',
  swizzle: 'rgba',
  normalY: 'keep',
  normalZ: 'keep',
  normalRange: 'unsigned',
  outputAlpha: 'straight',
};

function checkAgreement(stated: MipsJob, own: MipsJob): void {
  // Where `error` passes, it gives the texels of `clamp`.
  const meaning = (value: unknown): unknown => (value === 'error' ? 'clamp' : value);
  const clash = SHAPING.find((name) => name in stated && meaning(stated[name]) !== meaning(own[name]));
  if (!clash) return;
  refuse(
    `the chain was made with ${clash}=${own[clash]}, not ${stated[clash]}; leave the option out, or make the chain again whole`,
  );
}

export function chainRecipe(job: JobOf<'update'>, chain: Source): ChainRecipe {
  const stated = statedOptions(job);
  if (chain.recipe === undefined) {
    checkLocal(stated);
    const outputAlpha = chain.premultiplied ? 'premultiplied' : 'straight';
    checkAgreement({ outputAlpha: stated.outputAlpha ?? outputAlpha }, { outputAlpha });
    const role = job.depth ? 'data' : defaultRole(chain, undefined);
    return { id: job.depth ? HIZ_RECIPE : MIPS_RECIPE, options: { role, outputAlpha, ...stated } };
  }

  const stored = storedRecipe(chain.recipe);
  if (stored.id !== MIPS_RECIPE && stored.id !== HIZ_RECIPE)
    refuseChain(`it was made by ${stored.id}, not ${MIPS_RECIPE} or ${HIZ_RECIPE}`);
  if (stored.options.mask) refuseChain('its levels were weighted by a mask that it does not hold');
  const own = parseOptions("the chain's recipe", mips.options, stored.options) as MipsJob;
  checkLocal(own);
  if (stored.revisions.includes('multiplied-codes/1') && own.outputAlpha === 'premultiplied')
    refuseChain(FROM_STRAIGHT);
  checkAgreement(stated, { ...UNSTATED, ...own });
  const kept = [...SHAPING, 'inputAlpha', 'icc', 'flipY', 'zstd'] as const;
  return { id: stored.id, options: Object.fromEntries(kept.map((name) => [name, own[name]])) };
}
