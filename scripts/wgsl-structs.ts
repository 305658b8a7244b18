// Finds what the shaders share with the host and with the WASM kernels, and writes it out for both:
//   a struct that a binding holds  `var<uniform> params: HalveParams`, and the structs inside it
//   a constant that states u32     `const PICK_ZERO: u32 = 4;`
//   an enumeration                 `alias Rounding = u32;` with `const NEAREST: Rounding = 0;`
// Fields are in camel case there, and the host names a member of an enumeration in kebab case.

import type { Layout, ListLayout, StructLayout } from '../engine/kernels/shared/pack.ts';

export interface Shared {
  structs: StructLayout[];
  constants: { name: string; type: string; value: number }[];
}

export function camelCase(name: string): string {
  return name.replaceAll(/[-_](.)/g, (_, letter: string) => letter.toUpperCase());
}

function roundUp(value: number, multiple: number): number {
  return Math.ceil(value / multiple) * multiple;
}

function listOf(name: string, element: Layout, length?: number, align = element.align): ListLayout {
  const stride = roundUp(element.size, element.align);
  return { kind: 'list', name, size: stride * (length ?? 1), align, element, stride, length };
}

/** Shaders are joined and compiled only at run time, so this finds a name that is a field of no struct at all. */
function checkUses(code: string, structs: StructLayout[]): void {
  const known = new Set(structs.flatMap(({ fields }) => fields.map(({ name }) => name)));
  for (const [use] of code.matchAll(/\bparams(?:\.\w+|\[[^[\]]*\])+/g)) {
    for (const [, name] of use.replaceAll(/\[.*?\]/g, '').matchAll(/\.(?![xyzwrgba]{1,4}\b)(\w+)/g))
      if (!known.has(camelCase(name))) throw new Error(`WGSL reads ${use}, but no struct declares ${name}`);
  }
}

/** Offsets follow the "Memory Layout" section of the WGSL specification. */
export function readShared(files: string[]): Shared {
  const code = files.join('\n').replaceAll(/\/\/.*/g, '');
  const structs = new Map<string, StructLayout>();

  function declared(name: string, pattern: string): string {
    const found = [...code.matchAll(new RegExp(pattern, 'gm'))];
    if (found.length === 1) return found[0][1];
    throw new Error(
      `${name} is shared with the host, so WGSL must declare it once, not ${found.length} times`,
    );
  }

  const enumerations = Array.from(code.matchAll(/^alias (\w+) = u32;/gm), ([, name]) => name);
  const constants = Array.from(code.matchAll(/^const (\w+): (\w+) =/gm), ([, name, type]) => ({ name, type }))
    .filter(({ type }) => type === 'u32' || enumerations.includes(type))
    .map(({ name, type }) => {
      const value = Number(declared(name, `^const ${name}: \\w+ = (.*?)u?;`));
      if (!Number.isInteger(value))
        throw new Error(`${name} is shared with the host; give it a literal value`);
      return { name, type, value };
    });

  function structOf(name: string): StructLayout {
    const body = declared(name, `^struct ${name} \\{([^}]*)\\}`);
    let [end, align] = [0, 4];
    // A comma inside angle brackets does not end a field.
    const fields = Array.from(body.matchAll(/([^:]*?)(\w+): ((?:<.*>|[^,\s])+)/g), (field) => {
      const [, attributes, fieldName, type] = field;
      const layout = layoutOf(type);
      const own = (key: 'align' | 'size'): number =>
        Number(new RegExp(`@${key}\\((.*?)\\)`).exec(attributes)?.[1] ?? layout[key]);
      const offset = roundUp(end, own('align'));
      [end, align] = [offset + own('size'), Math.max(align, own('align'))];
      if (Number.isNaN(end)) throw new Error(`${name}.${fieldName} needs literals in @align and @size`);
      return { name: camelCase(fieldName), offset, layout };
    });
    structs.set(name, { kind: 'struct', name, size: roundUp(end, align), align, fields });
    return structs.get(name)!;
  }

  function layoutOf(name: string): Layout {
    if (name === 'u32' || name === 'i32' || name === 'f32') return { kind: name, name, size: 4, align: 4 };
    if (enumerations.includes(name)) {
      const members = constants.filter(({ type }) => type === name);
      const codes = members.map(
        ({ name, value }) => [name.toLowerCase().replaceAll('_', '-'), value] as const,
      );
      return { kind: 'u32', name, size: 4, align: 4, codes: Object.fromEntries(codes) };
    }
    const [, width, letter, part] = /^vec([234])(?:([uif])|<(\w+)>)$/.exec(name) ?? [];
    if (width) return listOf(name, layoutOf(part ?? `${letter}32`), Number(width), width === '2' ? 8 : 16);
    const [, columns, rows] = /^mat([234])x([234])f$/.exec(name) ?? [];
    if (columns) return listOf(name, layoutOf(`vec${rows}f`), Number(columns));
    const [, element, length] = /^array<(.+?)(?:, (\d+))?>$/.exec(name) ?? [];
    if (element) return listOf(name, layoutOf(element), length ? Number(length) : undefined);
    return structs.get(name) ?? structOf(name);
  }

  for (const [, name] of code.matchAll(/var<(?:uniform|storage)> \w+: ([A-Z]\w*);/g)) layoutOf(name);
  checkUses(code, [...structs.values()]);
  return { structs: [...structs.values()], constants };
}

