import { execFileSync } from 'node:child_process';
import { cpSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { build } from 'esbuild';
import { expect, test } from 'vitest';
import { blocksIn, sectionOf } from '../support/manual.js';
import { ROOT, scratchFolder } from '../support/programs.js';

const copy = scratchFolder();
const read = (path: string) => readFileSync(join(copy, path), 'utf8');

function applyDiff(diff: string) {
  for (const [, path, hunks] of diff.matchAll(/^--- (\S+)\n((?:(?!--- ).*\n)*)/gm)) {
    for (const hunk of hunks.split('@@\n')) {
      const side = (other: RegExp) => hunk.replace(other, '').replace(/^./gm, '');
      const [before, after] = [side(/^\+.*\n/gm), side(/^-.*\n/gm)];
      expect(read(path).split(before), `${path} should have, once:\n${before}`).toHaveLength(2);
      writeFileSync(join(copy, path), read(path).split(before).join(after));
    }
  }
}

test("the architecture page's source, step, stage, species and target work as they are written", async () => {
  for (const name of ['src', 'presets']) cpSync(join(ROOT, name), join(copy, name), { recursive: true });
  for (const name of ['node_modules', 'assets']) symlinkSync(join(ROOT, name), join(copy, name), 'junction');
  for (const name of ['engines', 'package.json', 'dist/decoders'])
    cpSync(join(ROOT, name), join(copy, name), { recursive: true });
  for (const { language, file, code } of blocksIn(sectionOf('docs/architecture.md', 'Adding to it'))) {
    if (language === 'diff') applyDiff(code);
    else writeFileSync(join(copy, file), code);
  }
  const { embedPresets } = await import('../../scripts/embed-presets.mjs');
  const { writeDeclarations } = await import('../../scripts/gather-operators.mjs');
  process.chdir(copy);
  embedPresets();
  await writeDeclarations();
  process.chdir(ROOT);

  const use = `
    import { build, generate } from './src/entries/node.js';
    const options = { threads: 1, cache: false };
    const set = ['simulation=129', 'resolution=129', 'scatter.enabled=false', 'targets.textureSize=64'];
    await build('added.yaml', { ...options, set, out: 'out', targets: ['points'] });
    const world = await generate({ size: 1000, simulation: 65 }, options);
    const { asset } = world.instances({ x: 300, y: 300, width: 400, height: 400 }, { full: true, classes: ['flowers'] });
    console.log([...new Set(asset)].map((index) => world.assets[index].name).join());`;
  const outfile = join(copy, 'dist/bundles/use.mjs');
  await build({
    stdin: { contents: use, resolveDir: copy },
    outfile,
    bundle: true,
    packages: 'external',
    platform: 'node',
    format: 'esm',
  });
  expect(execFileSync(process.execPath, [outfile], { cwd: copy, encoding: 'utf8' })).toContain('blue-star');

  const points = read('out/points/x0_y0/ground.xyz')
    .split('\n')
    .map((line) => line.split(' ').map(Number));
  expect([points.length, ...points[0].slice(0, 2)]).toEqual([129 * 129, 0, 1000]);
  // A swell of 40 m about 100 m has its crest at 140 m and its trough at 60 m, and both sink by 10 m. The mesa cuts the crest.
  const heightAt = (east: number) => points.find(([x, y]) => x === east && y === 500)[2];
  expect(Math.abs(heightAt(250) - 120)).toBeLessThan(2);
  expect(Math.abs(heightAt(750) - 50)).toBeLessThan(2);
});
