import { nextTurn } from './next-turn.ts';

/** Text of this length is encoded, and then the event loop runs. */
const PIECE_LENGTH = 1 << 18;

function isRecord(value: unknown): value is Record<string, unknown> {
  return typeof value === 'object' && value !== null && Object.getPrototypeOf(value) === Object.prototype;
}

/** Records are taken apart down to their lists of records, and each item of such a list is written whole. */
function* fragmentsOf(value: unknown, gap: string, newline: string, whole = false): Generator<string> {
  const isList = Array.isArray(value) && isRecord(value[0]);
  const entries = (isList || isRecord(value)) && !whole ? Object.entries(value) : [];
  const members = entries.filter(([, member]) => isList || member !== undefined);
  if (members.length === 0) {
    yield (JSON.stringify(value, undefined, gap) ?? 'null').replaceAll('\n', newline);
    return;
  }
  for (const [index, [name, member]] of members.entries()) {
    yield (index > 0 ? ',' : isList ? '[' : '{') + newline + gap;
    if (!isList) yield JSON.stringify(name) + (gap ? ': ' : ':');
    yield* fragmentsOf(member, gap, newline + gap, isList);
  }
  yield newline + (isList ? ']' : '}');
}

/** The UTF-8 of `JSON.stringify`, for figures that may run to a hundred megabytes. */
export async function jsonInPieces(value: unknown, gap = '', signal?: AbortSignal): Promise<Uint8Array[]> {
  const encoder = new TextEncoder();
  const pieces: Uint8Array[] = [];
  let text = '';
  for (const fragment of fragmentsOf(value, gap, gap && '\n')) {
    if (text.length >= PIECE_LENGTH) {
      pieces.push(encoder.encode(text));
      text = '';
      await nextTurn();
      signal?.throwIfAborted();
    }
    text += fragment;
  }
  return [...pieces, encoder.encode(text)];
}
