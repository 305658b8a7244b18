// Dawn aborts the process if an instance is collected while anything of it is still pending, such as a shader that
// was compiling when its device closed. So one that gave an adapter lasts as long as the process, and engines share it.

const kept = new Set<GPU>();
const reusable = new Map<string, GPU>();

/** After it lost a device or its adapter: the next instance looks for drivers again. */
export function retireInstance(gpu: GPU): void {
  for (const [key, known] of reusable) if (known === gpu) reusable.delete(key);
}

/** What `open` finds on the instance for these flags, and for the drivers that the environment now names. */
export async function withInstance<Opened>(
  create: (flags: string[]) => GPU,
  flags: string[],
  open: (gpu: GPU) => Promise<Opened | undefined>,
): Promise<Opened | undefined> {
  const key = JSON.stringify([flags, Object.entries(process.env).filter(([name]) => name.startsWith('VK_'))]);
  const gpu = reusable.get(key) ?? create(flags);
  const opened = await open(gpu);
  if (opened) {
    kept.add(gpu);
    reusable.set(key, gpu);
  } else {
    retireInstance(gpu);
  }
  return opened;
}
