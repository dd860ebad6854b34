// Bundles the grow house's viewer, which its server hosts.
import { existsSync } from 'node:fs';
import { build } from 'esbuild';

const OUT = 'dist/growhouse/viewer.js';

/** A change to the source empties dist, so a bundle that is there is current. */
export async function bundleViewer() {
  if (existsSync(OUT)) return;
  await build({
    entryPoints: ['src/growhouse/viewer/page.ts'],
    outfile: OUT,
    bundle: true,
    minify: true,
    format: 'esm',
    target: 'es2022',
    logLevel: 'error',
  });
}
