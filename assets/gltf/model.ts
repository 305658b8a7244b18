// A glTF file as its own JSON and bytes. The library's Document would drop the extensions that it does not know.

import { isUtf8 } from 'node:buffer';
import { existsSync } from 'node:fs';
import { readFile } from 'node:fs/promises';
import { resolve } from 'node:path';
import { unescape } from 'node:querystring';
import { GLB_BUFFER, NodeIO, type GLTF } from '@gltf-transform/core';
import { TexkilnError } from '../../core/errors.ts';

export const GLB = { magic: 'glTF', version: 2, headerBytes: 12, chunkHeaderBytes: 8 };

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

function broken(problem: string, cause?: unknown): TexkilnError {
  return new TexkilnError('broken-file', `${problem}; export the model again`, { cause });
}

/** Every object under `value`, with the keys that lead to it. `extras` mean nothing to a loader. */
export function* objectsIn(value: unknown, path: string[] = []): Generator<[JsonObject, string[]]> {
  if (typeof value !== 'object' || value === null) return;
  if (!Array.isArray(value)) yield [value as JsonObject, path];
  for (const [key, child] of Object.entries(value)) {
    if (key !== 'extras') yield* objectsIn(child, [...path, key]);
  }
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

function isGlb(file: Buffer): boolean {
  return file.length >= GLB.headerBytes && file.toString('latin1', 0, 4) === GLB.magic;
}

function jsonIn(file: Buffer): Buffer {
  const start = GLB.headerBytes + GLB.chunkHeaderBytes;
  return isGlb(file) ? file.subarray(start, start + file.readUInt32LE(GLB.headerBytes)) : file;
}

/** The library reads a GLB's JSON and binary chunks, and would pass over any other. */
function checkChunks(file: Buffer): void {
  if (!isGlb(file)) return;
  const version = file.readUInt32LE(4);
  if (version !== GLB.version)
    throw new TexkilnError('unsupported-file', `the file is GLB version ${version}; convert it to glTF 2.0`);
  const length = file.readUInt32LE(8);
  if (length > file.length) throw broken(`the file ends after ${file.length} of its ${length} bytes`);
  for (let at = GLB.headerBytes; at + GLB.chunkHeaderBytes <= length;) {
    const type = file.toString('latin1', at + 4, at + 8);
    if (type !== 'JSON' && type !== 'BIN\0') {
      const message = `the file has a chunk of type ${JSON.stringify(type)}, which would be lost; remove it first`;
      throw new TexkilnError('unsupported-file', message);
    }
    at += GLB.chunkHeaderBytes + file.readUInt32LE(at);
  }
}

function checkVersion(asset: { version?: unknown } | undefined): void {
  const version = asset?.version;
  if (typeof version === 'string' && version.startsWith('2.')) return;
  throw new TexkilnError(
    'unsupported-file',
    `asset.version is ${String(version)}, not 2.0; give a glTF 2.0 model`,
  );
}

function assetIn(file: Buffer): GLTF.IAsset | undefined {
  try {
    return (JSON.parse(new TextDecoder().decode(file)) as GLTF.IGLTF).asset;
  } catch {
    return undefined;
  }
}

/** Reads local files only. Exporters often write a file's name as its URI, without escaping it. */
class LocalFiles extends NodeIO {
  protected override resolve(folder: string, uri: string): string {
    if (isUrl(uri)) return uri;
    const paths = [unescape(uri), uri, unescape(uri.replace(/[?#].*/s, ''))].map((name) =>
      resolve(folder, name),
    );
    return paths.find((path) => existsSync(path)) ?? paths[0];
  }

  protected override readURI(uri: string, type: 'view'): Promise<Uint8Array<ArrayBuffer>>;
  protected override readURI(uri: string, type: 'text'): Promise<string>;
  protected override async readURI(uri: string): Promise<Uint8Array | string> {
    return isUrl(uri) ? new Uint8Array() : readFile(uri);
  }
}

/** Reads a .glb or .gltf file, and the local files that it names. Nothing is fetched. */
export async function readModel(path: string): Promise<Model> {
  const file = await readFile(path);
  checkChunks(file);
  const { json, resources } = await new LocalFiles()
    .readAsJSON(path)
    .catch((cause: NodeJS.ErrnoException) => {
      // The library trips over glTF 1.0, whose lists are objects.
      const asset = assetIn(file);
      if (asset) checkVersion(asset);
      if (cause.path) {
        const message = `the model names ${cause.path}, which cannot be read (${cause.code}); put that file there`;
        throw new TexkilnError('broken-file', message, { cause });
      }
      // A JSON parser quotes the file, which may be binary.
      throw broken(`the file is not glTF (${cause.message.replaceAll(/[\p{C}\uFFFD]/gu, '?')})`, cause);
    });
  checkVersion(json.asset);
  if (!isUtf8(jsonIn(file))) throw broken("the model's JSON is not UTF-8, so its names would change");
  if (json.buffers?.some(({ uri }) => isUrl(uri))) {
    const message =
      'the model names a URL for a buffer, and none is fetched; save that file beside the model';
    throw new TexkilnError('unsupported-file', message);
  }

  const buffers = (json.buffers ?? []).map(
    ({ uri }, index): Uint8Array | undefined => resources[uri ?? (index === 0 ? GLB_BUFFER : '')],
  );
  const images = (json.images ?? []).map(({ uri, bufferView }) =>
    bufferView === undefined
      ? resources[uri!]
      : bytesOf(buffers, itemAt(json.bufferViews, bufferView, 'buffer view')),
  );
  return { json, buffers, images };
}
