import { TexkilnError } from '../core/errors.ts';

export type Chunks = Iterable<Uint8Array> | AsyncIterable<Uint8Array>;

/** Bytes by key. A key is a path of our own making, and a value appears whole or not at all. */
export interface Store {
  put(key: string, chunks: Chunks): Promise<void>;
  /** Stores nothing and returns false if the key is taken. Of all who race for a key, one wins. */
  create(key: string, bytes: Uint8Array<ArrayBuffer>): Promise<boolean>;
  has(key: string): Promise<boolean>;
  read(key: string): Promise<Chunks | undefined>;
  /** The names directly under a key that ends in a slash. */
  list(folder: string): Promise<string[]>;
  /** A key that ends in a slash takes everything under it along. */
  remove(key: string): Promise<void>;
}

/** A fault of the storage, and not of the job that met it. */
export class StoreError extends TexkilnError {}

/** The storage answers, but not with what it was given. Asking again will not help. */
export class DamageError extends TexkilnError {
  constructor(message: string, cause?: unknown) {
    super('internal', message, cause === undefined ? {} : { cause });
  }
}

export function isFull(error: unknown): error is StoreError {
  return error instanceof StoreError && error.code === 'storage-full';
}

/** For `catch`: gives damage as a value, and throws any other error again. */
export function asDamage(error: unknown): DamageError {
  if (error instanceof DamageError) return error;
  throw error;
}

/** Each takes a socket or an open file. */
export const CALLS_AT_ONCE = 16;
