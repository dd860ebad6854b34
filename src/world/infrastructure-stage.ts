import type { Operator } from '../graph/operator.js';
import { plain } from '../graph/ports.js';
import type { Infrastructure } from '../level/infrastructure.js';
import { divertRivers } from '../level/rivers/diversions.js';
import { reopenMouths } from '../level/rivers/mouths.js';
import { connectSites } from '../level/roads/connect.js';
import { RoadNetwork } from '../level/roads/network.js';
import { buildRoads } from '../level/roads/roads.js';
import { planSites } from '../level/sites/sites.js';
import type { LevelGround } from '../level/survey.js';
import { riversOf } from '../water/reaches.js';
import type { Rivers } from '../water/rivers.js';
import type { Plan } from './plan/plan.js';
import { type ShapedTerrain, TERRAIN_PORTS, type TerrainLayers, unbuiltTerrain } from './terrain.js';
import { windowBiomes } from './window/paint.js';
import { shapeWindow, surveyOf } from './window/window-pass.js';

/** The terrain with nothing built on it, and each biome's name by its id. */
interface Unbuilt {
  readonly terrain: ShapedTerrain;
  readonly biomes: ReadonlyMap<number, string>;
}

/** The rivers are led round the sites and roads, and are past the reach of symmetry and locks. */
export type Built = { built: { infrastructure: Infrastructure; rivers: Rivers } | null };

export function landOf({ terrain: given, biomes }: Unbuilt, rivers: Rivers, seed: number): LevelGround {
  // A plan must not depend on the resolution of the output.
  const locks = given.locks.map((lock) => ({ ...lock, levels: lock.levels.filter(({ isExtra }) => !isExtra) }));
  const terrain = { ...given, locks, waters: { ...given.waters, rivers }, widestBeds: given.relief.spacing };
  return {
    ...{ size: terrain.size, spacing: terrain.relief.spacing, symmetry: terrain.symmetry, seed, rivers },
    locks,
    survey: (window, infrastructure) => surveyOf({ ...terrain, infrastructure }, window),
    biomes(window): (sample: number) => string | undefined {
      const ids = windowBiomes(terrain, shapeWindow(terrain, window));
      return (sample) => biomes.get(ids[sample]);
    },
  };
}

/** Places the sites, leads rivers round them, builds the roads, and cuts ramps to whatever is still out of reach. */
export const buildInfrastructure: Operator<Plan, TerrainLayers, Built> = {
  id: 'sites and roads',
  inputs: TERRAIN_PORTS,
  outputs: { built: plain<Built['built']>('works', { fallback: null }) },
  async run(plan, layers, { seed, size, window, progress, warn }): Promise<Built> {
    const { sites, roads, mobility } = plan.level;
    const biomes = new Map(plan.types.map(({ id, name }) => [id, name]));
    const unbuilt = { terrain: unbuiltTerrain(plan, layers), biomes };
    const natural = unbuilt.terrain.waters.rivers;
    const pads = planSites(landOf(unbuilt, natural, seed), sites);
    const diverted = divertRivers(natural, pads, window.spacing, size);
    const riverless = landOf(unbuilt, riversOf([]), seed);
    const rivers = reopenMouths(diverted, { sites: pads, ways: [] }, riverless, warn);
    const network = new RoadNetwork(landOf(unbuilt, rivers, seed), pads);
    const pause = (): Promise<void> => progress(0);
    await buildRoads(network, roads, pause);
    network.ease();
    if (mobility.connects && pads.length > 1) await connectSites(network, mobility, pause);
    for (const message of network.warnings()) warn(message, 'road');
    const { infrastructure } = network;
    const reopened = network.ways.length > 0 ? reopenMouths(rivers, infrastructure, riverless, warn) : rivers;
    return { built: { infrastructure, rivers: reopened } };
  },
};
