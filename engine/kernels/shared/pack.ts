// Writes a kernel's parameters. The WGSL struct is their one declaration: from it the build makes the layout and
// the type in structs.generated.ts, and a view for AssemblyScript. scripts/wgsl-structs.ts has the rules.

interface WgslType {
  /** As WGSL spells it. */
  name: string;
  size: number;
  align: number;
}

export interface ScalarLayout extends WgslType {
  kind: 'u32' | 'i32' | 'f32';
  /** Of an enumeration. */
  codes?: Record<string, number>;
}

/** A vector, an array, or the columns of a matrix. */
export interface ListLayout extends WgslType {
  kind: 'list';
  element: Layout;
  stride: number;
  /** A runtime-sized array has none, and its `size` is that of one element. */
  length?: number;
}

export interface StructLayout<Value = unknown> extends WgslType {
  kind: 'struct';
  fields: { name: string; offset: number; layout: Layout }[];
  /** Never set: it carries the type that `pack` asks for. */
  value?: Value;
}

export type Layout = ScalarLayout | ListLayout | StructLayout;

type Fields = Record<string, unknown>;

function numberOf({ codes }: ScalarLayout, value: unknown): number {
  return codes ? codes[value as string] : Number(value);
}

function write(view: DataView, at: number, layout: Layout, value: unknown): void {
  if (layout.kind === 'struct') {
    for (const field of layout.fields)
      write(view, at + field.offset, field.layout, (value as Fields)[field.name]);
  } else if (layout.kind !== 'list') {
    view[layout.kind === 'f32' ? 'setFloat32' : 'setUint32'](at, numberOf(layout, value), true);
  } else if (ArrayBuffer.isView(value)) {
    new Uint8Array(view.buffer).set(new Uint8Array(value.buffer, value.byteOffset, value.byteLength), at);
  } else {
    const items = value as unknown[];
    if (items.length > (layout.length ?? Infinity))
      throw new RangeError(`${items.length} elements do not fit in ${layout.name}`);
    items.forEach((item, index) => write(view, at + index * layout.stride, layout.element, item));
  }
}

function sizeOf({ fields, size }: StructLayout, value: unknown): number {
  const { name, offset, layout } = fields[fields.length - 1];
  if (layout.kind !== 'list' || layout.length) return size;
  const items = (value as Fields)[name] as unknown[] | ArrayBufferView;
  const bytes = ArrayBuffer.isView(items) ? items.byteLength : items.length * layout.stride;
  return Math.max(size, offset + bytes);
}

/** A vector or an array that is given fewer elements than it has ends in zeros. */
export function pack<Value>(struct: StructLayout<Value>, value: NoInfer<Value>): Uint32Array {
  const buffer = new ArrayBuffer(sizeOf(struct, value));
  write(new DataView(buffer), 0, struct, value);
  return new Uint32Array(buffer);
}

function expression(layout: Layout, value: unknown): string {
  if (value === undefined) return `${layout.name}()`;
  if (layout.kind !== 'struct' && layout.kind !== 'list') return String(numberOf(layout, value));
  const parts =
    layout.kind === 'struct'
      ? layout.fields.map((field) => expression(field.layout, (value as Fields)[field.name]))
      : Array.from({ length: layout.length! }, (_, at) => expression(layout.element, (value as Fields)[at]));
  return `${layout.name}(${parts.join(', ')})`;
}

/** The same value as a WGSL expression, for a shader that is compiled for it alone. */
export function wgslValue<Value>(struct: StructLayout<Value>, value: NoInfer<Value>): string {
  return expression(struct, value);
}
