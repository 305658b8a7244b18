// Runs jobs on the built library, under Node or Deno, and prints a digest of each result.
// Usage: deno-jobs.mjs FILE, which holds a JSON list of { job, input?, chain? }, with the files in base64.

import { createHash } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { createEngine } from 'texkiln';

const engine = await createEngine({ threads: 2 });
const outcomes = [];
for (const { job, input, chain } of JSON.parse(readFileSync(process.argv[2], 'utf8'))) {
  try {
    const parts = chain ? { chain: Buffer.from(chain, 'base64') } : {};
    const result = await engine.run(job, input ? [Buffer.from(input, 'base64')] : [], { parts });
    const digest = createHash('sha256').update(result.bytes()).digest('hex');
    outcomes.push({ digest, verify: result.report.verify?.status });
  } catch (error) {
    outcomes.push({ error: error.message });
  }
}
const { gpu } = (await engine.capabilities()).backends;
await engine.close();
console.log(JSON.stringify({ adapter: gpu.adapter?.description ?? gpu.reason, outcomes }));
