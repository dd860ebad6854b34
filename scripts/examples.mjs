// `npm run examples` serves examples/ on loopback, bundled afresh on each reload.
import { cpSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { context } from 'esbuild';

const ROOT = fileURLToPath(new URL('..', import.meta.url));
const NAMES = ['sculpting', 'endless'];

/** @type {(folder: string) => Promise<{ url: string; close(): Promise<void> }>} */
export async function serveExamples(folder) {
  cpSync(join(ROOT, 'assets'), join(folder, 'assets'), { recursive: true });
  const bundler = await context({
    absWorkingDir: ROOT,
    entryPoints: [
      'examples/style.css',
      ...NAMES.flatMap((name) => ['index.html', 'main.ts', 'worker.ts'].map((file) => `examples/${name}/${file}`)),
    ],
    loader: { '.html': 'copy' },
    outdir: folder,
    bundle: true,
    format: 'esm',
    target: 'es2022',
    write: false,
    // glTF-Transform names these for its Node reader, which a page never calls.
    external: ['node:fs', 'node:path'],
  });
  await bundler.rebuild();
  const { port } = await bundler.serve({ host: '127.0.0.1', servedir: folder });
  return { url: `http://127.0.0.1:${port}`, close: () => bundler.dispose() };
}

if (process.argv[1] === fileURLToPath(import.meta.url)) {
  const { url } = await serveExamples(join(ROOT, 'out/examples'));
  for (const name of NAMES) console.log(`${url}/${name}/`);
}
