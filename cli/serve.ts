import type { Command } from 'commander';
import { parseOptions } from '../core/job.ts';
import { readServerConfig, SERVER_SETTINGS } from '../server/config.ts';

async function run({ host, port }: { host?: string; port?: string }): Promise<void> {
  const { HOST, PORT } = SERVER_SETTINGS;
  // Checked under their own names first, so that an error speaks of the flag.
  parseOptions('serve', { '--host': HOST, '--port': PORT }, { '--host': host, '--port': port });
  const { env } = process;
  const config = readServerConfig({ ...env, HOST: host ?? env.HOST, PORT: port ?? env.PORT });
  // Imported late: fastify and pino take longer to load than a small job takes to run.
  const { serve } = await import('../server/serve.ts');
  await serve(config);
}

export function addServeCommand(program: Command): void {
  program
    .command('serve')
    .description('Run the HTTP service')
    .option('--host <address>', 'Address to listen on. (default: HOST, or 127.0.0.1)')
    .option('--port <n>', 'Port to listen on; 0 takes a free one. (default: PORT, or 8080)')
    .action(run);
}
