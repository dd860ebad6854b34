import { existsSync } from 'node:fs';
import { resolve } from 'node:path';
import { build } from 'esbuild';

const PAGES = [
  // The page of `verdure build --view`, with three.js, which the command's users need not install.
  ['src/entries/view-page.ts', 'dist/view-page.js'],
  // The grow house's viewer, which its server hosts.
  ['src/growhouse/viewer/page.ts', 'dist/growhouse/viewer.js'],
];

/**
 * A browser has a JPEG decoder of its own.
 * @type {import('esbuild').Plugin}
 */
const browserJpeg = {
  name: 'browser JPEG',
  setup(bundler) {
    bundler.onResolve({ filter: /\/formats\/jpeg\.js$/ }, () => ({
      path: resolve('src/growhouse/viewer/browser-jpeg.ts'),
    }));
  },
};

/**
 * A change to the source empties dist, so a bundle that is there is current.
 * @returns {Promise<void>}
 */
export async function bundlePages() {
  for (const [entry, outfile] of PAGES) {
    if (existsSync(outfile)) continue;
    await build({
      entryPoints: [entry],
      outfile,
      bundle: true,
      minify: true,
      format: 'esm',
      target: 'es2022',
      plugins: [browserJpeg],
      logLevel: 'error',
    });
  }
}
