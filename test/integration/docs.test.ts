// Runs each page's commands in order, in one shell and an empty folder. docs-inputs.ts makes the files that they read.

import { spawn } from 'node:child_process';
import { existsSync, mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { addCommands } from '../../cli/commands.ts';
import { StrictCommand } from '../../cli/strict-command.ts';
import { kill } from '../../fixtures/services/programs.ts';
import { CLI } from '../cli/built-cli.ts';
import { FENCED, manualPages } from '../support/markdown.ts';
import { writeInputs } from './docs-inputs.ts';

/** Other programs, such as npm, docker and the peers, are left out. */
const RUNS = /^(\w+=\S+ )*((npx )?texkiln|curl|echo|cat|export|mkdir|cp|rm) |^\w+=\S*$|^\w+=\$\(curl /;
const LEFT_OUT = [
  /texkiln (serve|worker)\b|--watch/, // These stay up.
  /--suite/, // It takes minutes.
  /--install-driver/, // It downloads a driver.
];
/** architecture.md has its reader add this operation. */
const EXERCISE = /texkiln red /;
const SERVER = /(https?:\/\/)?((localhost|127\.0\.0\.1):8080|[\w.-]*\bexample\.com(:\d+)?)/g;
const DEFAULT_MANIFEST = 'version: 1\njobs: [{ input: wood.png, output: build/wood.ktx2 }]\n';

/** `npx texkiln …` in a sentence is a command. Under a column that is headed by a command, flags are added to that command. */
function commandsInProse(text) {
  let heading;
  return text.split('\n').flatMap((line) => {
    const commands = [...line.matchAll(/`(npx texkiln [^`<[…]+)`/g)]
      .map(([, command]) => command)
      .filter((command) => !EXERCISE.test(command));
    if (!line.startsWith('|')) heading = undefined;
    const cell = line.split('|').at(-2) ?? '';
    heading ??= /`(npx texkiln [^`]+) …`/.exec(cell)?.[1];
    const flags = heading ? [...cell.matchAll(/`(-[^`]+)`/g)] : [];
    return [...commands, ...flags.map(([, span]) => `${heading} ${span}`)];
  });
}

function stepsInBlock(language, code) {
  if (language === 'yaml' && /^version: /m.test(code)) return [{ manifest: code }];
  const lines =
    { sh: code.replaceAll('\\\n', '').split('\n'), yaml: code.match(/(?<=- run: ).*/g) }[language] ?? [];
  return lines.map((line) => ({ command: line.trim() }));
}

function stepsOf(page): { command?: string; manifest?: string }[] {
  // The parts come in threes: prose, then a block's language and its code.
  const parts = readFileSync(page, 'utf8').split(FENCED);
  return parts.flatMap((part, at) => {
    if (at % 3 === 0) return commandsInProse(part).map((command) => ({ command }));
    return at % 3 === 1 ? stepsInBlock(part, parts[at + 1]) : [];
  });
}

const withoutComment = (command) => command.replace(/(^|\s+)#.*/, '');
const runs = (command) => RUNS.test(command) && !LEFT_OUT.some((rule) => rule.test(withoutComment(command)));

/** Throws if a command that is left out calls texkiln with a command or a flag that it does not have. */
async function parseFlags(command) {
  const call = /^(?:\w+=\S+ )*(?:npx |docker run .* |deno run .*\/)?texkiln(?:\.cjs)? (.*)/.exec(
    withoutComment(command),
  );
  if (!call) return;
  const [name, ...args] = call[1].split(/ +/);
  const program = new StrictCommand('texkiln').exitOverride();
  await addCommands(program, '--help');
  const found = program.commands.find((each) => each.name() === name);
  if (!found) throw new Error(`texkiln has no command ${name}, in "${command}"`);
  found.parseOptions(args);
}

const scratch = mkdtempSync(join(tmpdir(), 'texkiln-docs-'));
let server;
let url: string;

beforeAll(async () => {
  server = spawn(process.execPath, [CLI, 'serve', '--host', '127.0.0.1', '--port', '0'], {
    cwd: scratch,
    stdio: ['ignore', 'pipe', 'inherit'],
  });
  for await (const line of createInterface(server.stdout))
    if ((url = /listening on ([^"]+)/.exec(line)?.[1])) break;
  server.stdout.resume();
});

afterAll(async () => {
  await kill(server);
  rmSync(scratch, { recursive: true });
});

/** Its curl fails on an error status, and can reach only the test's server. */
function openShell(cwd) {
  const log = `${cwd}.log`;
  const env = { ...process.env, TEXKILN_SERVER: '', GITHUB_STEP_SUMMARY: 'summary.md' };
  const bash = spawn('bash', [], { cwd, env, stdio: ['pipe', 'pipe', 'inherit'] });
  const statuses = createInterface(bash.stdout)[Symbol.asyncIterator]();
  bash.stdin.write(`
    set -o pipefail
    texkiln() { '${process.execPath}' '${CLI}' "$@"; }
    npx() { [ "$1" = texkiln ] && "$@"; }
    curl() {
      [[ " $*" =~ \\ (--fail|-[a-zA-Z]*f) ]] || set -- --fail-with-body "$@"
      command curl -q -sS --noproxy '*' --connect-to ::${new URL(url).host} "$@"
    }
  `);
  return {
    async run(command) {
      bash.stdin.write(`eval '${command.replaceAll("'", "'\\''")}' </dev/null >'${log}' 2>&1; echo $?\n`);
      return { status: Number((await statuses.next()).value), output: readFileSync(log, 'utf8') };
    },
    close: () => void bash.stdin.end(),
  };
}

/** `init` starts a project, so it finds no manifest. `build` finds one even if the page has shown none. */
async function prepare(folder, command) {
  const manifest = join(folder, 'texkiln.yaml');
  if (/texkiln init/.test(command)) rmSync(manifest, { force: true });
  if (/texkiln build/.test(command) && !existsSync(manifest)) await writeManifest(folder, DEFAULT_MANIFEST);
  await writeInputs(folder, command.replaceAll(SERVER, '/'));
}

async function writeManifest(folder, text) {
  writeFileSync(join(folder, 'texkiln.yaml'), text);
  await writeInputs(folder, text);
}

const pages = manualPages().filter((page) => stepsOf(page).some(({ command }) => command));

test.concurrent.for(pages)('%s', async (page, { onTestFinished }) => {
  const folder = join(scratch, page.replace('/', '-'));
  mkdirSync(folder);
  const shell = openShell(folder);
  onTestFinished(shell.close);
  const failures = [];
  for (const { command, manifest } of stepsOf(page)) {
    if (manifest) await writeManifest(folder, manifest);
    else if (!runs(command)) await parseFlags(command);
    else {
      await prepare(folder, command);
      const local = command
        .replaceAll(SERVER, url)
        .replace(/(?<=(--server[ =]|TEXKILN_SERVER=)['"]?)https?:[^\s'"]+/g, url);
      const { status, output } = await shell.run(local);
      // A command succeeds, unless its comment says "exits 1".
      if (status !== Number(/#.*exits (\d)/.exec(command)?.[1] ?? 0))
        failures.push(`${command}\nexited ${status}: ${output.slice(-1000)}`);
    }
  }
  expect(failures).toEqual([]);
});

test('the commands in blocks, sentences and tables are all found', () => {
  const commands = (page) =>
    stepsOf(`docs/${page}.md`)
      .map(({ command }) => command)
      .filter((command) => command && runs(command));
  expect(commands('cli')).toContain('npx texkiln mips - -o - < wood.png > wood.ktx2');
  expect(commands('install')).toContain('npx texkiln --help');
  expect(commands('coming-from')).toContain('npx texkiln mips wood.png --flip-y');
});
