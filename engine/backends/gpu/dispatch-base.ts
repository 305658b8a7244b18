// Runs some of a dispatch's workgroups, as Vulkan's vkCmdDispatchBase does. WebGPU has no such call, so a shader's entry
// point adds the base itself. Each workgroup sees the ids that it has in the whole dispatch, so no result changes.

import type { Stage } from '../../kernels/shared/pass.ts';

type Workgroups = Stage['workgroups'];

const BASE_BINDING = 6;

/** The first workgroup, then the size of the whole dispatch. It is all zeros except while a part is submitted. */
export const NO_BASE = new Uint32Array(4);

const ENTRY_POINT = /@workgroup_size\(([^)]+)\)\s*fn main\(([^{]*)\)\s*\{/;
const BUILTIN = /@builtin\((workgroup_id|global_invocation_id|num_workgroups)\) (\w+)/g;

function valueOf(builtin: string, workgroupSize: string): string {
  if (builtin === 'num_workgroups') return `max(${builtin}, vec3(dispatch_base.zw, 1u))`;
  if (builtin === 'workgroup_id') return `${builtin} + vec3(dispatch_base.xy, 0u)`;
  const [x, y = '1'] = workgroupSize.split(',');
  return `${builtin} + vec3(dispatch_base.xy * vec2(u32(${x}), u32(${y})), 0u)`;
}

export function withDispatchBase(code: string): string {
  const [head, size, parameters] = ENTRY_POINT.exec(code)!;
  const values = [...parameters.matchAll(BUILTIN)].map(
    ([, builtin, name]) => `let ${name} = ${valueOf(builtin, size)};`,
  );
  const body = code.replace(head, [head.replaceAll(BUILTIN, '@builtin($1) $1'), ...values].join(' '));
  return `${body}\n@group(0) @binding(${BASE_BINDING}) var<uniform> dispatch_base: vec4u;`;
}

export interface DispatchPart {
  base: Uint32Array<ArrayBuffer>;
  workgroups: Workgroups;
}

/** Up to `most` workgroups, after the first `done` in row order: whole rows, or a run within one. */
export function partOf([across, down]: Workgroups, done: number, most: number): DispatchPart {
  const [x, y] = [done % across, Math.floor(done / across)];
  const rows = x === 0 ? Math.min(Math.floor(most / across), down - y) : 0;
  return {
    base: Uint32Array.of(x, y, across, down),
    workgroups: rows > 0 ? [across, rows] : [Math.min(most, across - x), 1],
  };
}
