// The names that users' programs rely on, read from the built package.

import { execFileSync } from 'node:child_process';
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';

const matches = (text, pattern) => [...text.matchAll(pattern)].map((match) => match[1]);

async function exported(root) {
  const names = [];
  const { exports } = JSON.parse(readFileSync(join(root, 'package.json'), 'utf8'));
  for (const [entry, { types, default: code }] of Object.entries<any>(exports)) {
    if (!types) continue;
    const declarations = readFileSync(join(root, types), 'utf8');
    const listed = matches(declarations, /^export (?:type )?\{([^}]*)\}/gm).flatMap((list) =>
      matches(list, /(\w+)\s*(?:,|$)/g),
    );
    const declared = matches(declarations, /^export (?:declare )?(?:interface|type|function) (\w+)/gm);
    const values = Object.keys(await import(pathToFileURL(join(root, code)).href));
    names.push(...[...listed, ...declared, ...values].map((name) => `export ${entry} ${name}`));
  }
  return names;
}

function flags(root) {
  const help = (...command) =>
    execFileSync(process.execPath, [join(root, 'dist/texkiln.cjs'), ...command, '--help'], {
      encoding: 'utf8',
    });
  const commands = matches(help().split('Commands:')[1], /^ {2}(\w+)/gm).filter((name) => name !== 'help');
  return commands.flatMap((command) =>
    matches(help(command), /^ {2}((?:-\w, )?--[\w-]+)/gm).map((flag) => `flag ${command} ${flag}`),
  );
}

function settings(root) {
  const bundles = readdirSync(join(root, 'dist')).filter((name) => name.endsWith('.cjs'));
  // The bundler breaks long strings with a backslash.
  const code = bundles
    .map((name) => readFileSync(join(root, 'dist', name), 'utf8'))
    .join()
    .replaceAll('\\\n', '');
  // The server sets TEXKILN_MEMBER for its own processes.
  return matches(code, /\b(TEXKILN_(?!MEMBER)[A-Z\d_]*[A-Z])\b/g).map((name) => `setting ${name}`);
}

/** Each route, each of its options, and each value that an option lists. */
function routes({ paths }) {
  return Object.entries<any>(paths).flatMap(([path, methods]) =>
    Object.entries<any>(methods).flatMap(([method, { parameters = [] }]) => [
      `route ${method} ${path}`,
      ...parameters.flatMap(({ name, schema }) => [
        `option ${path} ${name}`,
        ...(schema?.enum ?? []).map((value) => `value ${name} ${value}`),
      ]),
    ]),
  );
}

function manifestKeys(schema) {
  if (typeof schema !== 'object' || !schema) return [];
  const own = Object.keys(schema.properties ?? {}).map((key) => `manifest ${key}`);
  return [...own, ...Object.values(schema).flatMap(manifestKeys)];
}

/** `url` is that of the package's own server. */
export async function publicNames(root, url) {
  const metrics = await (await fetch(`${url}/metrics`)).text();
  const names = [
    ...(await exported(root)),
    ...flags(root),
    ...settings(root),
    ...routes(await (await fetch(`${url}/openapi.json`)).json()),
    ...matches(metrics, /^# TYPE (texkiln_\w+)/gm).map((name) => `metric ${name}`),
    ...manifestKeys(JSON.parse(readFileSync(join(root, 'dist/manifest.schema.json'), 'utf8'))),
  ];
  return [...new Set(names)].toSorted((a, b) => (a < b ? -1 : 1));
}
