// esbuild splits code by file, so a page that imports one name from an entry point would load all that any worker
// takes from it. This sends each of the studio's imports straight to the module that the entry point has it from.
import { dirname, resolve } from 'node:path';
import { textOf } from './files.mjs';

const ENTRY_IMPORT = /^(import|export) (type )?\{([^}]*)\} from 'verdure(?:\/(\w+))?';/gm;
const RE_EXPORT = /^export (?:type )?(?:\{([^}]*)\}|\*) from '(.*)\.js';/gm;

/** @type {(list: string) => string[]} */
const valuesIn = (list) =>
  list
    .split(',')
    .map((item) => item.trim())
    .filter((item) => item !== '' && !item.startsWith('type '));

/**
 * The module of each name that a file re-exports.
 * @type {(file: string) => [string, string][]}
 */
function originsIn(file) {
  return [...textOf(file).matchAll(RE_EXPORT)].flatMap(([, list, path]) => {
    const origin = resolve(dirname(file), `${path}.ts`);
    return list === undefined
      ? originsIn(origin)
      : valuesIn(list).map((name) => /** @type {[string, string]} */ ([name, origin]));
  });
}

/** @type {import('esbuild').Plugin} */
export const directImports = {
  name: 'direct imports',
  setup(bundler) {
    /** @type {Record<string, Map<string, string>>} */
    const origins = {};
    /** @type {(statement: string, verb: string, isType: string | undefined, list: string, entry?: string) => string} */
    const direct = (_, verb, isType, list, entry = 'index') => {
      const file = resolve(`src/entries/${entry}.ts`);
      origins[entry] ??= new Map(originsIn(file));
      return valuesIn(isType ? '' : list)
        .map((item) => `${verb} { ${item} } from ${JSON.stringify(origins[entry].get(item.split(' ')[0]) ?? file)};`)
        .join('');
    };
    bundler.onLoad({ filter: /[\\/]studio[\\/].*\.tsx?$/ }, ({ path }) => ({
      contents: textOf(path).replace(ENTRY_IMPORT, direct),
      loader: 'default',
    }));
  },
};
