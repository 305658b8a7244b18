import { mkdtempSync, readdirSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { expect, onTestFinished, vi } from 'vitest';

export const MIPS = { op: 'mips', backend: 'cpu' };

export const until = (check) => vi.waitFor(check, { timeout: 120_000, interval: 25 });

export function temporaryFolder() {
  const folder = mkdtempSync(join(tmpdir(), 'texkiln-jobs-'));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  return folder;
}

export function filesIn(folder) {
  const entries = readdirSync(folder, { recursive: true, withFileTypes: true });
  return entries.filter((entry) => entry.isFile()).map(({ parentPath, name }) => join(parentPath, name));
}

/** `files` are `[file name, bytes, part name]`. The spec comes last, which is the harder order. */
export function batchForm(spec, files) {
  const form = new FormData();
  for (const [name, bytes, field = 'image'] of files) form.append(field, new Blob([bytes]), name);
  if (spec) form.append('spec', JSON.stringify(spec));
  return form;
}

export function clientOf(url, ownHeaders = {}) {
  const call = (path, { headers, ...init }: any = {}) =>
    fetch(url + path, { ...init, headers: { ...ownHeaders, ...headers } });
  const post = (spec, files, headers = {}) =>
    call('/v1/jobs', { method: 'POST', body: batchForm(spec, files), headers });
  const state = async (path) => (await call(path)).json();
  return {
    call,
    post,
    state,
    delete: (path) => call(path, { method: 'DELETE' }),
    bytes: async (path) => Buffer.from(await (await call(path)).arrayBuffer()),
    /** Returns the batch's path. */
    async submit(spec, files, headers = {}) {
      const response = await post(spec, files, headers);
      expect(response.status, await response.text()).toBe(202);
      return response.headers.get('location');
    },
    finished: (path) =>
      until(async () => {
        const batch = await state(path);
        expect(batch).toHaveProperty('finishedAt');
        return batch;
      }),
  };
}
