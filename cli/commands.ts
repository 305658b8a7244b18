import type { StrictCommand } from './strict-command.ts';

type AddCommand = (program: StrictCommand) => void;

/** The commands that are not operations. */
const COMMANDS: Record<string, () => Promise<AddCommand>> = {
  verify: async () => (await import('./verify/command.ts')).addVerifyCommand,
  compare: async () => (await import('./compare/command.ts')).addCompareCommand,
  extract: async () => (await import('./extract.ts')).addExtractCommand,
  build: async () => (await import('./build/command.ts')).addBuildCommand,
  init: async () => (await import('./init.ts')).addInitCommand,
  gltf: async () => (await import('./gltf.ts')).addGltfCommand,
  info: async () => (await import('./info.ts')).addInfoCommand,
  formats: async () => (await import('./formats.ts')).addFormatsCommand,
  doctor: async () => (await import('./doctor.ts')).addDoctorCommand,
  serve: async () => (await import('./serve.ts')).addServeCommand,
  worker: async () => (await import('./worker.ts')).addWorkerCommand,
};

/** Adds the command that was asked for, or else all of them: setting up the others takes longer than a small job. */
export async function addCommands(program: StrictCommand, asked: string): Promise<void> {
  if (Object.hasOwn(COMMANDS, asked)) return (await COMMANDS[asked]())(program);
  const [{ OPERATION_NAMES }, { addOperationCommand }] = await Promise.all([
    import('../core/job.ts'),
    import('./operation.ts'),
  ]);
  const operation = OPERATION_NAMES.find((op) => op === asked);
  if (operation) return addOperationCommand(program, operation);
  for (const op of OPERATION_NAMES) addOperationCommand(program, op);
  for (const load of Object.values(COMMANDS)) (await load())(program);
}
