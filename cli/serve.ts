import type { Command } from 'commander';
import { refuse } from '../core/errors.ts';
import { parseOptions } from '../core/job.ts';
import { integer } from '../core/option-types.ts';
import { readServerConfig } from '../server/config.ts';
import { NO_HELP } from '../server/variables.ts';

async function run({ host, port }: { host?: string; port?: string }): Promise<void> {
  // Checked under their own names first, so that an error speaks of the flag.
  if (host?.trim() === '') refuse(`--host cannot be ${JSON.stringify(host)}: use an address or a host name`);
  parseOptions('serve', { '--port': integer(0, 65535, NO_HELP) }, { '--port': port });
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
