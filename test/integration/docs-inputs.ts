// Small files for the manual's commands to read, made from their names.

import { existsSync, mkdirSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import sharp from 'sharp';
import { createEngine } from '../../engine/index.ts';
import { encodeExr } from '../../fixtures/exr.ts';
import { COLORANTS, matrixProfile, SRGB_CURVE } from '../../fixtures/icc.ts';
import { encodeRadiance } from '../../fixtures/radiance.ts';
import { encodeTga } from '../../fixtures/tga.ts';
import { paint, quadModel } from '../support/gltf.ts';

const SIDE = 32;
const times = (count, make) => Array.from({ length: count }, (_, index) => make(index));

const shade = (x, y) => [60 + x + y, 40 + x, 20 + y, 255];
const picture = (height = SIDE) => paint(SIDE, height, shade);
const normals = () => paint(SIDE, SIDE, (x, y) => [112 + x, 112 + y, 254, 255]);
const cutOut = () => paint(SIDE, SIDE, (x, y) => [40, 140, 30, x > y ? 255 : 0]);

function radiance(width, height) {
  const texels = times(width * height, (at) => [128 + (at % width), 150, 200, 129]);
  return encodeRadiance(`-Y ${height} +X ${width}`, texels.flat());
}

function exr(names, height = SIDE) {
  const ramp = Float32Array.from(times(SIDE * height, (at) => (1 + (at % SIDE)) / SIDE));
  return encodeExr({ width: SIDE, height, channels: Object.fromEntries(names.map((name) => [name, ramp])) });
}

function model() {
  return quadModel((material, texture) =>
    material.setBaseColorTexture(texture(picture())).setNormalTexture(texture(normals())),
  ).glb();
}

/** Zeros, as many as the command's --raw flags describe. */
function raw(command) {
  const flag = (name) => new RegExp(`raw-?${name}[ =](\\w+)`, 'i').exec(command)?.[1];
  const [, channels, bits] = /(depth|[rgba]+)(\d+)/.exec(flag('format'));
  const texelBytes = ((channels === 'depth' ? 1 : channels.length) * Number(bits)) / 8;
  const rowBytes = Number(flag('row-?pitch') ?? texelBytes * Number(flag('width')));
  return new Uint8Array(rowBytes * Number(flag('height')) * Number(flag('(?:depth|layers)') ?? 1));
}

async function made(job, ...inputs) {
  const engine = await createEngine({ threads: 1 });
  const result = await engine
    .run({ op: 'mips', backend: 'cpu', ...job }, inputs)
    .finally(() => engine.close());
  return result.bytes();
}

/** The first row that matches a file's name makes the file. */
const INPUTS: [RegExp, (command: string, name: string) => unknown][] = [
  [/normal.*\.png$/i, normals],
  [/(leaf|fence).*\.png$/, cutOut],
  // The mask of an .hdr lightmap.
  [/(yard|lightmap).*\.png$/, () => picture(SIDE / 2)],
  [/\.png$/, () => picture()],
  [
    /\.(jpe?g|tiff?|webp|avif)$/,
    (_, name) =>
      sharp(picture())
        .toFormat(name.split('.').pop() as 'jpeg')
        .toBuffer(),
  ],
  [
    /\.tga$/,
    () => encodeTga({ width: 4, height: 4, type: 2, bits: 32, descriptor: 8, data: times(64, () => 200) }),
  ],
  [/probe.*\.hdr$/, () => radiance(8, 4)],
  [/\.hdr$/, () => radiance(SIDE, SIDE / 2)],
  [/depth.*\.exr$/, () => exr(['Z'])],
  [
    /render.*\.exr$/,
    () => exr(['Combined.R', 'Combined.G', 'Combined.B', 'Depth.Z'].map((name) => `ViewLayer.${name}`)),
  ],
  [/(sky|sunset|studio|probe).*\.exr$/, () => exr(['R', 'G', 'B'], SIDE / 2)],
  [/\.exr$/, () => exr(['R', 'G', 'B', 'A'])],
  [/sky.*\.ktx2$/, () => made({ cube: true }, ...times(6, () => picture()))],
  [/fog.*\.ktx2$/, () => made({ volume: true }, ...times(SIDE, () => picture()))],
  [/\.ktx2$/, () => made({}, picture())],
  [/\.dds$/, () => made({ format: 'bc7', container: 'dds' }, picture())],
  [/\.(bin|raw)$/, raw],
  [/\.glb$/, model],
  [/\.icc$/, () => matrixProfile(COLORANTS.p3, [SRGB_CURVE])],
  [/\.cube$/, () => `LUT_3D_SIZE 2\n${times(8, (at) => `${at & 1} ${(at >> 1) & 1} ${at >> 2}\n`).join('')}`],
  [/(kernel|blur|glare).*\.json$/, () => '[[0,0.1,0],[0.1,0.6,0.1],[0,0.1,0]]'],
];

const MATERIAL = ['wood_color', 'wood_normal', 'wood_ao', 'wood_roughness'];

/** The files that stand for a folder or a pattern. A grid of probes and a volume need more than two. */
function filesOf(word, command) {
  if (/^art\/?$/.test(word)) return MATERIAL.map((name) => `art/${name}.png`);
  const grid = /grid\W+(\d+)x(\d+)x(\d+)/.exec(command)?.slice(1);
  const probes = word.includes('probe') && grid?.reduce((count, side) => count * Number(side), 1);
  const pattern = word.replaceAll(/\*\*\/|\{dir\}\//g, '').replace(/\{(\w+),.*\}/, '$1');
  const count = probes || (word.includes('slice') ? SIDE : 2);
  // Results must not collide, so names differ between folders, and between a folder's *.exr and *.hdr.
  const stem = (pattern.match(/\w+(?=\/)/g)?.at(-1) ?? 'item') + (word.endsWith('.exr') ? 'exr' : '');
  return times(count, (index) => pattern.replaceAll(/\*|\{name\}|\{stem\}/g, stem + index));
}

const OUTPUT =
  /(\s(-o|-D|--(output|out-dir|cache-dir|junit|report|summary|html|difference))|>|\b(output|figures):)\s*\S+|exclude:.*/g;
const INPUT = /(?<=^|[\s'"@=[])(?:[\w*{][\w*{},/.-]*\.(?:[a-z]\w+|\{[\w,]+\})|art\/?)(?=$|[\s'",;\]])/gm;

/** Writes the files that a command or a manifest reads, unless an earlier command has made them. */
export async function writeInputs(folder: string, command: string) {
  const words =
    command
      .replaceAll(OUTPUT, ' ')
      .replaceAll(/#.*|(--channels|jq( -\w+)*) \S+/g, '')
      .match(INPUT) ?? [];
  const missing = words.filter((word) => !existsSync(join(folder, word)));
  for (const name of missing.flatMap((word) => filesOf(word, command))) {
    const path = join(folder, name);
    if (existsSync(path)) continue;
    const make = INPUTS.find(([pattern]) => pattern.test(name))?.[1];
    if (!make)
      throw new Error(`nothing makes ${name} for "${command}"; add a row to INPUTS in docs-inputs.ts`);
    mkdirSync(dirname(path), { recursive: true });
    writeFileSync(path, (await make(command, name)) as Uint8Array);
  }
}
