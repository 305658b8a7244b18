// A glTF file as its own JSON and bytes. A library's document would drop the extensions that it does not know.

import type { GLTF } from '@gltf-transform/core';
import { TexkilnError } from '../../core/errors.ts';

export const GLB = {
  mediaType: 'model/gltf-binary',
  magic: 'glTF',
  version: 2,
  headerBytes: 12,
  chunkHeaderBytes: 8,
};

/** glTF itself nests 8 deep. Much more would overflow the stack of whatever copies the JSON. */
const MAX_DEPTH = 200;

export interface Model {
  json: GLTF.IGLTF;
  /** By index. A buffer that only reserves room for decompressed meshes has no bytes. */
  buffers: (Uint8Array | undefined)[];
  /** Each image's file, by index. That of a URL is empty. */
  images: Uint8Array[];
}

/** A range of a buffer: a buffer view, or the compressed form of one. */
export interface Span {
  buffer: number;
  byteOffset?: number;
  byteLength: number;
}

export type JsonObject = Record<string, unknown>;

export function isUrl(uri = ''): boolean {
  return /^[a-z]+:\/\//i.test(uri);
}

export function broken(problem: string, cause?: unknown): TexkilnError {
  return new TexkilnError('broken-file', `${problem}; export the model again`, { cause });
}

/** Every object that passes `test`, with the keys that lead to it. `extras` mean nothing to a loader. */
export function objectsIn(
  json: GLTF.IGLTF,
  test: (object: JsonObject, path: string[]) => boolean,
): [JsonObject, string[]][] {
  const found: [JsonObject, string[]][] = [];
  const path: string[] = [];
  function visit(value: JsonObject, inExtras: boolean): void {
    if (path.length > MAX_DEPTH) throw broken(`the model's JSON nests more than ${MAX_DEPTH} deep`);
    if (!inExtras && !Array.isArray(value) && test(value, path)) found.push([value, [...path]]);
    for (const key of Object.keys(value)) {
      if (typeof value[key] !== 'object' || value[key] === null) continue;
      path.push(key);
      visit(value[key] as JsonObject, inExtras || key === 'extras');
      path.pop();
    }
  }
  visit(json as unknown as JsonObject, false);
  return found;
}

/** JSON in which these lists may be changed. The rest is shared, since a scene's nodes and accessors can be megabytes. */
export function withCopied(json: GLTF.IGLTF, lists: (keyof GLTF.IGLTF)[]): GLTF.IGLTF {
  const copies = lists.filter((name) => name in json).map((name) => [name, structuredClone(json[name])]);
  return { ...json, ...Object.fromEntries(copies) } as GLTF.IGLTF;
}

export function itemAt<Item>(list: Item[] | undefined, index: number, kind: string): NonNullable<Item> {
  const item = list?.[index];
  if (item === undefined || item === null)
    throw broken(`${kind} ${index} is referred to, but does not exist`);
  return item;
}

export function bytesOf(buffers: Model['buffers'], { buffer, byteOffset = 0, byteLength }: Span): Uint8Array {
  const bytes = itemAt(buffers, buffer, 'the data of buffer');
  if (!(byteOffset >= 0 && byteLength >= 0 && byteOffset + byteLength <= bytes.length))
    throw broken(`buffer ${buffer} has ${bytes.length} bytes, and a view needs ${byteOffset + byteLength}`);
  return bytes.subarray(byteOffset, byteOffset + byteLength);
}

export function labelOf({ json }: Model, image: number): string {
  const { name } = json.images![image];
  return name ? `image ${image} (${name})` : `image ${image}`;
}

/** The items, in lists by their key. */
export function groupedBy<Item, Key>(items: Item[], keyOf: (item: Item) => Key): Map<Key, Item[]> {
  const groups = new Map<Key, Item[]>();
  for (const item of items) {
    const key = keyOf(item);
    if (groups.has(key)) groups.get(key)!.push(item);
    else groups.set(key, [item]);
  }
  return groups;
}
