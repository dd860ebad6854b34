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

/** These are also compiled to import a memory that threads share, of up to WebAssembly's 4 GB. */
const SHARED = ['terrain'];
const SHARED_FLAGS = ['--enable', 'threads', '--importMemory', '--sharedMemory', '--maximumMemory', '65536'];

/** @returns {Promise<void>} */
export async function compileKernels() {
  for (const name of foldersIn('kernels').filter((folder) => existsSync(`kernels/${folder}/index.ts`))) {
    const sources = [...filesUnder(`kernels/${name}`, /\.ts$/), ...filesUnder('kernels/common', /\.ts$/)];
    const stamp = `// Generated from kernels/${name} (${digest([...sources, 'scripts/compile-kernels.mjs'])}).\n`;
    const target = `${GENERATED}/${name}-kernels.ts`;
    if (!textOf(target).startsWith(stamp)) writeText(target, stamp + (await moduleOf(name)));
  }
}

/** @type {(name: string, flags: string[]) => Promise<{ types: string, base64: string }>} */
async function compile(name, flags) {
  const { main } = await import('assemblyscript/asc');
  /** @type {Record<string, string | Uint8Array>} */
  const written = {};
  const { error } = await main([`kernels/${name}/index.ts`, '--outFile', 'out.wasm', ...flags], {
    stderr: process.stderr,
    writeFile: (path, content) => {
      written[path] = content;
    },
  });
  if (error) process.exit(1);
  return { types: String(written['out.d.ts']), base64: Buffer.from(written['out.wasm']).toString('base64') };
}

/** @type {(name: string) => Promise<string>} */
async function moduleOf(name) {
  const { types, base64 } = await compile(name, FLAGS);
  const functions = [...types.matchAll(/export function (.*;)/g)].map((match) => `  ${match[1]}\n`);
  const text = `export interface Kernels {\n${functions.join('')}}\nexport const wasm: string = '${base64}';\n`;
  if (!SHARED.includes(name)) return text;
  return `${text}export const sharedWasm: string = '${(await compile(name, [...FLAGS, ...SHARED_FLAGS])).base64}';\n`;
}
