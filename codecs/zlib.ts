// Node's zlib, for code that may run on a worker thread.

import * as zlib from 'node:zlib';
import { guarded } from '../core/stop-guard.ts';

export function inflateSync(data: Uint8Array, options?: zlib.ZlibOptions): Buffer {
  return guarded(() => zlib.inflateSync(data, options));
}

export function deflateSync(data: Uint8Array, options?: zlib.ZlibOptions): Buffer {
  return guarded(() => zlib.deflateSync(data, options));
}

export function createInflate(options?: zlib.ZlibOptions): zlib.Inflate {
  return guarded(() => zlib.createInflate(options));
}
