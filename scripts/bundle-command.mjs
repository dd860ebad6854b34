// Node takes over a second to load the engine module by module, in each thread. So the command line and
// the worker threads run from bundles, in CommonJS, which starts sooner. The library stays in modules.
import { join } from 'node:path';
import { build } from 'esbuild';
import { textOf, writeText } from './files.mjs';
import { licencesOf } from './licences.mjs';

/** @import { OnResolveArgs, OnResolveResult, Plugin } from 'esbuild' */
/** @typedef {(request: OnResolveArgs) => boolean} Filter */

const MAIN = 'src/cli/main.ts';
/** Native, or so large that parsing it would slow every command. */
const ALWAYS_OUTSIDE = /^(sharp|geotiff-geokeys-to-proj4|protobufjs|hono|@hono)(\/|$)/;
/** @type {Filter} */
const isFromMain = ({ importer }) => importer.replaceAll('\\', '/').endsWith(MAIN);

/**
 * Each bundle's entry, and which of the project's own lazy imports it never reaches.
 * @type {Record<string, [string, Filter?]>}
 */
const BUNDLES = {
  help: [MAIN, (request) => !isFromMain(request)],
  inspect: [MAIN, (request) => isFromMain(request) && request.path !== './inspect.js'],
  commands: [MAIN],
  'node-worker': ['src/entries/node-worker.ts'],
  'culture-worker': ['src/entries/culture-worker.ts'],
};

/**
 * A package that is loaded only on first use stays outside.
 * @type {(isUnreached?: Filter) => Plugin}
 */
function choosing(isUnreached = () => false) {
  /** @type {(request: OnResolveArgs) => OnResolveResult | undefined} */
  const choose = (request) => {
    const { path, kind } = request;
    const isLazy = kind === 'dynamic-import';
    const isOutside = path.startsWith('.') ? isLazy && isUnreached(request) : isLazy || ALWAYS_OUTSIDE.test(path);
    return isOutside && kind !== 'entry-point' ? { path, external: true, sideEffects: false } : undefined;
  };
  return { name: 'choosing', setup: (bundler) => bundler.onResolve({ filter: /./ }, choose) };
}

/**
 * A bundled module that waits for its first use loses its constants, which slows hot loops. Workers load all at once.
 * @type {Plugin}
 */
const eager = {
  name: 'eager',
  setup(bundler) {
    // No module of the engine is imported for its effects, so one of which nothing is used can go.
    bundler.onResolve({ filter: /^\..*\.js$/ }, ({ path, importer, resolveDir }) =>
      importer.endsWith('.ts') ? { path: join(resolveDir, path.replace(/js$/, 'ts')), sideEffects: false } : undefined,
    );
    bundler.onLoad({ filter: /\.ts$/ }, ({ path }) => {
      /** @type {string[]} */
      const imports = [];
      const body = textOf(path).replace(/\bimport\(('\.[^']+')\)/g, (_, target) => {
        imports.push(`import * as eager${imports.length} from ${target};`);
        return `Promise.resolve(eager${imports.length - 1})`;
      });
      return { contents: `${body}\n${imports.join('\n')}`, loader: 'ts' };
    });
  },
};

/**
 * Commander asks for this module at once, though it needs it only for commands that are programs of their own.
 * @type {Plugin}
 */
const lateSpawn = {
  name: 'late spawn',
  setup(bundler) {
    bundler.onResolve({ filter: /^node:child_process$/ }, ({ importer }) =>
      /commander/.test(importer) ? { path: 'spawn', namespace: 'late' } : undefined,
    );
    bundler.onLoad({ filter: /./, namespace: 'late' }, () => ({
      contents: `exports.spawn = (...call) => require('node:child_process').spawn(...call);`,
    }));
  },
};

/** @returns {Promise<void>} */
export async function bundleCommand() {
  const results = await Promise.all(
    Object.entries(BUNDLES).map(([name, [entry, isUnreached]]) =>
      build({
        entryPoints: [entry],
        outfile: `dist/bundles/${name}.cjs`,
        bundle: true,
        metafile: true,
        minifyWhitespace: true,
        minifySyntax: true,
        lineLimit: 200,
        platform: 'node',
        mainFields: ['module', 'main'],
        // The same, without 200 kB of tables for East Asian encodings.
        alias: { '@exodus/bytes/encoding-browser.js': '@exodus/bytes/encoding-lite.js' },
        format: 'cjs',
        target: 'node20',
        define: { 'import.meta.url': 'bundleUrl' },
        banner: { js: `'use strict';const bundleUrl=require('node:url').pathToFileURL(__filename).href;` },
        plugins: [lateSpawn, choosing(isUnreached), ...(name === 'node-worker' ? [eager] : [])],
        logLevel: 'error',
      }),
    ),
  );
  const inputs = Object.assign({}, ...results.map(({ metafile }) => metafile.inputs));
  writeText('dist/bundles/licences.txt', licencesOf({ inputs }));
}
