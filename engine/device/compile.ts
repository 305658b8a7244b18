import { TexkilnError } from '../../core/errors.ts';
import { shaderCode } from '../kernels/shaders.ts';
import type { Kernel } from '../kernels/shared/pass.ts';

/** The tool's own WGSL, and the resources that it declares in `@group(1)`. */
export interface Hooks {
  wgsl: string;
  bindGroupLayout?: GPUBindGroupLayout;
  bindGroup?: GPUBindGroup;
}

export interface Shader {
  name: string;
  code: string;
  entryPoint?: string;
  /** `code` starts with their WGSL, so the compiler's line numbers are theirs. */
  hooks?: Hooks;
}

export interface Compiled {
  pipeline: GPUComputePipeline;
  layouts: GPUBindGroupLayout[];
}

/** By the tool's layout where there is one, and otherwise by device. */
const compiled = new WeakMap<object, Map<string, Promise<Compiled>>>();

export function shaderOf(kernel: Kernel): Shader {
  return { name: kernel.name, code: shaderCode(kernel) };
}

function hookError(hooks: Hooks, { lineNum, linePos, message }: GPUCompilationMessage): TexkilnError {
  const lines = hooks.wgsl.split(/\r\n?|\n/);
  if (lineNum < 1 || lineNum > lines.length) {
    return new TexkilnError(
      'bad-option',
      `the hooks do not fit the kernel (${message}); check that their braces close and that each has its documented signature`,
    );
  }
  return new TexkilnError(
    'bad-option',
    `the hooks do not compile, at line ${lineNum}, column ${linePos}: ${message}\n${lines[lineNum - 1]}`,
    { data: { line: lineNum, column: linePos } },
  );
}

async function build(
  device: GPUDevice,
  { name, code, entryPoint, hooks }: Shader,
  groups: GPUBindGroupLayoutEntry[][],
): Promise<Compiled> {
  const label = `texkiln ${name}`;
  // The failure is thrown here, so the caller's own error handlers need not see it too.
  device.pushErrorScope('validation');
  const module = device.createShaderModule({ label, code });
  const invalid = await device.popErrorScope();
  if (invalid) {
    const first = (await module.getCompilationInfo()).messages.find(({ type }) => type === 'error');
    throw hooks && first ? hookError(hooks, first) : new TexkilnError('internal', invalid.message);
  }
  const layouts = groups.map((entries) => device.createBindGroupLayout({ label, entries }));
  const bindGroupLayouts = hooks?.bindGroupLayout ? [...layouts, hooks.bindGroupLayout] : layouts;
  const layout = device.createPipelineLayout({ label, bindGroupLayouts });
  try {
    return {
      pipeline: await device.createComputePipelineAsync({ label, layout, compute: { module, entryPoint } }),
      layouts,
    };
  } catch (cause) {
    const { message } = cause as Error;
    if (!hooks) throw new TexkilnError('internal', message, { cause });
    const remedy = 'declare their resources in @group(1), as hooks.bindGroupLayout has them';
    throw new TexkilnError('bad-option', `the hooks make no pipeline; ${remedy}: ${message}`, { cause });
  }
}

/** Each shader is compiled once for a device. */
export function compile(
  device: GPUDevice,
  shader: Shader,
  groups: GPUBindGroupLayoutEntry[][],
): Promise<Compiled> {
  const owner = shader.hooks?.bindGroupLayout ?? device;
  const known = compiled.get(owner) ?? new Map<string, Promise<Compiled>>();
  compiled.set(owner, known);
  const key = JSON.stringify(groups) + shader.code;
  if (!known.has(key)) known.set(key, build(device, shader, groups));
  return known.get(key)!;
}
