import { generate } from '../../src/entries/index.js';
import { riversGeoJson } from '../../src/export/rivers-geojson.js';
import { waterFaults } from '../support/water-rules.js';
import { inspectWorld } from '../support/worlds.js';

export const BARE = { scatter: { enabled: false } };
const SMOOTH = { erosion: { enabled: false }, refine: { enabled: false }, detail: { roughness: 0 }, ...BARE };
const NO_WATER = { rivers: 0, lakes: 'none', sea: false };

/** A kilometre of ground made of patches on a plain 50 m high, with no water. */
export function shaped(patches, rest = {}) {
  const base = [{ type: 'flat', height: 50 }, ...patches.map((patch) => ({ type: 'patch', ...patch }))];
  return { size: 1024, simulation: 129, resolution: 513, base, water: NO_WATER, ...SMOOTH, ...rest };
}

/** A band that runs from south to north. */
export const band = (x, radius, falloff, height) => ({
  points: [
    [x, -2000],
    [x, 3000],
  ],
  radius,
  falloff,
  height,
});

/** It falls gently to the south, and a drawn river runs down the middle. */
export function withRiver(rest = {}, width = 10) {
  const rise = {
    points: [
      [-2000, 1500],
      [3000, 1500],
    ],
    falloff: 2000,
    height: 12,
  };
  return shaped([rise], {
    rivers: [
      {
        points: [
          [512, 1024],
          [470, 700],
          [540, 350],
          [512, 0],
        ],
        width,
        meanders: 0,
      },
    ],
    ...rest,
  });
}

/** Eroded hills with streams. */
export const HILLS = {
  size: 1536,
  simulation: 129,
  resolution: 769,
  base: { type: 'noise', shape: 'none', floor: 200, height: 150, plains: 0.3 },
  water: { width: 3, rivers: 2 },
  ...BARE,
};

export const TREES = {
  defaults: false,
  budget: 3000,
  assets: { tree: { external: true, class: 'trees', density: 40, spacing: 6 } },
};

export const make = (recipe, files?) => generate(recipe, { threads: 1, files });

export const wholeOf = (world, spacing?) =>
  world.window({ x: 0, y: 0, width: world.size[0], height: world.size[1], spacing });

export async function inspected(recipe, set: string[] = []) {
  const made = await inspectWorld(recipe, set);
  const ground = made.whole();
  const rivers = JSON.parse(riversGeoJson(made.terrain.waters.rivers, made.terrain.size));
  return { ...made, ground, rivers, faults: () => waterFaults(ground, rivers) };
}

/** The indices of a window's samples within `radius` of a place. */
export function samplesNear({ columns, rows, spacing, x: west, y: south }, x, y, radius) {
  const away = (i) =>
    Math.hypot(west + (i % columns) * spacing - x, south + (rows - 1 - Math.floor(i / columns)) * spacing - y);
  const near: number[] = [];
  for (let i = 0; i < columns * rows; i++) if (away(i) <= radius) near.push(i);
  return near;
}

export function distanceToLine(points, x, y) {
  return points.slice(1).reduce((least, [bx, by], i) => {
    const [ax, ay] = points[i];
    const share = Math.max(
      0,
      Math.min(1, ((x - ax) * (bx - ax) + (y - ay) * (by - ay)) / ((bx - ax) ** 2 + (by - ay) ** 2 || 1)),
    );
    return Math.min(least, Math.hypot(ax + share * (bx - ax) - x, ay + share * (by - ay) - y));
  }, Infinity);
}

export const lengthOf = (points) =>
  points.slice(1).reduce((sum, [x, y], i) => sum + Math.hypot(x - points[i][0], y - points[i][1]), 0);

export function rowsOf(world, area = { x: 0, y: 0, width: world.size[0], height: world.size[1] }) {
  const { count, asset, x, y, z, yaw, scale } = world.instances(area);
  return Array.from({ length: count }, (_, i) => ({
    name: world.assets[asset[i]].name,
    x: x[i],
    y: y[i],
    z: z[i],
    yaw: yaw[i],
    scale: scale[i],
  }));
}

export const pointsOf = (world) => world.roads.flatMap(({ points }) => points);