const TYPED_ARRAYS: Record<string, string> = { u32: 'Uint32Array', i32: 'Int32Array', f32: 'Float32Array' };

/** A runtime-sized array of numbers, or of vectors without padding, may also be given as a typed array. */
function hostType(layout: Layout): string {
  if (layout.kind === 'struct') return layout.name;
  if (layout.kind !== 'list') {
    if (layout.codes) return `'${Object.keys(layout.codes).join("' | '")}'`;
    return layout.kind === 'u32' ? 'number | boolean' : 'number';
  }
  const { element, stride, length } = layout;
  const typed = TYPED_ARRAYS[(element.kind === 'list' ? element.element : element).name];
  return `readonly (${hostType(element)})[]${typed && !length && stride === element.size ? ` | ${typed}` : ''}`;
}

/** For each struct, an interface and a layout of the same name. */
export function typeScriptOf({ structs, constants }: Shared): string[] {
  return [
    "import type { StructLayout } from './shared/pack.ts';",
    ...constants.map(({ name, value }) => `export const ${name}: number = ${value};`),
    ...structs.flatMap((struct) => [
      `export interface ${struct.name} {`,
      ...struct.fields.map(({ name, layout }) => `  ${name}: ${hostType(layout)};`),
      '}',
      `export const ${struct.name}: StructLayout<${struct.name}> = ${JSON.stringify(struct)};`,
    ]),
  ];
}

/** For each struct, a class whose getters read it in place, with `[]` and `.x` as in WGSL. */
export function assemblyScriptOf({ structs, constants }: Shared): string[] {
  const classes = new Map<string, string[]>();

  function member(head: string, layout: Layout, offset: number | string): string {
    const [type, at] = [typeOf(layout), `changetype<usize>(this) + ${offset}`];
    return `  @inline ${head}: ${type} { return ${type === layout.kind ? 'load' : 'changetype'}<${type}>(${at}); }`;
  }

  function listMembers({ name, element, stride, length }: ListLayout): string[] {
    const axes = name.startsWith('vec') ? ['x', 'y', 'z', 'w'].slice(0, length) : [];
    return [
      `  [key: number]: ${typeOf(element)};`,
      member("@operator('[]') at(index: u32)", element, `index * ${stride}`),
      ...axes.map((axis, index) => member(`get ${axis}()`, element, index * stride)),
    ];
  }

  function typeOf(layout: Layout): string {
    if (layout.kind !== 'struct' && layout.kind !== 'list') return layout.kind;
    const name = layout.name.replaceAll(/\W+/g, '_');
    const members =
      layout.kind === 'list'
        ? listMembers(layout)
        : layout.fields.map((field) => member(`get ${field.name}()`, field.layout, field.offset));
    classes.set(name, members);
    return name;
  }

  structs.forEach(typeOf);
  return [
    ...constants.map(({ name, value }) => `export const ${name}: u32 = ${value};`),
    ...[...classes].flatMap(([name, members]) => [`@unmanaged export class ${name} {`, ...members, '}']),
  ];
}
