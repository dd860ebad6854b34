// `npm run check:release` does the installs, which need the registry.
import { execSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { isBuiltin } from 'node:module';
import { join } from 'node:path';
import { beforeAll, expect, test } from 'vitest';
import { ROOT } from '../support/programs.js';

const read = (path: string) => readFileSync(join(ROOT, path), 'utf8');
const manifest = JSON.parse(read('package.json'));
const locked = Object.entries<{ dev?: true; hasInstallScript?: true; resolved?: string }>(
  JSON.parse(read('package-lock.json')).packages,
).slice(1);

let packed: { size: number; files: { path: string }[] };
beforeAll(() => {
  const listing = execSync('npm pack --dry-run --json --ignore-scripts', { cwd: ROOT, encoding: 'utf8' });
  // Later versions of npm give a mapping in place of a list.
  [packed] = Object.values(JSON.parse(listing.slice(listing.search(/^[[{]/m))));
});

test('the tarball is under 20 MB, and holds the command, the entry points, the studio and the models', () => {
  expect(packed.size).toBeLessThan(20e6);
  const entries = Object.values<string | { default: string }>(manifest.exports).map((entry) =>
    (typeof entry === 'string' ? entry : entry.default).slice(2),
  );
  const wanted = [
    ...entries,
    manifest.bin.verdure,
    'dist/studio/index.html',
    'assets/models/alps-dcgan.model',
    'LICENSE',
  ];
  expect(packed.files.map(({ path }) => path)).toEqual(expect.arrayContaining(wanted));
});

test('its modules import only Node, dependencies and peers', () => {
  const modules = packed.files.filter(({ path }) => /^dist\/(?!studio|bundles|view-page).*\.js$/.test(path));
  const imported = modules.flatMap(({ path }) =>
    [...read(path).matchAll(/(?:^import (?:[^;"]* from )?|\bimport\()"((?:@[\w-]+\/)?\w[\w:.-]*)/gm)].map(
      (match) => match[1],
    ),
  );
  expect(imported).toContain('zod');
  const declared = { ...manifest.dependencies, ...manifest.peerDependencies };
  expect([...new Set(imported)].filter((name) => !declared[name] && !isBuiltin(name))).toEqual([]);
});

test('installing it runs no script, and fetches nothing from outside the registry', () => {
  expect(Object.keys(manifest.scripts).filter((name) => /^(pre|post)?install$/.test(name))).toEqual([]);
  expect(locked.filter(([, { dev, hasInstallScript }]) => hasInstallScript && !dev)).toEqual([]);
  expect(locked.filter(([, { resolved }]) => resolved)).toEqual([]);
  // npm installs a peer by itself unless it is optional, and ONNX Runtime's script downloads more.
  expect(
    Object.keys(manifest.peerDependencies).filter((name) => !manifest.peerDependenciesMeta[name]?.optional),
  ).toEqual([]);
});

test("a clone denies every tool's install script, and leaves its own build on", () => {
  const scripted = locked
    .filter(([, entry]) => entry.hasInstallScript)
    .map(([path]) => path.split('node_modules/').at(-1));
  expect(manifest.allowScripts).toEqual(Object.fromEntries(scripted.map((name) => [name, false])));
  expect(read('.npmrc')).not.toMatch(/^ignore-scripts/m);
});
