import { execFileSync } from 'node:child_process';
import { rmSync } from 'node:fs';
import { build } from 'esbuild';
import { bundleCommand } from './bundle-command.mjs';
import { bundleDecoders } from './bundle-decoders.mjs';
import { digest, filesUnder, GENERATED, textOf, writeText } from './files.mjs';
import { DECLARATIONS, listJobs, writeDeclarations } from './gather-operators.mjs';

const RELEASE = `${GENERATED}/release.ts`;
const BUNDLERS = ['scripts/bundle-command.mjs', 'scripts/bundle-decoders.mjs', 'scripts/gather-operators.mjs'];

/** @type {(options: { declarations: boolean }) => Promise<void>} */
export async function compileSource({ declarations }) {
  const { version } = JSON.parse(textOf('package.json'));
  listJobs();
  const sources = filesUnder('src', /(?<!\.d)\.ts$/).filter((path) => path !== RELEASE && path !== DECLARATIONS);
  // Cache keys hold this digest, so results of other code are never reused.
  const engine = digest([...sources, ...BUNDLERS, ...filesUnder('assets', /\.\w+$/)]);
  writeText(RELEASE, `export const VERSION: string = '${version}';\nexport const ENGINE: string = '${engine}';\n`);

  if (textOf('dist/.engine') !== version + engine || !textOf(DECLARATIONS)) {
    rmSync('dist', { recursive: true, force: true });
    await bundleDecoders();
    await writeDeclarations();
    await build({
      entryPoints: [...sources, RELEASE, DECLARATIONS],
      outdir: 'dist',
      outbase: 'src',
      target: 'es2022',
      format: 'esm',
    });
    await bundleCommand();
    const { editorSchema } = await import(new URL('../dist/world/recipe/recipe.js', import.meta.url).href);
    writeText('dist/recipe.schema.json', editorSchema());
    writeText('dist/.engine', version + engine);
  }
  if (declarations) {
    execFileSync(process.execPath, ['node_modules/typescript/bin/tsc', '-p', 'tsconfig.build.json', '--noCheck'], {
      stdio: 'inherit',
    });
  }
}
