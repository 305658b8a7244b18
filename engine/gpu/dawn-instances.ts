// Dawn aborts the process if an instance is collected while anything of it is still pending, such as a shader that
// was compiling when its device closed. So instances last as long as the process, and engines share them.

const everOpened = new Set<GPU>();
const reusable = new Map<string, GPU>();

/** An instance knows the drivers that the Vulkan loader's variables named when it was first asked for an adapter. */
function keyOf(flags: string[]): string {
  return JSON.stringify([flags, Object.entries(process.env).filter(([name]) => name.startsWith('VK_'))]);
}

export function instanceFor(create: (flags: string[]) => GPU, flags: string[]): GPU {
  const key = keyOf(flags);
  const gpu = reusable.get(key) ?? create(flags);
  everOpened.add(gpu);
  reusable.set(key, gpu);
  return gpu;
}

/** For one that found no adapter, or lost a device: its successor looks for drivers again. */
export function retireInstance(gpu: GPU): void {
  for (const [key, known] of reusable) if (known === gpu) reusable.delete(key);
}
