// Each kernels/NAME/index.ts becomes NAME-kernels.ts: the module's bytes and the types of its functions.
// Embedding the bytes lets any bundler ship them without configuration.
import { existsSync } from 'node:fs';
import { digest, filesUnder, foldersIn, GENERATED, textOf, writeText } from './files.mjs';

const FLAGS = [
  '-O3',
  '--noAssert',
  '--runtime',
  'stub',
  '--enable',
  'simd',
  '--use',
  'abort=',
  '--bindings',
  'raw',
  '--disableWarning',
  '112',
];

/** @returns {Promise<void>} */
export async function compileKernels() {
  for (const name of foldersIn('kernels').filter((folder) => existsSync(`kernels/${folder}/index.ts`))) {
    const sources = [...filesUnder(`kernels/${name}`, /\.ts$/), ...filesUnder('kernels/common', /\.ts$/)];
    const stamp = `// Generated from kernels/${name} (${digest([...sources, 'scripts/compile-kernels.mjs'])}).\n`;
    const target = `${GENERATED}/${name}-kernels.ts`;
    if (!textOf(target).startsWith(stamp)) writeText(target, stamp + (await compile(name)));
  }
}

/** @type {(name: string) => Promise<string>} */
async function compile(name) {
  const { main } = await import('assemblyscript/asc');
  /** @type {Record<string, string | Uint8Array>} */
  const written = {};
  const { error } = await main([`kernels/${name}/index.ts`, '--outFile', 'out.wasm', ...FLAGS], {
    stderr: process.stderr,
    writeFile: (path, content) => {
      written[path] = content;
    },
  });
  if (error) process.exit(1);
  const functions = [...String(written['out.d.ts']).matchAll(/export function (.*;)/g)].map(
    (match) => `  ${match[1]}\n`,
  );
  const base64 = Buffer.from(written['out.wasm']).toString('base64');
  return `export interface Kernels {\n${functions.join('')}}\nexport const wasm: string = '${base64}';\n`;
}
