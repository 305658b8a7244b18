import { expect, test } from 'vitest';
import { pack, wgslValue } from '../../engine/kernels/shared/pack.ts';
import { readShared, typeScriptOf } from '../../scripts/wgsl-structs.ts';

const BINDING = '@group(0) @binding(0) var<storage> params: Outer;';
const outerOf = (wgsl) => readShared([wgsl, BINDING]).structs.at(-1);

test('fields lie where the rules of WGSL put them', () => {
  const outer = outerOf(`
struct Inner {
  u: f32,
  w: vec2f, // aligned to 8
  x: f32,
}
struct Outer {
  a: vec2f,
  b: vec3f,
  c: f32,
  // A comment: with a colon.
  @size(12) d: f32,
  e: Inner,
  m: mat3x3f,
  g: array<Inner, 3>,
  @align(32) last_one: i32
}`);
  const offsets = Object.fromEntries(outer.fields.map(({ name, offset }) => [name, offset]));
  expect(offsets).toEqual({ a: 0, b: 16, c: 28, d: 32, e: 48, m: 80, g: 128, lastOne: 224 });
  expect(outer.size).toBe(256);
});

const WITH_ENUMERATION = `
alias Mode = u32;
const KEEP_CODES: Mode = 0;
const ROUND: Mode = 7u;
struct Outer {
  modes: vec2<Mode>,
  on: u32,
  scale: f32,
  rest: array<i32>,
}`;

test('values are packed by name, and a runtime-sized array sets the length', () => {
  const outer = outerOf(WITH_ENUMERATION);
  const value = { modes: ['round'], on: true, scale: 1 };
  const head = [7, 0, 1, 0x3f80_0000];
  for (const rest of [[-1, 2, 3], Int32Array.of(9, -1, 2, 3).subarray(1)])
    expect([...pack(outer, { ...value, rest })]).toEqual([...head, 2 ** 32 - 1, 2, 3]);
  // A binding must hold one element at least.
  expect([...pack(outer, { ...value, rest: [] })]).toEqual([...head, 0, 0]);
  expect(() => pack(outer, { ...value, modes: Array(3).fill('round'), rest: [] })).toThrow(/do not fit/);
});

test('the host is given the names of an enumeration as a type', () => {
  const lines = typeScriptOf(readShared([WITH_ENUMERATION, BINDING]));
  expect(lines).toContain("  modes: readonly ('keep-codes' | 'round')[];");
});

test('a value can be written as WGSL', () => {
  const outer = outerOf('struct Outer {\n  bits: vec3u,\n  on: u32,\n}');
  expect(wgslValue(outer, { bits: [8, 5], on: true })).toBe('Outer(vec3u(8, 5, u32()), 1)');
});

test.each([
  ['struct Outer { a: Inner }', /Inner .* not 0 times/],
  ['struct Outer { a: u32 }\nstruct Outer { b: u32 }', /Outer .* not 2 times/],
  ['struct Outer { a: array<u32, COUNT> }', /COUNT/],
  ['struct Outer { @size(BYTES) a: u32 }', /Outer.a needs literals/],
  ['struct Outer { size: vec2u }\nfn f() { _ = params.size.xy + params.sise; }', /declares sise/],
  ['const LIMIT: u32 = 2 * 4;', /LIMIT .* literal/],
  ['const LIMIT: u32 = 2;\nconst LIMIT: u32 = 2;', /LIMIT .* not 2 times/],
])('the build refuses %j', (wgsl, message) => {
  expect(() => outerOf(wgsl)).toThrow(message);
});
