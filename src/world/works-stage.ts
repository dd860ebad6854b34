import * as z from 'zod';
import type { Stage } from '../core/stage.js';
import { connectSites } from '../play/connect.js';
import { divertRivers } from '../play/diversions.js';
import { reopenMouths } from '../play/mouths.js';
import { Network } from '../play/network.js';
import { buildRoads } from '../play/roads.js';
import { planSites } from '../play/sites.js';
import type { Land } from '../play/survey.js';
import type { Works } from '../play/works.js';
import { riversOf } from '../water/reaches.js';
import type { Rivers } from '../water/rivers.js';
import type { LevelPlan } from './level-plan.js';
import { paintWindow } from './paint.js';
import { shapeWindow, surveyOf } from './window-pass.js';
import type { ShapedTerrain } from './world-pass.js';

type Parameters = Pick<LevelPlan, 'sites' | 'roads' | 'gait'>;

interface Reads {
  /** The terrain with nothing built on it, and each biome's name by its id. */
  unbuilt: { readonly terrain: ShapedTerrain; readonly biomes: ReadonlyMap<number, string> };
}

export function landOf({ terrain: given, biomes }: Reads['unbuilt'], rivers: Rivers, seed: number): Land {
  // A plan must not depend on the resolution of the output.
  const locks = given.locks.map((lock) => ({ ...lock, levels: lock.levels.filter(({ isExtra }) => !isExtra) }));
  const terrain = { ...given, locks, waters: { ...given.waters, rivers }, widestBeds: given.relief.spacing };
  return {
    ...{ size: terrain.size, spacing: terrain.relief.spacing, symmetry: terrain.symmetry, seed, rivers },
    locks,
    survey: (window, works) => surveyOf({ ...terrain, works }, window),
    biomes(window): (sample: number) => string | undefined {
      const ids = paintWindow(terrain, shapeWindow(terrain, window)).biomes;
      return (sample) => biomes.get(ids[sample]);
    },
  };
}

/** Places the sites, leads rivers round them, builds the roads, and cuts ramps to whatever is still out of reach. */
export const buildWorks: Stage<Parameters, Reads, { works: Works; rivers: Rivers }> = {
  name: 'sites and roads',
  schema: z.custom<Parameters>(),
  reads: ['unbuilt'],
  writes: ['works', 'rivers'],
  async run(
    { sites, roads, gait },
    { unbuilt },
    { seed, size, window, progress, warn },
  ): Promise<{ works: Works; rivers: Rivers }> {
    const natural = unbuilt.terrain.waters.rivers;
    const pads = planSites(landOf(unbuilt, natural, seed), sites);
    const diverted = divertRivers(natural, pads, window.spacing, size);
    const riverless = landOf(unbuilt, riversOf([]), seed);
    const rivers = reopenMouths(diverted, { sites: pads, ways: [] }, riverless, warn);
    const network = new Network(landOf(unbuilt, rivers, seed), pads);
    const pause = (): Promise<void> => progress(0);
    await buildRoads(network, roads, pause);
    network.ease();
    if (gait.connects && pads.length > 1) await connectSites(network, gait, pause);
    for (const message of network.warnings()) warn(message);
    const { works } = network;
    return { works, rivers: works.ways.length > 0 ? reopenMouths(rivers, works, riverless, warn) : rivers };
  },
};
