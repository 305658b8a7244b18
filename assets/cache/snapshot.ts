// The files as a build left them, and what the next build reports if it finds them so. The command reads this
// before it loads anything else, so nothing here may be slow to import: node:crypto would double the time.

import { join, relative, resolve } from 'node:path';
import type { BuildOptions, BuildReport } from '../build.ts';
import { checksum } from '../checksum.ts';
import { listFolder, stampAt, textAt } from '../file-state.ts';
import { cacheFolder } from './layout.ts';

/** Paths are absolute. */
export interface Snapshot {
  /** The stamp of the program's file. Nothing else is read from another program's snapshot. */
  program: string;
  /** The manifest, then the lock, which are often too new for a stamp. */
  texts: [path: string, text: string][];
  stamps: [path: string, stamp: string][];
  listings: [folder: string, text: string][];
  report: BuildReport;
}

export function snapshotPath(cache: string, manifest: string): string {
  return join(cache, 'snapshots', checksum(relative(cache, manifest)));
}

export function snapshotText(snapshot: Snapshot): string {
  const json = JSON.stringify(snapshot);
  return `${checksum(json)}\n${json}\n`;
}

function readSnapshot(path: string): Snapshot | undefined {
  const [seal, json] = textAt(path)?.split('\n') ?? [];
  return json && seal === checksum(json) ? (JSON.parse(json) as Snapshot) : undefined;
}

/** The report of a build that would have nothing to do. Undefined where only a build can tell. */
export function idleReport(
  program: string,
  manifest: string,
  { verify, cacheDir }: Pick<BuildOptions, 'verify' | 'cacheDir'>,
): BuildReport | undefined {
  const start = process.uptime();
  const snapshot = readSnapshot(snapshotPath(cacheFolder(manifest, cacheDir), manifest));
  if (snapshot?.program !== stampAt(program)) return undefined;
  const { texts, stamps, listings, report } = snapshot;
  const holds =
    report.manifest === manifest &&
    texts[0][0] === resolve(manifest) &&
    (!verify || report.results.every((result) => 'verify' in result && result.verify?.status === 'pass')) &&
    texts.every(([path, text]) => textAt(path) === text) &&
    stamps.every(([path, stamp]) => stampAt(path) === stamp) &&
    listings.every(([folder, text]) => listFolder(folder).text === text);
  return holds ? { ...report, seconds: Math.round(1000 * (process.uptime() - start)) / 1000 } : undefined;
}
