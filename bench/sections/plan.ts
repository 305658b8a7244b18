// From a manifest's text to its checked list of outputs, with an entry for each material.

import assert from 'node:assert/strict';
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { checkClashes } from '../../assets/targets/clashes.ts';
import { parseManifest } from '../../assets/manifest/parse.ts';
import { listTargets } from '../../assets/targets/list.ts';
import type { Target } from '../../assets/targets/target.ts';
import { type Contender, type Contest, cpuTime, type Scenario } from '../comparison.ts';

const [FEW, MANY] = [2000, 20_000];
const MARK = { ms: 5000, ratio: MANY / FEW };

/** Where a material's file lies, and how its entry names it. */
type Layout = (material: string) => { file: string; input: string };

const LAYOUTS: Record<string, Layout> = {
  paths: (material) => ({ file: `art/${material}_ao.png`, input: `art/${material}_ao.png` }),
  'globs in one folder': (material) => ({ file: `art/${material}_ao.png`, input: `art/${material}_*.png` }),
  'a folder each': (material) => ({ file: `art/${material}/ao.png`, input: `art/${material}/*.png` }),
};

function contender(folder: string, count: number, layout: Layout): Contender {
  const manifest = join(folder, 'texkiln.yaml');
  const materials = Array.from({ length: count }, (_, index) => `m${index}`);
  const files = materials.map((material) => layout(material).file);
  for (const file of files) {
    mkdirSync(dirname(join(folder, file)), { recursive: true });
    writeFileSync(join(folder, file), '');
  }
  const jobs = materials.map((name) => `  - input: ${layout(name).input}\n    output: build/${name}.ktx2\n`);
  const text = `version: 1\ndefaults: { role: data }\njobs:\n${jobs.join('')}`;

  function plan(): Target[] {
    const list = listTargets(manifest, parseManifest(manifest, text));
    checkClashes(manifest, list);
    return list.targets;
  }
  return {
    name: `${count} entries`,
    sample: () => cpuTime(plan),
    check: async () =>
      assert.deepEqual(
        plan().flatMap(({ inputs }) => inputs),
        files,
      ),
  };
}

async function open(layout: Layout): Promise<Contest> {
  const scratch = mkdtempSync(join(tmpdir(), 'texkiln-bench-'));
  return {
    method: 'CPU time to parse the manifest, find the inputs and check for clashes, at most 3 rounds',
    baselines: [`${FEW} entries`],
    maxRounds: 3,
    contenders: [FEW, MANY].map((count) => contender(join(scratch, `${count}`), count, layout)),
    notes: () => [`The mark for ${MANY} entries is ${MARK.ms} ms, and ${MARK.ratio} × the time of ${FEW}.`],
    close: () => rmSync(scratch, { recursive: true }),
  };
}

export const scenarios: Scenario[] = Object.entries(LAYOUTS).map(([name, layout]) => ({
  name: `plan/${name}`,
  open: () => open(layout),
}));
