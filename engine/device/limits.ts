/** Six levels a dispatch take 256 invocations, and a storage texture each. */
const WANTED = {
  maxStorageTexturesPerShaderStage: 6,
  maxComputeInvocationsPerWorkgroup: 256,
  maxComputeWorkgroupSizeX: 256,
};

/** The `requiredLimits` that save dispatches, as far as the adapter has them. Everything works without. */
export function preferredLimits({ limits }: GPUAdapter): Record<string, number> {
  const names = Object.keys(WANTED) as (keyof typeof WANTED)[];
  return Object.fromEntries(names.map((name) => [name, Math.min(WANTED[name], limits[name])]));
}
