// Answers a build that has nothing to do without loading the program, which would take longer than Node's own start.

import { writeSync } from 'node:fs';
import type { BuildReport } from '../assets/build.ts';
import { idleReport } from '../assets/cache/snapshot.ts';
import { findManifest } from '../assets/manifest/manifest.ts';
import { BuildProgress, summary } from './build-progress.ts';
import { outliveReaders, printJson } from './messages.ts';

const SWITCHES = ['--check', '--verify', '--json'];

interface Request {
  given?: string;
  /** A switch's value is empty. */
  flags: Map<string, string>;
}

/** Undefined for any other flag, and for whatever the program might refuse. */
function parse(args: string[]): Request | undefined {
  const request: Request = { flags: new Map() };
  const words = args.flatMap((arg) => /^(--cache-dir)=(.*)$/s.exec(arg)?.slice(1) ?? arg);
  for (let at = 0; at < words.length; at++) {
    const word = words[at];
    if (request.flags.has(word)) return undefined;
    if (SWITCHES.includes(word)) request.flags.set(word, '');
    else if (word === '--cache-dir' && /^[^-]/.test(words[at + 1] ?? ''))
      request.flags.set(word, words[++at]);
    else if (request.given === undefined && /^[^-]/.test(word)) request.given = word;
    else return undefined;
  }
  return request;
}

function reportFor(program: string, { given, flags }: Request): BuildReport | undefined {
  try {
    const options = { verify: flags.has('--verify'), cacheDir: flags.get('--cache-dir') };
    return idleReport(program, findManifest(given), options);
  } catch {
    return undefined;
  }
}

/** Opening `process.stdout` takes longer than checking a small project. One short line is written whole or not at all. */
function printedSummaryAlone(report: BuildReport): boolean {
  if (
    report.warnings.length > 0 ||
    report.results.some((result) => 'key' in result && result.warnings.length > 0)
  )
    return false;
  try {
    return writeSync(1, `${summary(report)}\n`) > 0;
  } catch {
    return false;
  }
}

/** False if the program must run. Nothing has been printed then. */
export function answerIdleBuild(program: string, args: string[]): boolean {
  const request = parse(args);
  const report = request && reportFor(program, request);
  if (!report) return false;
  const json = request.flags.has('--json');
  if (!json && printedSummaryAlone(report)) return true;

  outliveReaders();
  const progress = new BuildProgress(json);
  progress.start(report.results.length);
  for (const outcome of report.results) progress.advance(outcome);
  progress.clear();
  progress.finish(report);
  if (json) printJson(report);
  return true;
}
