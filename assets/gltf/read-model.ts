import { existsSync } from 'node:fs';
import { readFile } from 'node:fs/promises';
import { dirname, resolve } from 'node:path';
import { unescape } from 'node:querystring';
import { TexkilnError } from '../../core/errors.ts';
import { parseModel, type ParsedModel } from './parse-model.ts';

/** The file that a model's URI names. Exporters often write a file's name as its URI, without escaping it. */
export function resourcePath(model: string, uri: string): string {
  const paths = [unescape(uri), uri, unescape(uri.replace(/[?#].*/s, ''))].map((name) =>
    resolve(dirname(model), name),
  );
  return paths.find((path) => existsSync(path)) ?? paths[0];
}

/** Reads a .glb or .gltf file, and the local files that it names. */
export async function readModel(path: string): Promise<ParsedModel> {
  function readResource(uri: string): Promise<Uint8Array> {
    const file = resourcePath(path, uri);
    return readFile(file).catch((cause: NodeJS.ErrnoException) => {
      const message = `the model names ${file}, which cannot be read (${cause.code}); put that file there`;
      throw new TexkilnError('broken-file', message, { cause });
    });
  }
  return parseModel(await readFile(path), { readResource });
}
