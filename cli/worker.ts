import type { Command } from 'commander';

async function run(): Promise<void> {
  // Imported late, so that other commands do not wait for it to load.
  const { work } = await import('../server/worker.ts');
  await work(process.env);
}

export function addWorkerCommand(program: Command): void {
  program
    .command('worker')
    .description('Run the items of batches from Redis and S3 (TEXKILN_REDIS_URL, TEXKILN_S3_*)')
    .action(run);
}
