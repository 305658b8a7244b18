// A manifest's text as values that know their lines. JSON is read as the YAML that it also is.

import { isMap, isNode, isScalar, isSeq, LineCounter, parseDocument, visit } from 'yaml';
import { manifestError } from './manifest.ts';

/** The keys and indices that lead to a value. */
export type KeyPath = (string | number)[];

export interface Source {
  value: unknown;
  lineOf(keyPath: KeyPath): number;
  refuse(keyPath: KeyPath, message: string): Error;
}

const QUOTE_HINT = 'a glob or path that starts with *, ! or { needs quotes';

export function parseSource(path: string, saved: string): Source {
  const text = saved.replaceAll(/\r\n?/g, '\n');
  if (text.includes('\0')) throw manifestError(path, 1, 'this is not UTF-8 text; save the manifest as UTF-8');
  const lineCounter = new LineCounter();
  const document = parseDocument(text, { lineCounter, merge: true, prettyErrors: false, logLevel: 'error' });
  const lineAt = (offset = 0): number => Math.max(1, lineCounter.linePos(offset).line);

  for (const { pos, message } of [...document.errors, ...document.warnings]) {
    const line = lineAt(pos[0]);
    const written = text.split('\n')[line - 1] ?? '';
    if (written.includes('\u00A0'))
      throw manifestError(path, line, 'this line has a no-break space; type a plain one');
    if (/^\s*\/[/*]/.test(written))
      throw manifestError(path, line, 'a comment starts with #, not with a slash');
    throw manifestError(path, line, /[-:[,]\s+[*!{]\S/.test(written) ? `${message}; ${QUOTE_HINT}` : message);
  }
  const anchors = new Set<string | undefined>();
  visit(document, {
    Value: (_, { anchor }) => void anchors.add(anchor),
    Alias(_, alias) {
      if (anchors.has(alias.source)) return;
      throw manifestError(path, lineAt(alias.range?.[0]), `*${alias.source} names no anchor; ${QUOTE_HINT}`);
    },
  });

  /** The line of the deepest part of the key path that is written out. */
  function lineOf(keyPath: KeyPath): number {
    let node: unknown = document.contents;
    let offset = document.contents?.range[0];
    for (const step of keyPath) {
      const pair = isMap(node)
        ? node.items.find(({ key }) => isScalar(key) && String(key.value) === step)
        : undefined;
      node = isSeq(node) ? node.get(step, true) : pair?.value;
      const start = pair?.key ?? node;
      if (isNode(start)) offset = start.range?.[0];
    }
    return lineAt(offset);
  }

  return {
    value: document.toJS({ maxAliasCount: 10_000 }),
    lineOf,
    refuse: (keyPath, message) => manifestError(path, lineOf(keyPath), message),
  };
}
