// These libraries look for a .wasm file beside themselves, or import Node's modules or all of three.js. Each becomes
// one module that holds all that it needs, so that it runs alike in Node and under any bundler, with no configuration.
import { build } from 'esbuild';
import { textOf } from './files.mjs';
import { licencesOf } from './licences.mjs';

const JPEG = '@cornerstonejs/codec-libjpeg-turbo-8bit';
// The package carries this one within itself.
const EXR = './node_modules/exrs/node_modules/exrs-raw-wasm-bindgen/exrs_raw_wasm_bindgen';

/** The source of each `#decoders/NAME`. Their types are in src/formats/libraries.d.ts. */
const DECODERS = {
  jpeg: `import start from '${JPEG}/decodewasmjs';
    import wasmBinary from '${JPEG}/decodewasm';
    /*! This software is based in part on the work of the Independent JPEG Group. */
    let compiled;
    export async function startJpeg() {
      const module = await (compiled ??= WebAssembly.compile(wasmBinary));
      return start({ instantiateWasm: (imports, use) => WebAssembly.instantiate(module, imports).then(use) });
    }`,
  'jpeg-rare': `export { default as decode } from 'jpeg-js/lib/decoder.js';`,
  png: `export { applyUnfilter } from './node_modules/fast-png/lib/helpers/apply_unfilter.js';`,
  tiff: `export { GeoTIFF, globals } from 'geotiff';`,
  zip: `export { ZipReader } from '@zip.js/zip.js/lib/zip-core-reader.js';`,
  lerc: `import { load } from 'lerc';
    import wasm from 'lerc/lerc-wasm.wasm';
    export { decode, getBlobInfo } from 'lerc';
    export const startLerc = () =>
      load({ instantiateWasm: (imports, use) => WebAssembly.instantiate(wasm, imports).then((made) => use(made.instance)) });`,
  exr: `import start from '${EXR}.js';
    import wasm from '${EXR}_bg.wasm';
    export { readExr } from '${EXR}.js';
    export const startExr = () => start({ module_or_path: wasm });`,
  'exr-dwa': `import { FloatType } from 'three';
    import { EXRLoader } from 'three/addons/loaders/EXRLoader.js';
    export const decodeDwa = (file) => new EXRLoader().setDataType(FloatType).parse(file).data;`,
};

/**
 * With no `process` to be seen, the libraries never use what they import from Node. Nor are geotiff's decoders used.
 * @type {import('esbuild').Plugin}
 */
const withoutUnused = {
  name: 'without unused',
  setup(bundler) {
    bundler.onResolve({ filter: /^(fs|path|node:\w+)$/ }, ({ path }) => ({ path, namespace: 'none' }));
    bundler.onResolve({ filter: /^\.\// }, ({ path, importer, kind }) =>
      kind === 'dynamic-import' && importer.includes('geotiff') ? { path, namespace: 'none' } : undefined,
    );
    bundler.onLoad({ filter: /./, namespace: 'none' }, () => ({ contents: '' }));
  },
};

/**
 * Changes to the libraries' sources: in which file, what is found, and what replaces it.
 * @type {[RegExp, [string | RegExp, (found: string) => string][]][]}
 */
const MENDS = [
  // The EXR loader of three.js loops for ever where damaged data overruns a block, or a name has no end.
  [
    /EXRLoader\.js$/,
    [
      [
        /function getCode\(.*?getCodeReturn\.c = c/s,
        (source) => source.replaceAll('return false', "throw new Error('a block holds too much')"),
      ],
      ['endOffset ] != 0', () => 'endOffset ] > 0'],
    ],
  ],
  // geotiff takes all text for UTF-8, and so loses the accents of Latin-1. It gives the bytes instead.
  [/imagefiledirectory\.js$/, [["new TextDecoder('utf-8').decode", () => '']]],
  // lerc can only fetch its WebAssembly, and Node takes longer to load `fetch` than to read a small file.
  [/LercDecode\.es\.js$/, [['Module({locateFile:t})', () => 'Module(e)']]],
];

/** @type {import('esbuild').Plugin} */
const mended = {
  name: 'mended',
  setup(bundler) {
    for (const [filter, changes] of MENDS)
      bundler.onLoad({ filter }, ({ path }) => ({
        contents: changes.reduce((source, [found, change]) => {
          const changed = source.replace(found, change);
          if (changed === source) throw new Error(`${path} no longer holds ${found}`);
          return changed;
        }, textOf(path)),
      }));
  },
};

/** @type {(name: string, contents: string, notice?: string) => Promise<import('esbuild').BuildResult<{ metafile: true }>>} */
function bundle(name, contents, notice) {
  return build({
    stdin: { contents, resolveDir: '.' },
    outfile: `dist/decoders/${name}.js`,
    write: notice !== undefined,
    bundle: true,
    minify: true,
    metafile: true,
    format: 'esm',
    target: 'es2022',
    // The bundles of three.js cannot be pruned, whereas its sources can.
    alias: { three: 'three/src/Three.Core.js', 'three/addons': 'three/addons' },
    plugins: [withoutUnused, mended],
    define: { process: 'undefined', 'globalThis.process': 'undefined', 'import.meta.url': '"file:///"' },
    loader: { '.wasm': 'binary' },
    banner: { js: '// @ts-nocheck' },
    footer: { js: `/*!\n${notice}\n*/` },
    logLevel: 'error',
  });
}

/** @returns {Promise<void>} */
export async function bundleDecoders() {
  await Promise.all(
    Object.entries(DECODERS).map(async ([name, contents]) =>
      bundle(name, contents, licencesOf((await bundle(name, contents)).metafile)),
    ),
  );
}
