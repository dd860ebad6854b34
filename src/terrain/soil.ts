import * as z from 'zod';
import { createGrid, type Grid, mapGrid } from '../core/grid.js';
import { clamp, log, smoothstep } from '../core/maths.js';
import { smoothNoiseGrid } from '../core/noise.js';
import { quantity } from '../core/parameter.js';
import { blur, resize, slopeOf } from '../core/resample.js';
import { coarser, type Window } from '../core/window.js';
import type { Operator } from '../graph/operator.js';
import type { Port, Unit } from '../graph/ports.js';
import { field, plain, scalar } from '../graph/ports.js';
import { forSamplesNearRivers } from '../water/carve.js';
import type { Water } from '../water/water.js';
import { water } from '../water/water.js';
import { CHARACTER_PORTS, type CharacterLayers, traitOver } from './character.js';
import type { Eroded } from './erode.js';
import { type Bedrock, dipOver, hardnessOver } from './geology.js';

export const SOIL_TYPES = ['rock', 'gravel', 'sand', 'loam', 'clay', 'peat'] as const;

export const soilSchema = z.strictObject({
  depth: quantity('', 0, 5, 'Factor on the depth of the soil; thin soil bares more rock.').default(1),
  beaches: quantity('', 0, 5, 'How far up low coasts sand reaches.').default(1),
});

interface Reads extends CharacterLayers, Water, Omit<Eroded, 'wear'> {
  bedrock: Bedrock;
  shield: Grid | null;
  temperature: Grid;
  precipitation: Grid;
}

export interface Soil {
  /** In metres. */
  soilDepth: Grid;
  /** An index into SOIL_TYPES for each cell of the simulation grid. */
  soilTypes: Uint8Array;
  /** The rest run from 0 to 1. */
  sand: Grid;
  gravel: Grid;
  wetness: Grid;
  /** How actively finer gullies form: not at all at shores, on fresh sediment and in sand. It may pass 1. */
  vigour: Grid;
  /** How much thin beds stand out as ledges, and their offset from level in metres. */
  ledges: Grid;
  dips: Grid;
  /** About -1 to 1: richer and poorer ground, which makes woods and clearings about `patchSize` metres across. */
  fertility: Grid;
  patchSize: number;
}

function nearRivers({ rivers }: Water, window: Window): Grid {
  const near = createGrid(window.columns, window.rows);
  const reach = (width: number): number => 0.8 * width + 2.2 * window.spacing;
  forSamplesNearRivers(rivers, window, reach, (sample, distance, point) => {
    const radius = reach(rivers.points[point + 3]);
    near.data[sample] = Math.max(near.data[sample], smoothstep(radius, radius - 1.6 * window.spacing, distance));
  });
  return near;
}

/** A field that paint reads, and that locks therefore keep. */
function kept(hint: string, unit: Unit = ''): Port<Grid> {
  return field(unit, { symmetry: { seam: 0.01 }, locks: { hint, widening: 1 } });
}

