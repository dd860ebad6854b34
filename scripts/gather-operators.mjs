// Writes down what the source declares, so that no list of it is kept by hand.
import { rmSync } from 'node:fs';
import { resolve } from 'node:path';
import { pathToFileURL } from 'node:url';
import { build } from 'esbuild';
import { filesUnder, GENERATED, textOf, writeText } from './files.mjs';

export const DECLARATIONS = `${GENERATED}/declarations.ts`;
const JOB = /^export const (\w+): (?:Job|DerivedJob|RowLoop)</gm;
/** Only Node's workers run the jobs of the folders that use Node, and a culture's have workers of their own. */
const APART = /^src\/(node|disk|tiling|build|tasks|culture)\//;
const OF_BUILDS = /^src\/(export|plugins)\//;

/**
 * Worker threads can run every constant that is exported with the type `Job` or `RowLoop`.
 * @returns {void}
 */
export function listJobs() {
  const paths = filesUnder('src', /\.ts$/).filter((path) => !APART.test(path) && !path.includes('/generated/'));
  const jobs = paths.flatMap((path) => [...textOf(path).matchAll(JOB)].map(([, name]) => ({ name, path })));
  const lists = { 'build-jobs': jobs, 'world-jobs': jobs.filter(({ path }) => !OF_BUILDS.test(path)) };
  for (const [file, listed] of Object.entries(lists)) {
    const imports = listed.map(({ name, path }) => `import { ${name} } from '../../${path.slice(4, -3)}.js';\n`);
    const names = listed.map(({ name }) => name).join(', ');
    writeText(
      `src/entries/generated/${file}.ts`,
      `import type { Job } from '../../core/pool.js';\n${imports.join('')}export const JOBS: Job<never, unknown>[] = [${names}];\n`,
    );
  }
}

/**
 * Masks and targets write files, so code that only checks a recipe must not import them. It reads this copy of their schemas.
 * @returns {Promise<void>}
 */
export async function writeDeclarations() {
  /** @type {(value: object) => void} */
  const write = (value) => {
    const type = "Record<'masks' | 'targets', { parameters: object; [key: string]: unknown }[]>";
    writeText(DECLARATIONS, `export const declared: ${type} = ${JSON.stringify(value, null, 1)};\n`);
  };
  // The code that declares them imports this file too.
  write({ masks: [], targets: [] });
  const outfile = `dist/declarations-${process.pid}.mjs`;
  const entryPoints = ['src/export/declarations.ts'];
  await build({
    absWorkingDir: resolve(),
    entryPoints,
    outfile,
    bundle: true,
    packages: 'external',
    external: ['#decoders/*'],
    platform: 'node',
    format: 'esm',
  });
  const { declarations } = await import(pathToFileURL(resolve(outfile)).href);
  rmSync(outfile);
  write(await declarations());
}
