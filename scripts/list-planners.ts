import { readdirSync, writeFileSync } from 'node:fs';
import { basename } from 'node:path';
import { OPERATION_NAMES } from '../core/job.ts';

const FOLDER = 'engine/operations';

/** Pairs each operation of core/job.ts with its planner: `planHiz`, in the file `hiz.ts` anywhere in FOLDER. */
export function listPlanners(): void {
  const paths = readdirSync(FOLDER, { recursive: true, encoding: 'utf8' });
  const imports = OPERATION_NAMES.map((op) => {
    const planner = `plan${op[0].toUpperCase()}${op.slice(1)}`;
    const path = paths.find((found) => basename(found) === `${op}.ts`);
    if (!path) throw new Error(`${op} has no planner; export ${planner} from ${FOLDER}/${op}.ts`);
    return `import { ${planner} as ${op} } from './${path.replaceAll('\\', '/')}';`;
  });
  const lines = [
    '// Generated from core/job.ts by scripts/list-planners.ts.',
    "import type { JobOf, OperationName } from '../../core/job.ts';",
    "import type { Planner } from '../planning/plan.ts';",
    ...imports,
    `export const PLANNERS: { [Name in OperationName]: Planner<JobOf<Name>> } = { ${OPERATION_NAMES.join(', ')} };`,
  ];
  writeFileSync(`${FOLDER}/planners.generated.ts`, `${lines.join('\n')}\n`);
}
