// A tool's WGSL shares a module with ours. It comes first and unchanged, and all our names take a prefix.

import { refuse } from '../../core/errors.ts';
import type { Hooks, Shader } from './compile.ts';
import { checkOptions } from './options.ts';

const PREFIX = 'texkiln_';
const DECLARATION = /^(?:@.*\) )?(?:fn|const|alias|struct|var(?:<[^>]*>)?) (\w+)/gm;

export function checkHooks(hooks: Hooks): void {
  if (typeof hooks.wgsl !== 'string') refuse('the hooks have no WGSL; give hooks: { wgsl }');
  checkOptions(hooks, { wgsl: undefined, bindGroupLayout: undefined, bindGroup: undefined });
  if (!hooks.bindGroup !== !hooks.bindGroupLayout)
    refuse('give both hooks.bindGroup and hooks.bindGroupLayout, or neither');
}

/** WGSL's block comments nest. */
function withoutComments(wgsl: string): string {
  let code = '';
  let depth = 0;
  let inLine = false;
  for (const token of wgsl.split(/(\/\/|\/\*|\*\/|[\r\n])/)) {
    if (inLine) inLine = token !== '\n' && token !== '\r';
    else if (token === '/*') depth++;
    else if (depth > 0) depth -= Number(token === '*/');
    else if (token === '//') inLine = true;
    else code += ` ${token}`;
  }
  return code;
}

export function defines(hooks: Hooks | undefined, name: 'load' | 'combine' | 'store' | 'finish'): boolean {
  return new RegExp(`\\bfn\\s+${name}\\s*\\(`).test(withoutComments(hooks?.wgsl ?? ''));
}

/** Our code calls the hook `x` as `tool_x`. */
export function withHooks(shader: Shader, hooks: Hooks | undefined): Shader {
  if (!hooks) return shader;
  const ours = new Set(Array.from(shader.code.matchAll(DECLARATION), ([, name]) => name));
  const code = shader.code.replaceAll(/\/\/.*|\w+/g, (word) =>
    ours.has(word) ? PREFIX + word : word.replace(/^tool_/, ''),
  );
  return { ...shader, code: `${hooks.wgsl}\n${code}`, entryPoint: `${PREFIX}main`, hooks };
}
