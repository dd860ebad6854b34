import fc from 'fast-check';
import { expect, test } from 'vitest';
import { random } from '../../src/core/hash.js';
import { drain, openOutlets } from '../../src/water/drainage.js';

function neighbours(cell, { columns, rows }) {
  const [x, y] = [cell % columns, Math.floor(cell / columns)];
  const around = [-1, 0, 1].flatMap((dy) => [-1, 0, 1].map((dx) => [x + dx, y + dy]));
  return around.filter(([u, v]) => u >= 0 && v >= 0 && u < columns && v < rows).map(([u, v]) => v * columns + u);
}

function priorityFlood(grid, outlets) {
  const filled = grid.data.slice();
  const reached = outlets.slice();
  const open = [...outlets.keys()].filter((cell) => outlets[cell]);
  while (open.length > 0) {
    const cell = open.sort((a, b) => filled[b] - filled[a]).pop();
    for (const other of neighbours(cell, grid).filter((next) => !reached[next])) {
      reached[other] = 1;
      filled[other] = Math.max(filled[other], filled[cell]);
      open.push(other);
    }
  }
  return filled;
}

// Few distinct heights make flats and ties; many make pits.
const landscapes = fc
  .record({
    columns: fc.integer({ min: 2, max: 31 }),
    rows: fc.integer({ min: 2, max: 31 }),
    seed: fc.nat(),
    levels: fc.constantFrom(1, 3, 1000),
    jitter: fc.constantFrom(0, 0.95),
    oneOutlet: fc.boolean(),
  })
  .map(({ columns, rows, seed, levels, jitter, oneOutlet }) => {
    const grid = {
      columns,
      rows,
      data: new Float32Array(columns * rows).map((_, i) => Math.floor(levels * random(seed, i)) - 0.4 * levels),
    };
    const outlets = oneOutlet
      ? new Uint8Array(columns * rows).map((_, i) => Number(i === seed % (columns * rows)))
      : openOutlets(grid);
    return { grid, outlets, drainage: drain(grid, outlets, 1, { seed, amount: jitter }) };
  });

test('filling pits equals a plain priority flood', () => {
  const matches = ({ grid, outlets, drainage }) => void expect(drainage.filled).toEqual(priorityFlood(grid, outlets));
  fc.assert(fc.property(landscapes, matches), { seed: 1, numRuns: 150 });
});

test('every cell drains by neighbours to an outlet, and all the rain arrives', () => {
  const drains = ({ grid, outlets, drainage: { receivers, order, flow } }) => {
    const rank = new Map([...order].map((cell, index) => [cell, index]));
    expect(rank.size).toBe(grid.data.length);
    const isSound = (receiver, cell) =>
      outlets[cell]
        ? receiver === cell
        : rank.get(receiver) > rank.get(cell) && neighbours(cell, grid).includes(receiver);
    expect(receivers.every(isSound)).toBe(true);
    expect(flow.reduce((sum, value, cell) => sum + value * outlets[cell], 0)).toBe(grid.data.length);
  };
  fc.assert(fc.property(landscapes, drains), { seed: 2, numRuns: 150 });
});
