import { availableParallelism, tmpdir } from 'node:os';
import { dirname, join, relative, resolve } from 'node:path';
import { fileURLToPath } from 'node:url';
import { defineConfig, type Plugin } from 'vitest/config';

const ROOT = fileURLToPath(new URL('.', import.meta.url));

/** Tests name files in src, and get their twins in dist. Vitest's own loader makes hot loops several times slower. */
const compiled: Plugin = {
  name: 'compiled',
  enforce: 'pre',
  resolveId(source: string, importer?: string): string | undefined {
    const [isEntry, entry = 'index'] = /^verdure(?:\/(\w+))?$/.exec(source) ?? [];
    if (isEntry) return join(ROOT, 'dist/entries', `${entry}.js`).replaceAll('\\', '/');
    if (!importer || !source.startsWith('.')) return undefined;
    const path = relative(join(ROOT, 'src'), resolve(dirname(importer), source));
    return path.startsWith('..') || !path.endsWith('.js') ? undefined : join(ROOT, 'dist', path).replaceAll('\\', '/');
  },
};

export default defineConfig({
  plugins: [compiled],
  test: {
    include: ['test/**/*.test.ts'],
    server: { deps: { external: [/\/dist\//] } },
    // Some suites mostly wait on servers, so one more than the cores.
    maxWorkers: Math.min(availableParallelism() + 1, 8),
    testTimeout: 180_000,
    hookTimeout: 180_000,
    env: { VERDURE_CACHE: join(tmpdir(), 'verdure-test-cache') },
  },
});
