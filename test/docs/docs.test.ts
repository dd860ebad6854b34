import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { expect, test } from 'vitest';
import { recipeReference } from '../../scripts/recipe-reference.js';
import { parseRecipe } from '../../src/world/recipe-text.js';
import { ROOT } from '../support/programs.js';
import { inspectWorld } from '../support/worlds.js';

const read = (path) => readFileSync(join(ROOT, path), 'utf8');
const pages = [
  'README.md',
  ...readdirSync(join(ROOT, 'docs'))
    .filter((name) => name.endsWith('.md'))
    .map((name) => `docs/${name}`),
];

test('the reference is what `npm run docs` writes', () => {
  expect(read('docs/reference.md')).toBe(recipeReference());
});

test.each(pages)('%s links only to files that exist', (page) => {
  const targets = [...read(page).matchAll(/\]\((?!https?:|#)([^)#]+)/g)].map((match) => match[1]);
  expect(targets.filter((target) => !existsSync(join(ROOT, dirname(page), target)))).toEqual([]);
});

test('the recipes on the recipes page build', async () => {
  const recipes = [...read('docs/recipes.md').matchAll(/```yaml\n(.*?)```/gs)].map((match) => parseRecipe(match[1]));
  expect(recipes.length).toBeGreaterThan(2);
  for (const recipe of recipes)
    expect((await inspectWorld(recipe, ['simulation=65'])).world.heightRange[1]).toBeGreaterThan(100);
});
