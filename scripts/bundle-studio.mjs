// Bundles studio/ into dist/studio, a folder that any static host can serve.
import { cpSync, rmSync } from 'node:fs';
import { build } from 'esbuild';
import { directImports } from './direct-imports.mjs';
import { digest, filesUnder, textOf, writeText } from './files.mjs';
import { licencesOf } from './licences.mjs';

const OUT = 'dist/studio';
const STAMP = 'dist/.studio';

/** @returns {Promise<void>} */
export async function bundleStudio() {
  const stamp =
    textOf('dist/.engine') +
    digest([...filesUnder('studio', /\.\w+$/), 'scripts/bundle-studio.mjs', 'scripts/direct-imports.mjs']);
  if (textOf(STAMP) === stamp) return;
  rmSync(OUT, { recursive: true, force: true });
  const { metafile } = await build({
    entryPoints: {
      main: 'studio/main.tsx',
      style: 'studio/styles/index.css',
      'engine-worker': 'studio/engine/worker.ts',
      'pool-worker': 'studio/engine/pool-worker.ts',
      'culture-worker': 'studio/culture/worker.ts',
      'house-worker': 'studio/culture/house-worker.ts',
    },
    outdir: OUT,
    bundle: true,
    splitting: true,
    minify: true,
    metafile: true,
    format: 'esm',
    target: 'es2022',
    loader: { '.woff2': 'file' },
    // glTF-Transform names these for its Node reader, which the studio never makes.
    external: ['node:fs', 'node:path'],
    plugins: [directImports],
    logLevel: 'error',
  });
  for (const name of ['index.html', 'icon.svg']) cpSync(`studio/${name}`, `${OUT}/${name}`);
  cpSync('assets', `${OUT}/assets`, { recursive: true });
  writeText(`${OUT}/licences.txt`, licencesOf(metafile));
  writeText(STAMP, stamp);
}
