import { expect, it } from 'vitest';
import { nodeHost } from '../../src/node/host.js';
import { placerOf } from '../../src/world/placement.js';
import { planWorld } from '../../src/world/plan.js';
import { parseRecipe } from '../../src/world/recipe-text.js';
import { withSession } from '../../src/world/session.js';
import { runWorldPass } from '../../src/world/world-pass.js';

it.each([130, 900])('skips no dart that would stand, with %i mm of rain', async (amount) => {
  const recipe = parseRecipe({ size: 400, simulation: 65, climate: { precipitation: { amount } } });
  const { terrain } = await withSession(nodeHost(), { threads: 1, cache: false }, async (session) =>
    runWorldPass(await planWorld(recipe, session), session),
  );
  const placer = placerOf(terrain);
  let standing = 0;
  for (const darts of placer.layers) {
    for (let row = 0; row < darts.lattice.rows; row++)
      for (let column = 0; column < darts.lattice.columns; column++) if (darts.standing(column, row) >= 0) standing++;
  }
  const everyClass = placer.rules.classes.map(() => 1);
  expect(standing).toBeGreaterThan(50);
  expect(placerOf(terrain).place([0, 0, 400, 400], everyClass).count).toBe(standing);
});
