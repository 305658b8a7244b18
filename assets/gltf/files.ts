// A model as files: one .glb, or a .gltf with its buffer and images beside it.

import { createHash } from 'node:crypto';
import type { GLTF } from '@gltf-transform/core';
import { TexkilnError } from '../../core/errors.ts';
import { bytesOf, GLB, isUrl, objectsIn, withCopied, type Model, type Span } from './model.ts';

export interface ModelFile {
  name: string;
  chunks: Uint8Array[];
}

/** The widest component that a view may hold, in the metadata extensions. */
const ALIGNMENT = 8;
const MAX_GLB_BYTES = 2 ** 32 - 1;
const MESHOPT = /^(EXT|KHR)_meshopt_compression$/;
const SIGNATURES = {
  png: /^.PNG/s,
  jpeg: /^\xFF\xD8/,
  webp: /^RIFF.{4}WEBP/s,
  avif: /^.{4}ftyp/s,
  ktx2: /^.KTX 20/s,
};

function unsupported(problem: string): TexkilnError {
  return new TexkilnError('unsupported-file', `${problem}; remove that extension first`);
}

/** Buffers are joined, and files are renamed. An extension that points into either would be left pointing at nothing. */
export function checkMovable({ json }: Model): void {
  for (const [object, path] of objectsIn(json, (_, keys) => keys.includes('extensions'))) {
    const extension = path.at(path.indexOf('extensions') + 1);
    if (extension === undefined || MESHOPT.test(extension)) continue;
    if (path[0] === 'buffers' || typeof object.buffer === 'number')
      throw unsupported(`${extension} depends on the layout of a buffer, which changes`);
    if (typeof object.uri === 'string' && !/^[a-z][a-z\d+.-]*:/i.test(object.uri))
      throw unsupported(`${extension} names the file ${object.uri}, which would be left behind`);
  }
}

function typeOf(bytes: Uint8Array): string | undefined {
  const head = Buffer.from(bytes.subarray(0, 12)).toString('latin1');
  return Object.entries(SIGNATURES).find(([, signature]) => signature.test(head))?.[0];
}

export function lengthOf(chunks: Uint8Array[]): number {
  return chunks.reduce((sum, { length }) => sum + length, 0);
}

/** Gives a view to each image that is to lie in the buffer. Returns the bytes of those views. */
function embedImages({ json, images }: Model, all: boolean): Map<Span, Uint8Array> {
  const contents = new Map<Span, Uint8Array>();
  for (const [index, image] of (json.images ?? []).entries()) {
    if (image.bufferView === undefined && (!all || isUrl(image.uri))) continue;
    const views = (json.bufferViews ??= []);
    if (image.bufferView === undefined || contents.has(views[image.bufferView]))
      image.bufferView = views.push({ buffer: 0, byteLength: 0 }) - 1;
    contents.set(views[image.bufferView], images[index]);
    image.mimeType ??= `image/${typeOf(images[index]) ?? 'unknown'}`;
    delete image.uri;
  }
  return contents;
}

/** Moves every view's bytes into buffer 0, and returns them. Buffers without bytes follow it. */
function joinBuffers({ json, buffers }: Model, contents: Map<Span, Uint8Array>): Uint8Array[] {
  const declared = json.buffers ?? [];
  const empty = declared.filter((_, index) => !buffers[index]);
  const newIndex = new Map(empty.map((buffer, index) => [buffer, 1 + index]));
  const spans = (json.bufferViews ?? []).flatMap((view): Span[] => {
    const compressed = Object.entries(view.extensions ?? {}).filter(([name]) => MESHOPT.test(name));
    return [view, ...compressed.map(([, span]) => span as Span)];
  });
  const chunks: Uint8Array[] = [];
  let byteLength = 0;
  for (const span of spans) {
    if (!contents.has(span) && newIndex.has(declared[span.buffer])) {
      span.buffer = newIndex.get(declared[span.buffer])!;
      continue;
    }
    const bytes = contents.get(span) ?? bytesOf(buffers, span);
    // Accessors are aligned from the buffer's start, so a view keeps its offset modulo the alignment.
    const padding = ((span.byteOffset ?? 0) - byteLength) & (ALIGNMENT - 1);
    chunks.push(new Uint8Array(padding), bytes);
    Object.assign(span, { buffer: 0, byteOffset: byteLength + padding, byteLength: bytes.length });
    byteLength += padding + bytes.length;
  }
  const { name, extras } = declared.find((_, index) => buffers[index]) ?? {};
  json.buffers = byteLength > 0 ? [{ name, extras, byteLength }, ...empty] : undefined;
  return chunks;
}

function glbChunk(type: string, data: Uint8Array[], filler: number): Uint8Array[] {
  const padding = new Uint8Array(-lengthOf(data) & 3).fill(filler);
  const header = Buffer.alloc(GLB.chunkHeaderBytes);
  header.writeUInt32LE(Math.min(lengthOf(data) + padding.length, MAX_GLB_BYTES));
  header.write(type, 4, 'latin1');
  return [header, ...data, padding];
}

function glbOf(json: GLTF.IGLTF, buffer: Uint8Array[]): Uint8Array[] {
  const chunks = glbChunk('JSON', [Buffer.from(JSON.stringify(json))], 0x20).concat(
    json.buffers ? glbChunk('BIN\0', buffer, 0) : [],
  );
  const length = GLB.headerBytes + lengthOf(chunks);
  if (length > MAX_GLB_BYTES)
    throw new TexkilnError(
      'over-limit',
      `${length} bytes are over the ${MAX_GLB_BYTES} of a .glb; write a .gltf`,
    );
  const header = Buffer.alloc(GLB.headerBytes);
  header.write(GLB.magic, 'latin1');
  header.writeUInt32LE(GLB.version, 4);
  header.writeUInt32LE(length, 8);
  return [header, ...chunks];
}

/**
 * The files of a model that is to be called `name`, that one last. The others are named by their content, so
 * writing them in this order never breaks an older model in the same folder.
 */
export function modelFiles(input: Model, name: string): ModelFile[] {
  const model = { ...input, json: withCopied(input.json, ['bufferViews', 'images']) };
  const { json, images } = model;
  const binary = /\.glb$/i.test(name);
  const buffer = joinBuffers(model, embedImages(model, binary));
  if (binary) return [{ name, chunks: glbOf(json, buffer) }];

  const files: ModelFile[] = [];
  const uriFor = (chunks: Uint8Array[], extension: string): string => {
    const hash = chunks.reduce((sum, chunk) => sum.update(chunk), createHash('sha256')).digest('hex');
    const file = { name: `${name.replace(/\.gltf$/i, '')}-${hash.slice(0, 12)}.${extension}`, chunks };
    if (!files.some((other) => other.name === file.name)) files.push(file);
    return encodeURIComponent(file.name);
  };
  if (json.buffers) json.buffers[0].uri = uriFor(buffer, 'bin');
  for (const [index, image] of (json.images ?? []).entries()) {
    if (image.bufferView === undefined && !isUrl(image.uri))
      image.uri = uriFor([images[index]], typeOf(images[index]) ?? 'bin');
  }
  return [...files, { name, chunks: [Buffer.from(`${JSON.stringify(json, undefined, 2)}\n`)] }];
}
