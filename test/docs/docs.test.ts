import { existsSync, readdirSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { expect, test } from 'vitest';
import { recipeReference } from '../../scripts/recipe-reference.js';
import { PRESETS } from '../../src/world/recipe/text.js';
import { PAGES, pageText } from '../support/manual.js';
import { ROOT } from '../support/programs.js';

const linksOf = (page: string) =>
  [...pageText(page).matchAll(/\]\((?!https?:)([^)#]*)#?([^)]*)\)/g)].map(([, path, anchor]) => ({
    path: path ? join(dirname(page), path) : page,
    anchor,
  }));

const anchorsOf = (page: string) =>
  [...pageText(page).matchAll(/^#+ (.*)/gm)].map(([, heading]) =>
    heading
      .toLowerCase()
      .replace(/[^\w -]/g, '')
      .replaceAll(' ', '-'),
  );

test('the reference is what `npm run docs` writes', () => {
  expect(pageText('docs/reference.md')).toBe(recipeReference());
});

test.each(PAGES)('%s names only files, headings and scripts that exist', (page) => {
  const isBroken = ({ path, anchor }) => !existsSync(join(ROOT, path)) || (anchor && !anchorsOf(path).includes(anchor));
  expect(linksOf(page).filter(isBroken)).toEqual([]);
  const named = (pattern: RegExp) => [...pageText(page).matchAll(pattern)].map((match) => match[1]);
  expect(named(/npx tsx ([\w./-]+)/g).filter((path) => !existsSync(join(ROOT, path)))).toEqual([]);
  const { scripts } = JSON.parse(pageText('package.json'));
  expect(named(/npm run ([\w:]+)/g).filter((name) => !scripts[name])).toEqual([]);
});

test('the README leads to every page, and some page shows every picture', () => {
  const linked = (pages: string[]) => pages.flatMap(linksOf).map(({ path }) => basename(path));
  expect(PAGES.slice(1).filter((page) => !linked(['README.md']).includes(basename(page)))).toEqual([]);
  const shown = linked(PAGES);
  expect(readdirSync(join(ROOT, 'docs/images')).filter((name) => !shown.includes(name))).toEqual([]);
});

test.each(['docs/recipes.md', 'src/cli/init.ts'])('%s lists every preset', (path) => {
  expect(PRESETS.filter((name) => !pageText(path).includes(name))).toEqual([]);
});
