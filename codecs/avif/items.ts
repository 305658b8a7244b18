// The `meta` box of HEIF (ISO/IEC 23008-12): a file's images, their properties, and how they refer to each other.

import { viewOf } from '../file-bytes.ts';
import type { Edits } from '../pictures/picture-type.ts';
import { bigEndian, boxesIn, contentsOf, fieldsOf, writeBox, type Box } from './boxes.ts';

/** Items, and references or properties of all items. The bound keeps the walks short. */
const MAX_ENTRIES = 100_000;
const FULL_BOX_BYTES = 4;
const NONE = new Uint8Array();

export interface Property extends Pick<Box, 'type' | 'contents'> {
  essential: boolean;
}

export interface Items {
  meta: Box;
  children: Box[];
  primary: number;
  /** The properties of all items, in the file's order. */
  shared: Box[];
  /** By item, in the order that they apply. */
  properties: Map<number, Property[]>;
  references: { type: string; from: number; to: number }[];
}

/** The fields of a box that starts with a version and flags. */
function fullBox(contents: Uint8Array): { version: number; flags: number; take: (bits: number) => number } {
  const next = fieldsOf(contents);
  let fields = 0;
  const take = (bits: number): number => {
    if (++fields > 2 * MAX_ENTRIES) throw new RangeError('a box has too many entries');
    return next(bits);
  };
  return { version: take(8), flags: take(24), take };
}

function readAssociations(boxes: Box[], shared: Box[]): Items['properties'] {
  const properties: Items['properties'] = new Map();
  // There is at most one box for each version and flags.
  for (const { contents } of boxes.filter(({ type }) => type === 'ipma').slice(0, 4)) {
    const { version, flags, take } = fullBox(contents);
    for (let entries = take(32); entries > 0; entries--) {
      const item = take(version === 0 ? 16 : 32);
      const own = Array.from({ length: take(8) }, () => [take(1), take(flags & 1 ? 15 : 7)]);
      properties.set(
        item,
        own.flatMap(([essential, index]) =>
          shared[index - 1] ? { ...shared[index - 1], essential: essential === 1 } : [],
        ),
      );
    }
  }
  return properties;
}

function readReferences(contents: Uint8Array): Items['references'] {
  const idBits = contents[0] === 0 ? 16 : 32;
  const references: Items['references'] = [];
  for (const { type, contents: list } of boxesIn(contents.subarray(FULL_BOX_BYTES))) {
    const take = fieldsOf(list);
    const from = take(idBits);
    for (let count = take(16); count > 0 && references.length < MAX_ENTRIES; count--)
      references.push({ type, from, to: take(idBits) });
  }
  return references;
}

/** Nothing, if the file has no primary item. */
export function readItems(file: Box[]): Items | undefined {
  const meta = file.find(({ type }) => type === 'meta');
  const children = boxesIn(meta?.contents.subarray(FULL_BOX_BYTES) ?? NONE);
  const primary = contentsOf(children, 'pitm');
  if (!meta || !primary) return undefined;
  const { version, take } = fullBox(primary);
  const group = boxesIn(contentsOf(children, 'iprp') ?? NONE);
  const shared = boxesIn(contentsOf(group, 'ipco') ?? NONE);
  return {
    meta,
    children,
    primary: take(version === 0 ? 16 : 32),
    shared,
    properties: readAssociations(group, shared),
    references: readReferences(contentsOf(children, 'iref') ?? NONE),
  };
}

export function propertiesOf({ properties }: Items, item: number): Property[] {
  return properties.get(item) ?? [];
}

/** The bytes from the start of an item's data. */
export function dataOf(bytes: Uint8Array, { children }: Items, item: number): Uint8Array {
  const { version, take } = fullBox(contentsOf(children, 'iloc') ?? NONE);
  const [offsetBits, lengthBits, baseBits, indexBits] = [0, 1, 2, 3].map(() => 8 * take(4));
  const idBits = version < 2 ? 16 : 32;
  for (let entries = take(idBits); entries > 0; entries--) {
    const id = take(idBits);
    const holder = version > 0 && take(16) % 16 === 1 ? contentsOf(children, 'idat') : bytes;
    take(16);
    const base = take(baseBits);
    for (let extents = take(16); extents > 0; extents--) {
      if (version > 0) take(indexBits);
      const offset = base + take(offsetBits);
      if (id === item) return holder?.subarray(offset) ?? NONE;
      take(lengthBits);
    }
  }
  return NONE;
}

function writeProperties(properties: Items['properties']): Uint8Array {
  const indices = new Map<Uint8Array, number>();
  const shared: Uint8Array[] = [];
  const indexOf = (property: Property): number => {
    if (!indices.has(property.contents)) indices.set(property.contents, shared.push(writeBox(property)));
    return indices.get(property.contents)!;
  };
  const entries = [...properties]
    .toSorted(([a], [b]) => a - b)
    .flatMap(([item, own]) => [
      bigEndian(item, 4),
      bigEndian(own.length, 1),
      ...own.map((property) => bigEndian((property.essential ? 0x8000 : 0) + indexOf(property), 2)),
    ]);
  // Version 1 with flag 1 has the wide ids and indices.
  const associations = Buffer.concat([Uint8Array.of(1, 0, 0, 1), bigEndian(properties.size, 4), ...entries]);
  return Buffer.concat([
    writeBox({ type: 'ipco', contents: Buffer.concat(shared) }),
    writeBox({ type: 'ipma', contents: associations }),
  ]);
}

/** Gives some items other properties. The new `meta` box goes last, so that no item's data moves. */
export function withProperties(bytes: Uint8Array, items: Items, changed: Items['properties']): Edits {
  const { meta, children, properties } = items;
  const group = writeProperties(new Map([...properties, ...changed]));
  const rewritten = children.map((box) => writeBox(box.type === 'iprp' ? { ...box, contents: group } : box));
  const contents = Buffer.concat([meta.contents.subarray(0, FULL_BOX_BYTES), ...rewritten]);
  const unsized = boxesIn(bytes).filter(({ offset }) => viewOf(bytes).getUint32(offset) === 0);
  return {
    patches: [
      { offset: meta.offset + 4, bytes: Buffer.from('free') },
      // A size of 0 would reach over the new box.
      ...unsized.map(({ offset }) => ({ offset, bytes: bigEndian(bytes.length - offset, 4) })),
    ],
    appended: writeBox({ type: 'meta', contents }),
  };
}
