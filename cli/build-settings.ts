import type { WorkshopSettings } from '../assets/workshop.ts';
import { parseOptions } from '../core/job.ts';
import { integer } from '../core/option-types.ts';
import { defaultMemoryBudget } from '../engine/runtime/index.ts';
import { readEngineConfig, type Environment } from '../server/config.ts';

const SETTINGS = {
  TEXKILN_MEMORY_BUDGET: integer(1, Number.MAX_SAFE_INTEGER, {
    description: 'Bytes for all jobs in flight.',
  }),
};

export function readBuildSettings(env: Environment): WorkshopSettings {
  const given = { TEXKILN_MEMORY_BUDGET: env.TEXKILN_MEMORY_BUDGET?.trim() || undefined };
  const { TEXKILN_MEMORY_BUDGET = defaultMemoryBudget() } = parseOptions('the environment', SETTINGS, given);
  return { ...readEngineConfig(env), memoryBytes: TEXKILN_MEMORY_BUDGET };
}
