import fc from 'fast-check';
import { expect, test } from 'vitest';
import { bilinear } from '../../src/core/grid.js';
import { patchedAt } from '../../src/sculpt/patch.js';
import { createTiles, readTiles, writeLayer } from '../../src/sculpt/sparse-layers.js';
import { finerUnderStrokes } from '../../src/world/window/finer-ground.js';

const LATTICE = { spacing: 2, west: -100, north: 100, columns: 201, rows: 201 };

/** Raises whole tiles and parts of tiles, on both sides of the origin. */
function scatteredPatch() {
  const tiles = createTiles(1);
  for (const [west, north, side] of [
    [-64, 63, 32],
    [0, -1, 32],
    [20, 70, 21],
  ])
    writeLayer(
      tiles,
      0,
      { spacing: 2, west, north, columns: side, rows: side },
      new Float32Array(side * side).map((_, i) => 5 + (i % 7)),
    );
  return { spacing: 2, sign: 1, level: 0, tiles, box: [-200, -200, 200, 200] };
}

test('a patch is read between its samples, and finer ground is asked for just where it changes the height', () => {
  const patch = scatteredPatch();
  const whole = { ...LATTICE, data: readTiles(patch.tiles, 0, LATTICE) };
  const finer = finerUnderStrokes([null, patch], { spacing: 7, west: -28, north: 28, columns: 57, rows: 57 });
  const place = fc.integer({ min: -1900, max: 1900 }).map((tenths) => tenths / 10);
  const property = fc.property(place, place, (x, y) => {
    const raised = bilinear(whole, x / 2 + 100, 100 - y / 2);
    expect(patchedAt(patch, x, y, 10)).toBeCloseTo(10 + raised, 9);
    expect(finer(x, y)).toBe(Number(raised >= 0.01));
  });
  fc.assert(property, { seed: 1, numRuns: 5000, unbiased: true });
});

test('a window that a stroke only boxes in needs no finer ground', () => {
  expect(finerUnderStrokes([scatteredPatch()], { spacing: 7, west: -25, north: -15, columns: 9, rows: 9 })).toBeNull();
});
