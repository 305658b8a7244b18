// From a manifest's text to its checked list of outputs, with an entry for each material. Each round is a new
// process, as it is for a user: in one process a small round would leave its garbage to the next.

import assert from 'node:assert/strict';
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { parseManifest } from '../../assets/manifest/parse.ts';
import { listTargets } from '../../assets/targets/list.ts';
import type { Contender, Contest, Row, Scenario } from '../comparison.ts';
import { againstLimit } from '../table.ts';
import { runTexkiln } from '../usage.ts';

const [FEW, MANY] = [2000, 20_000];
const MOST_SECONDS = 5;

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
  // Planning ends by looking for globs that match an output. This one does, so the command stops there.
  jobs.push(`  - input: build/${materials.at(-1)}.ktx*\n    output: again.ktx2\n`);
  const text = `version: 1\ndefaults: { role: data }\njobs:\n${jobs.join('')}`;
  writeFileSync(manifest, text);

  return {
    name: count === 1 ? '1 entry' : `${count} entries`,
    async sample() {
      const { stderr, usage } = await runTexkiln(['build', manifest]);
      assert.match(stderr, /the next build would read the output/);
      return usage.cpuMs;
    },
    async check() {
      const { targets } = listTargets(manifest, parseManifest(manifest, text));
      assert.deepEqual(
        targets.flatMap(({ inputs }) => inputs),
        files,
      );
    },
  };
}

function notes(rows: Row[]): string[] {
  if (rows.length < 3) return [];
  const [one, few, many] = rows.map(({ medianMs }) => medianMs);
  return [
    againstLimit(`seconds for ${MANY} entries`, many / 1000, MOST_SECONDS),
    againstLimit(`× the time of ${FEW}, both less that of 1,`, (many - one) / (few - one), MANY / FEW),
  ];
}

async function open(layout: Layout): Promise<Contest> {
  const scratch = mkdtempSync(join(tmpdir(), 'texkiln-bench-'));
  return {
    method:
      'CPU time of the command, to start, parse the manifest, find the inputs and check for clashes; at most 3 rounds',
    baselines: [`${FEW} entries`],
    maxRounds: 3,
    contenders: [1, FEW, MANY].map((count) => contender(join(scratch, `${count}`), count, layout)),
    notes,
    close: () => rmSync(scratch, { recursive: true }),
  };
}

export const scenarios: Scenario[] = Object.entries(LAYOUTS).map(([name, layout]) => ({
  name: `plan/${name}`,
  open: () => open(layout),
}));
