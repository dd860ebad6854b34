import { describe, expect, it } from 'vitest';
import { LevelFade } from '../../src/three/level-fade.js';
import { waterInView } from '../../src/three/mirror.js';
import { ChunkUniforms } from '../../src/three/shaders/ground.js';
import { puffsOf } from '../../src/three/spray.js';
import { riversOf } from '../../src/water/reaches.js';
import { flowMapOf } from '../../src/world/window/flow-map.js';
import { providerOf, stage } from './support.js';

/** The level of a river that runs east, and falls 20 m between x = 500 and 510. */
const levelAt = (x: number) => 50 - 0.001 * x - 2 * Math.min(10, Math.max(0, x - 500));

function watered(level: (x: number, y: number) => number, ground: (x: number, y: number) => number) {
  const [land, surface] = [providerOf(ground), providerOf(level)];
  return { ...land, window: (area) => ({ ...land.window(area), water: surface.window(area).heights }) };
}

describe('the flow map', () => {
  const points = Array.from({ length: 200 }, (_, i) => [400 + 2 * i, 20, levelAt(400 + 2 * i), 8, 1]);
  const rivers = riversOf([{ points, discharge: 1, end: 1 }]);
  const window = { spacing: 1, west: 400, north: 40, columns: 300, rows: 41 };
  const { velocity, whitewater } = flowMapOf(rivers, window);
  const at = (x: number, y: number) => (40 - y) * 300 + x - 400;

  it("runs downstream at Manning's speed, slower by the bank, and not on land", () => {
    expect([...velocity.subarray(2 * at(450, 20), 2 * at(450, 20) + 2)]).toEqual([7, 0]);
    expect(velocity[2 * at(450, 24)]).toBeLessThan(5);
    expect(velocity[2 * at(450, 39)]).toBe(0);
  });

  it('is white in a fall and in its pool, and clear above and far below', () => {
    expect([490, 506, 600].map((x) => whitewater[at(x, 20)])).toEqual([0, 255, 0]);
    expect(whitewater[at(514, 20)]).toBeGreaterThan(100);
  });

  it('is the same in any window', () => {
    const part = flowMapOf(rivers, { ...window, west: 505, columns: 9, north: 22, rows: 1 });
    expect(part.whitewater).toEqual(whitewater.slice(at(505, 22), at(514, 22)));
    expect(part.velocity).toEqual(velocity.slice(2 * at(505, 22), 2 * at(514, 22)));
  });
});

it('the mirror lies on the water in view, and spray gathers at the foot of a fall', async () => {
  const { show, ground, landscape, navigator, settle } = stage();
  const river = watered(
    (x, y) => (Math.abs(y - 300) < 10 ? levelAt(x) : Number.NaN),
    (x, y) => levelAt(x) - 1 + Math.abs(y - 300) / 10,
  );
  await show(river);
  navigator.mode = 'fly';
  const look = async (x: number, z: number, heading: number, pitch: number) => {
    navigator.pose = { x, y: 300, z, heading, pitch };
    await settle();
    return waterInView(ground().leaves, landscape.outlook);
  };
  expect((await look(480, 55, 270, -10)).level).toBeCloseTo(49.5, 0);
  expect((await look(530, 35, 90, 60)).angle).toBe(0);
  expect((await look(530, 35, 90, -10)).level).toBeCloseTo(29.5, 0);
  const puffs = puffsOf(ground().leaves).sort((a, b) => b[3] - a[3]);
  expect(puffs.every(([x]) => x > 500 && x <= 512)).toBe(true);
  expect(puffs[0][1]).toBeLessThan(31);
});

it('a new level of detail takes over pixel by pixel, or at once if the clock stands', () => {
  const [kept, coarse, fine] = [0, 1, 2].map(() => ({ own: new ChunkUniforms(), isFreed: false }));
  const range = ({ own }) => own.dissolve.value.toArray().map((bound) => +bound.toFixed(3));
  const fade = new LevelFade();
  const frame = (seconds: number, leaves) => {
    fade.tick(seconds);
    return fade.shown(leaves);
  };
  frame(0, [kept, coarse]);
  frame(1, [kept, fine]);
  expect(frame(1.07, [kept, fine])).toHaveLength(3);
  expect([kept, fine, coarse].flatMap(range)).toEqual([0, 1, 0, 0.2, 0.2, 1]);
  expect(frame(2, [kept, fine])).toEqual([kept, fine]);
  expect(frame(2, [kept, coarse])).toEqual([kept, coarse]);
  expect(range(coarse)).toEqual([0, 1]);
});
