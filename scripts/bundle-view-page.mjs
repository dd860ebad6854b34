// Bundles the page of `verdure build --view` with three.js, which the command's users need not install.
import { existsSync } from 'node:fs';
import { build } from 'esbuild';

const OUT = 'dist/view-page.js';

/** A change to the source empties dist, so a page that is there is current. */
export async function bundleViewPage() {
  if (existsSync(OUT)) return;
  await build({
    entryPoints: ['src/entries/view-page.ts'],
    outfile: OUT,
    bundle: true,
    minify: true,
    format: 'esm',
    target: 'es2022',
    logLevel: 'error',
  });
}
