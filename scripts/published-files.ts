// What the package ships beside its code: the licences of what it bundles, and the manifest's JSON Schema.

import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { manifestSchema } from '../assets/manifest/schema.ts';
import { BUNDLED } from './bundled.ts';

function licenceOf(name: string): string {
  const [file] = readdirSync(`node_modules/${name}`).filter((entry) => /^licen[cs]e/i.test(entry));
  return `${name} is bundled here, under this licence:\n\n${readFileSync(`node_modules/${name}/${file}`, 'utf8')}`;
}

writeFileSync('dist/LICENSES.txt', BUNDLED.map(licenceOf).join('\n'));
writeFileSync('dist/manifest.schema.json', `${JSON.stringify(manifestSchema(), null, 2)}\n`);
