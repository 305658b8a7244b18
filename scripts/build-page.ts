import { build } from 'esbuild';

/** Bundles the web page into dist/page/, which routes/page.ts serves. */
export async function buildPage(): Promise<void> {
  await build({
    entryPoints: ['index.html', 'main.ts', 'style.css', 'icon.svg'].map((name) => `server/page/${name}`),
    outdir: 'dist/page',
    loader: { '.html': 'copy', '.svg': 'copy' },
    bundle: true,
    format: 'esm',
    target: 'es2023',
    logLevel: 'warning',
  });
}
