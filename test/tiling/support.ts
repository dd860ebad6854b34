import { createHash } from 'node:crypto';
import { readdirSync, readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from 'vitest';
import { buildWith } from '../../src/build/build.js';

/** Plants that need no meshes. */
export const MARKERS = {
  defaults: false,
  assets: {
    tree: { external: true, class: 'trees', density: 60, cover: { forest: 1, grass: 0.1 } },
    bush: { external: true, class: 'shrubs', density: 40, shade: 'needs', freshWater: [2, 200] },
  },
};

/** The digest of every file in a folder, hidden ones too. */
export function digestsOf(folder: string) {
  const names = readdirSync(folder, { recursive: true }).map(String).sort();
  const digest = (name: string) =>
    createHash('sha1')
      .update(readFileSync(join(folder, name)))
      .digest('hex');
  return Object.fromEntries(
    names.filter((name) => statSync(join(folder, name)).isFile()).map((name) => [name, digest(name)]),
  );
}

/** What a build hands to those who make its tiles. */
export async function tileContextOf(recipe, out: string, options = {}) {
  let context = null;
  const use = (given) => {
    context = given;
    throw new Error('enough');
  };
  const openFarm = async () => ({ use, close: async () => {} });
  const building = buildWith(recipe, { out, threads: 1, tile: 128, cache: false, ...options }, { openFarm });
  await expect(building).rejects.toThrow('enough');
  return context;
}