/** Soil is made where it is warm and wet, slides off slopes, and gathers where sediment and water do. */
export const soil: Operator<z.output<typeof soilSchema>, Reads, Soil> = {
  id: 'soil',
  parameters: soilSchema,
  inputs: {
    ...CHARACTER_PORTS,
    ...water.outputs,
    eroded: field('m'),
    deposits: field('m'),
    scree: field('m'),
    duneSand: field(''),
    bedrock: plain<Bedrock>('bedrock'),
    shield: field(''),
    temperature: field('°C'),
    precipitation: field('mm/year'),
  },
  outputs: {
    soilDepth: kept('soilDepth', 'm'),
    soilTypes: plain<Uint8Array>('soil types'),
    sand: kept('sand'),
    gravel: kept('gravel'),
    wetness: kept('wetness'),
    vigour: field(''),
    ledges: field(''),
    dips: field('m'),
    fertility: kept('patches'),
    patchSize: scalar('m'),
  },
  reach: () => 'world',
  async run(parameters, layers, { window, seaLevel, seed }): Promise<Soil> {
    const { eroded, bedrock, temperature, precipitation, shores } = layers;
    const { spacing } = window;
    const coarse = coarser(window, 257);
    const spread = (grid: Grid): Float32Array => resize(grid, window, 'linear').data;
    const coarseHardness = hardnessOver(coarse, bedrock);
    const weathering = mapGrid(
      precipitation,
      (rain, i) => smoothstep(-7, 9, temperature.data[i]) * (0.15 + Math.sqrt(Math.min(rain, 2500) / 1000)),
    );
    const shoreline = mapGrid(
      smoothNoiseGrid(coarse, { seed, wavelength: 5 * bedrock.scale, octaves: 2 }),
      (value) => parameters.beaches * (0.0035 * bedrock.scale + 0.6) * (0.3 + 1.3 * value),
    );
    const [hardness, made, beachTop, celsius] = [coarseHardness, weathering, shoreline, temperature].map(spread);
    const [deposits, scree, dunes, dissection] = [
      layers.deposits,
      layers.scree,
      layers.duneSand,
      traitOver(layers, 'dissection'),
    ].map(spread);
    const slopes = slopeOf(eroded, spacing).data;
    const banks = nearRivers(layers, window).data;
    const wet = { ...eroded, data: Float32Array.from(shores.wet) };
    const nearStill = blur(
      mapGrid(wet, (kind) => Math.min(kind, 1)),
      1.2,
    ).data;
    const nearSea = blur(
      mapGrid(wet, (kind) => Number(kind === 1)),
      (0.09 * bedrock.scale) / spacing,
    ).data;
    // The topographic wetness index, of flow per metre of contour over slope, scaled to about 0..1.
    const index = mapGrid(layers.discharge, (flow, i) =>
      shores.wet[i]
        ? 0.7
        : clamp(log((flow * 1.5e6) / (spacing * bedrock.scale * (slopes[i] + 0.01)) + 1e-9) / 7 + 0.75, 0, 1),
    );
    const wetness = blur(index, 1);
    const patchSize = 1.7 * bedrock.scale;
    const patches = smoothNoiseGrid(window, { seed: seed + 1, wavelength: patchSize, octaves: 4, gain: 0.62 });

    const [soilDepth, sand, gravel, vigour] = [0, 1, 2, 3].map(() => createGrid(window.columns, window.rows));
    const soilTypes = new Uint8Array(slopes.length);
    for (let i = 0; i < slopes.length; i++) {
      const slope = slopes[i];
      const fresh = Math.min(1, deposits[i] / (0.002 * bedrock.scale));
      const beach =
        smoothstep(0.01, 0.12, nearSea[i]) *
        smoothstep(1.3 * beachTop[i], 0.5 * beachTop[i], eroded.data[i] - seaLevel) *
        smoothstep(0.45, 0.15, slope);
      sand.data[i] = shores.wet[i] === 1 ? 1 : Math.max(dunes[i], beachTop[i] > 0 ? beach : 0);
      const barren = Math.max(0, 1 - 1.6 * made[i]);
      gravel.data[i] = Math.min(
        1,
        (scree[i] / (0.06 * spacing)) * (0.35 + barren) + barren * fresh * smoothstep(0.03, 0.12, slope),
      );
      soilDepth.data[i] =
        parameters.depth *
        Math.max(
          0,
          (made[i] * (0.55 + 2.6 * wetness.data[i] + 0.5 * patches.data[i])) /
            (Math.sqrt(hardness[i]) * (1 + 2 * slope * slope)) +
            1.5 * fresh +
            2 * sand.data[i],
        );
      wetness.data[i] = Math.max(wetness.data[i], 0.9 * banks[i]);
      const calm = Math.max(
        banks[i],
        Math.min(1, 3 * nearStill[i]),
        0.85 * fresh,
        sand.data[i],
        layers.shield?.data[i] ?? 0,
      );
      vigour.data[i] =
        (1 - calm) *
        (0.45 + 0.55 * dissection[i]) *
        clamp(0.75 - 0.7 * patches.data[i] + 0.6 * (hardness[i] - 1), 0.2, 1.6);
      const sodden = wetness.data[i] > 0.7 && slope < 0.05;
      const fine = sodden && celsius[i] < 8 ? 5 : sodden || fresh > 0.5 ? 4 : 3;
      soilTypes[i] = sand.data[i] > 0.5 ? 2 : gravel.data[i] > 0.5 ? 1 : soilDepth.data[i] < 0.12 ? 0 : fine;
    }
    const ledges = mapGrid(
      resize(traitOver(layers, 'strata'), coarse),
      (amount, i) => clamp(0.15 + amount, 0, 1) * smoothstep(0.7, 1.3, coarseHardness.data[i]),
    );

    return {
      fertility: patches,
      patchSize,
      soilDepth,
      soilTypes,
      sand,
      gravel,
      wetness,
      vigour,
      ledges,
      dips: dipOver(coarse, bedrock),
    };
  },
};
