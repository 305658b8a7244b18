import { readdirSync, rmSync } from 'node:fs';
import { expect, test } from 'vitest';
import { manifest, png, project } from '../assets/project.ts';

/** The bundler wraps each module in a function of its name, so V8's coverage shows which of them ran. */
async function loadsEngine({ run, path, read }, line) {
  const { status } = await run(line, { env: { NODE_V8_COVERAGE: path('coverage') } });
  expect(status).toBe(0);
  const called = readdirSync(path('coverage'))
    .flatMap((name) => JSON.parse(read(`coverage/${name}`)).result)
    .flatMap(({ functions }) => functions.filter(({ ranges }) => ranges[0].count > 0));
  rmSync(path('coverage'), { recursive: true });
  return called.some(({ functionName }) => /^engine\/(?!runtime\/).*\.ts$/.test(functionName));
}

test('help and a build with nothing to do leave the engine unloaded', async () => {
  const space = project({ 'texkiln.json': manifest({ input: '*.png' }), 'a.png': png(1) });
  expect(await loadsEngine(space, 'build')).toBe(true);
  for (const line of ['build', '--help']) expect(await loadsEngine(space, line), line).toBe(false);
});
