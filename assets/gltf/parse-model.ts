// The bytes of a .glb or .gltf file as a model. It opens no file and fetches no URL.

import { isUtf8 } from 'node:buffer';
import type { GLTF } from '@gltf-transform/core';
import * as z from 'zod';
import { TexkilnError } from '../../core/errors.ts';
import { broken, bytesOf, GLB, isUrl, itemAt, objectsIn, type Model } from './model.ts';

export interface ParsedModel extends Model {
  /** Of the model's file, and of those that it names. */
  fileBytes: number;
}

export interface ParseOptions {
  /** Gives the file that a relative URI names. Without it, a model that names one is refused. */
  readResource?: (uri: string) => Promise<Uint8Array>;
  /** The JSON is parsed and searched on the event loop, so a server bounds it. */
  maxJsonBytes?: number;
}

const index = z.number();
const extensions = z.record(z.string(), z.object({})).optional();
const variants = z.object({ mappings: z.array(z.object({ material: index })).optional() });
const primitive = z.object({
  attributes: z.object({}),
  extensions: z.object({ KHR_materials_variants: variants.optional() }).optional(),
});

function listOf(fields: z.ZodRawShape): z.ZodType {
  return z.array(z.object(fields).partial()).optional();
}

/** The types of the parts of a model that are read. The rest is only copied. */
const SHAPE = z.object({
  extensionsUsed: z.array(z.string()).optional(),
  extensionsRequired: z.array(z.string()).optional(),
  buffers: listOf({ uri: z.string() }),
  bufferViews: listOf({ buffer: index, byteOffset: index, byteLength: index, extensions }),
  accessors: listOf({ bufferView: index }),
  images: listOf({ uri: z.string(), bufferView: index }),
  samplers: listOf({}),
  textures: listOf({ source: index, sampler: index, extensions }),
  materials: listOf({}),
  meshes: z.array(z.object({ primitives: z.array(primitive) })).optional(),
});

function unsupported(message: string): TexkilnError {
  return new TexkilnError('unsupported-file', message);
}

/** A GLB's JSON and binary chunks. Any other file is taken as JSON. */
function chunksOf(file: Buffer): { text: Buffer; binary?: Buffer } {
  if (file.length < GLB.headerBytes || file.toString('latin1', 0, 4) !== GLB.magic) return { text: file };
  const version = file.readUInt32LE(4);
  if (version !== GLB.version)
    throw unsupported(`the file is GLB version ${version}; convert it to glTF 2.0`);
  const length = file.readUInt32LE(8);
  if (length > file.length) throw broken(`the file ends after ${file.length} of its ${length} bytes`);
  const chunks: Buffer[] = [];
  for (let at = GLB.headerBytes; at + GLB.chunkHeaderBytes <= length;) {
    const type = file.toString('latin1', at + 4, at + 8);
    if (type !== ['JSON', 'BIN\0'][chunks.length])
      throw unsupported(
        `chunk ${chunks.length} of the file has the type ${JSON.stringify(type)}, and would be lost; remove it first`,
      );
    const start = at + GLB.chunkHeaderBytes;
    at = start + file.readUInt32LE(at);
    if (at > file.length) throw broken(`the file ends after ${file.length} bytes, and a chunk needs ${at}`);
    chunks.push(file.subarray(start, at));
  }
  if (chunks.length === 0) throw broken('the file has no JSON chunk');
  return { text: chunks[0], binary: chunks[1] };
}

/** Some exporters write null for a property that is absent. In an extension it may mean something. */
function dropNulls(json: GLTF.IGLTF): void {
  for (const [object] of objectsIn(json, (_, path) => !path.includes('extensions'))) {
    for (const key of Object.keys(object)) if (object[key] === null) delete object[key];
  }
}

function jsonOf(text: Buffer): GLTF.IGLTF {
  let json: GLTF.IGLTF | null;
  try {
    json = JSON.parse(new TextDecoder().decode(text)) as GLTF.IGLTF | null;
  } catch (cause) {
    // A JSON parser quotes the file, which may be binary.
    const reason = (cause as Error).message.replaceAll(/[\p{C}\uFFFD]/gu, '?');
    throw broken(`the file is not glTF (${reason})`, cause);
  }
  const version: unknown = json?.asset?.version;
  if (typeof version !== 'string' || !version.startsWith('2.')) {
    const found = typeof version === 'string' ? version : JSON.stringify(version);
    throw unsupported(`asset.version is ${found}, not 2.0; give a glTF 2.0 model`);
  }
  if (!isUtf8(text)) throw broken("the model's JSON is not UTF-8, so its names would change");
  if (SHAPE.safeParse(json).success) return json!;
  dropNulls(json!);
  const [issue] = SHAPE.safeParse(json).error?.issues ?? [];
  if (issue) throw broken(`${issue.path.join('.')} is not as glTF defines it (${issue.message})`);
  return json!;
}

function refuseResource(uri: string): never {
  throw unsupported(
    `the model names the file ${JSON.stringify(uri)}, which was not given; export it as a .glb that holds all its files`,
  );
}

export async function parseModel(
  file: Uint8Array,
  { readResource = refuseResource, maxJsonBytes = Infinity }: ParseOptions = {},
): Promise<ParsedModel> {
  const { text, binary } = chunksOf(Buffer.from(file.buffer, file.byteOffset, file.length));
  if (text.length > maxJsonBytes)
    throw new TexkilnError(
      'over-limit',
      `the model's JSON has ${text.length} bytes, over the limit of ${maxJsonBytes}; send a .glb without data URIs, or convert it with the texkiln command`,
    );
  const json = jsonOf(text);
  if (json.buffers?.some(({ uri }) => isUrl(uri)))
    throw unsupported(
      'the model names a URL for a buffer, and none is fetched; save that file beside the model',
    );

  const resources = new Map<string, Uint8Array>();
  async function bytesAt(uri: string): Promise<Uint8Array> {
    if (isUrl(uri)) return new Uint8Array();
    const [head] = /^data:[^,]*,/i.exec(uri) ?? [];
    if (head) return Buffer.from(uri.slice(head.length), /;base64,$/i.test(head) ? 'base64' : 'utf8');
    if (!resources.has(uri)) resources.set(uri, await readResource(uri));
    return resources.get(uri)!;
  }

  const buffers: Model['buffers'] = [];
  for (const { uri } of json.buffers ?? [])
    buffers.push(uri ? await bytesAt(uri) : buffers.length === 0 ? binary : undefined);
  const images: Model['images'] = [];
  for (const { uri, bufferView } of json.images ?? []) {
    if (bufferView !== undefined)
      images.push(bytesOf(buffers, itemAt(json.bufferViews, bufferView, 'buffer view')));
    else if (uri) images.push(await bytesAt(uri));
    else throw broken(`image ${images.length} has no URI and no buffer view`);
  }
  const fileBytes = [...resources.values()].reduce((sum, { length }) => sum + length, file.length);
  return { json, buffers, images, fileBytes };
}

/** The URIs that `parseModel` gives to `readResource`, in that order. */
export function resourceUris(file: Buffer): string[] {
  const { buffers = [], images = [] } = jsonOf(chunksOf(file).text);
  const named = [...buffers, ...images.filter(({ bufferView }) => bufferView === undefined)];
  return [...new Set(named.flatMap(({ uri }) => (uri && !isUrl(uri) && !/^data:/i.test(uri) ? uri : [])))];
}
