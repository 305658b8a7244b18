import type { Command } from 'commander';
import { TexkilnError } from '../core/errors.ts';
import { VERSION } from '../core/version.ts';
import { printJson } from './messages.ts';

type GpuFinding =
  | { available: true; description: string; software: boolean; maxBindingBytes: number }
  | { available: false; reason: string };

interface Diagnosis {
  version: string;
  /** On Deno, the version of Node that it stands in for. */
  node: string;
  deno?: string;
  platform: string;
  gpu: GpuFinding;
  /** The folder of the fetched software driver. */
  softwareDriver: string | null;
  /** The backend that `auto` gives a mips job in a long-lived engine. */
  auto: 'gpu' | 'cpu';
}

async function findGpu(): Promise<GpuFinding> {
  const { openAdapter } = await import('../engine/internal.ts');
  try {
    const { adapter, description, software } = await openAdapter();
    return {
      available: true,
      description,
      software,
      maxBindingBytes: adapter.limits.maxStorageBufferBindingSize,
    };
  } catch (error) {
    if (error instanceof TexkilnError) return { available: false, reason: error.message };
    throw error;
  }
}

async function diagnose(installDriver: boolean): Promise<Diagnosis> {
  const { cachedDriver, installSoftwareDriver } = await import('../engine/internal.ts');
  let gpu = await findGpu();
  if (installDriver && gpu.available)
    process.stderr.write('There is an adapter already, so nothing was fetched.\n');
  if (installDriver && !gpu.available) {
    process.stderr.write("Fetching the distribution's software driver…\n");
    await installSoftwareDriver();
    gpu = await findGpu();
    if (!gpu.available) throw new TexkilnError('backend-unavailable', gpu.reason);
  }
  return {
    version: VERSION,
    node: process.versions.node,
    deno: process.versions.deno,
    platform: `${process.platform}-${process.arch}`,
    gpu,
    softwareDriver: cachedDriver()?.folder ?? null,
    auto: gpu.available && !gpu.software ? 'gpu' : 'cpu',
  };
}

function asText({ version, node, deno, platform, gpu, softwareDriver, auto }: Diagnosis): string {
  const rows = {
    texkiln: version,
    [deno ? 'deno' : 'node']: `${deno ?? node} on ${platform}`,
    adapter: gpu.available ? `${gpu.description}, ${gpu.software ? 'software' : 'hardware'}` : gpu.reason,
    ...(softwareDriver === null ? {} : { driver: softwareDriver }),
    auto:
      auto === 'gpu'
        ? 'gpu (a single command uses cpu for a job that would end before a GPU had opened)'
        : 'cpu, which needs no driver and is faster than a software adapter',
  };
  return Object.entries(rows)
    .map(([name, value]) => `${name.padEnd(9)}${value}\n`)
    .join('');
}

export function addDoctorCommand(program: Command): void {
  program
    .command('doctor')
    .description('Report the WebGPU adapter, and the backend that auto will use')
    .option(
      '--install-driver',
      'where there is no adapter, fetch a software driver into the cache folder (no root)',
    )
    .option('--json', 'print the report as JSON')
    .action(async (flags: { installDriver?: boolean; json?: boolean }) => {
      const diagnosis = await diagnose(flags.installDriver === true);
      if (flags.json) printJson(diagnosis);
      else process.stdout.write(asText(diagnosis));
    });
}
