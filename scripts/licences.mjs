import { textOf } from './files.mjs';

const NAMES = ['LICENSE', 'LICENSE.md', 'LICENSE.txt', 'license', 'license.md'];

/**
 * A bundle holds others' code, whose licences ask to travel with it.
 * @type {(metafile: Pick<import('esbuild').Metafile, 'inputs'>) => string}
 */
export function licencesOf({ inputs }) {
  const packages = Object.keys(inputs).map((path) => /^.*node_modules\/(@[^/]+\/)?[^/]+/.exec(path)?.[0]);
  const notices = [...new Set(packages.filter(Boolean))].sort().map((folder) => {
    const { name, license } = JSON.parse(textOf(`${folder}/package.json`));
    return `${name} (${license})\n\n${NAMES.map((file) => textOf(`${folder}/${file}`)).find(Boolean) ?? ''}`;
  });
  return notices.join(`\n${'-'.repeat(80)}\n`);
}
