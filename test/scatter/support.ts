import { generate } from '../../src/entries/node.js';
import { nodeHost } from '../../src/node/host.js';
import { planWorld } from '../../src/world/plan/plan.js';
import { parseRecipe } from '../../src/world/recipe/text.js';
import { withSession } from '../../src/world/session.js';
import { runWorldPass } from '../../src/world/world-pass.js';

/** Level, dry ground of one biome. */
export function plain(size: number, scatter, rest = {}) {
  return {
    size,
    simulation: 65,
    resolution: 65,
    base: { type: 'flat', height: 100 },
    refine: { enabled: false },
    erosion: { enabled: false },
    detail: { roughness: 0 },
    water: { rivers: 0 },
    climate: { temperature: { north: 11, south: 11, lapse: 0 }, precipitation: { amount: 1000, shadow: 0, lift: 0 } },
    scatter: { defaults: false, ...scatter },
    ...rest,
  };
}

export function grow(recipe, set: string[] = []) {
  return generate(recipe, { threads: 1, set });
}

export async function terrainOf(recipe) {
  const { terrain } = await withSession(nodeHost(), { threads: 1, cache: false }, async (session) =>
    runWorldPass(await planWorld(parseRecipe(recipe), session), session),
  );
  return terrain;
}

/** The instances of an area, or of the whole world, as objects. */
export function listed(world, area?, options = { full: true }) {
  const found = world.instances(area ?? { x: 0, y: 0, width: world.size[0], height: world.size[1] }, options);
  return Array.from({ length: found.count }, (_, i) => {
    const { name, class: kind, crown, footprint } = world.assets[found.asset[i]];
    const [x, y, z, yaw, scale, variant] = [
      found.x[i],
      found.y[i],
      found.z[i],
      found.yaw[i],
      found.scale[i],
      found.variant[i],
    ];
    return { name, kind, x, y, z, yaw, scale, variant, crown: crown * scale, footprint: footprint * scale };
  });
}

export const gap = (a, b) => Math.sqrt((a.x - b.x) ** 2 + (a.y - b.y) ** 2);
export const nearest = (from, others) =>
  others.reduce((least, other) => (other === from ? least : Math.min(least, gap(from, other))), Infinity);
export const crownsOver = (at, casters) => casters.filter((caster) => gap(at, caster) < caster.crown).length;
export const named = (instances, name: string) => instances.filter((instance) => instance.name === name);
export const keyOf = ({ name, x, y, yaw, scale, variant }) => [name, x, y, yaw, scale, variant].join();

/** A window's heights between its samples. */
export function groundAt({ x: west, y: south, spacing, columns, rows, heights }, x: number, y: number) {
  const [across, down] = [(x - west) / spacing, rows - 1 - (y - south) / spacing];
  const [column, row] = [Math.min(columns - 2, Math.floor(across)), Math.min(rows - 2, Math.floor(down))];
  const at = (east, south) => heights[(row + south) * columns + column + east];
  const along = (south) => at(0, south) + (at(1, south) - at(0, south)) * (across - column);
  return along(0) + (along(1) - along(0)) * (down - row);
}

export function nearestSample({ x: west, y: south, spacing, columns, rows }, x: number, y: number) {
  return (rows - 1 - Math.round((y - south) / spacing)) * columns + Math.round((x - west) / spacing);
}
