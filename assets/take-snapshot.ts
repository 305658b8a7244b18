// Decides whether a finished build would have nothing to do if it ran again, and on which files that rests.

import { dirname, join, resolve } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import type { BuildReport } from './build.ts';
import { SHELVES } from './cache/layout.ts';
import { PROGRAM_STAMP } from './cache/notes.ts';
import { Searches } from './cache/searches.ts';
import type { Snapshot } from './cache/snapshot.ts';
import { NO_STAMP, stampAt, textAt } from './file-state.ts';
import { lockPath, parseLock } from './lock-file.ts';
import { type Context, provingStamps } from './make-target.ts';
import type { Entry } from './manifest/manifest.ts';
import { isTemporary } from './temporary-files.ts';
import { foldersWritten, type Survey, surveyTargets, type Target } from './targets.ts';

export interface Finished {
  manifestText: string;
  entries: Entry[];
  targets: Target[];
  report: BuildReport;
}

function surveyAgain(manifest: string, entries: Entry[], searches: Searches): Survey | undefined {
  try {
    const survey = surveyTargets(manifest, entries, (glob) => searches.find(glob));
    return survey.errors.length === 0 ? survey : undefined;
  } catch {
    return undefined;
  }
}

/** Undefined where the next build has work, or must read a file to know. */
export function takeSnapshot(
  context: Context,
  { manifestText, entries, targets, report }: Finished,
): Snapshot | undefined {
  const { manifest, results } = report;
  const root = resolve(dirname(manifest));
  const made = results.filter((result) => result.status !== 'failed');
  if (!report.ok || context.store.trouble) return undefined;
  const proofs = targets.map((target, index) => provingStamps(context, target, made[index]));
  if (!proofs.every((proof) => proof !== undefined)) return undefined;
  const lockText = textAt(lockPath(manifest));
  if (lockText === undefined || !isDeepStrictEqual(parseLock(lockText), context.made)) return undefined;

  // The build's own files may have changed the searched folders, and so may anyone else.
  const searches = new Searches(context.notes);
  const survey = surveyAgain(manifest, entries, searches);
  if (!survey || !isDeepStrictEqual(survey.targets, targets)) return undefined;
  // A temporary file's process may yet be killed, and the next build must then clear up.
  const written = foldersWritten(manifest, targets).flatMap((folder) => searches.list(folder).entries);
  if (written.some(({ name }) => isTemporary(name))) return undefined;

  // A file with a glob's very name is taken in its place.
  const shadows = survey.globs.flatMap(({ text, glob }) => (glob.literal ? [] : resolve(root, text)));
  const shelves = SHELVES.filter((shelf) => shelf !== 'snapshots').map((shelf) =>
    join(context.store.folder, shelf),
  );
  return {
    program: PROGRAM_STAMP,
    texts: [
      [resolve(manifest), manifestText],
      [resolve(lockPath(manifest)), lockText],
    ],
    stamps: [
      ...proofs.flat().map(([path, stamp]): [string, string] => [resolve(root, path), stamp]),
      ...shadows.map((path): [string, string] => [path, NO_STAMP]),
      ...shelves.map((path): [string, string] => [path, stampAt(path)]),
    ],
    listings: searches.listed(),
    report: {
      ...report,
      seconds: 0,
      counts: { ...report.counts, built: 0, restored: 0, unchanged: results.length },
      warnings: survey.warnings,
      results: made.map((result) => ({ ...result, status: 'unchanged' })),
      pruned: undefined,
    },
  };
}
