import * as z from 'zod';
import { createGrid, type Grid, mapGrid } from '../core/grid.js';
import { flag, quantity } from '../core/parameter.js';
import { blur, resize, windowOf } from '../core/resample.js';
import { type Source, sampleSource } from '../core/source.js';
import { rowStart, type Window } from '../core/window.js';
import type { Operator } from '../graph/operator.js';
import { field, fields } from '../graph/ports.js';

export const refineSchema = z.strictObject({
  enabled: flag('Whether each biome adds its example relief. Default: on, but off under a file base.').optional(),
  baseWeight: quantity('', 0.05, 4, 'wb: the weight of the ground so far, counted from sea level.').default(1),
  exampleWeight: quantity('', 0, 4, "wd: the weight of the biomes' examples.").default(1),
  wavelength: quantity(
    'm',
    1,
    1e6,
    'Forms in the examples longer than about this are left out. Default: a fifth of the world, at most 10 km.',
  ).optional(),
});

export interface Example {
  readonly source: Source;
  readonly strength: number;
}

/** With each biome's opened relief. */
type Parameters = z.output<typeof refineSchema> & { readonly examples: ReadonlyMap<string, Example> };

interface Reads {
  raised: Grid;
  reliefRoom: Grid;
  biomeWeights: Record<string, Grid>;
}

const NEGLIGIBLE = 0.004;

/** By default an example's forms are kept up to this many metres, and up to one part in this many of the world's side. */
const [LONGEST_FORM, FORMS_TO_A_SIDE] = [10_000, 5];
/** A blur removes wavelengths of up to about this many of its standard deviations. */
const WAVELENGTH_SIGMAS = 5;
/** Added relief stays within one over the root of this, times the height above the sea. */
const SATURATION = 1.5;
/** In metres above the sea. */
const LOWEST_LAND = 1e-3;

/** The part of the window in which a biome has any weight. */
function extentOf(weights: Grid, window: Window): Window | undefined {
  let [left, right, top, bottom] = [Infinity, -1, Infinity, -1];
  for (let i = 0; i < weights.data.length; i++) {
    if (weights.data[i] < NEGLIGIBLE) continue;
    left = Math.min(left, i % weights.columns);
    right = Math.max(right, i % weights.columns);
    bottom = Math.floor(i / weights.columns);
    top = Math.min(top, bottom);
  }
  if (right < 0) return undefined;
  const [scaleX, scaleY] = [(window.columns - 1) / (weights.columns - 1), (window.rows - 1) / (weights.rows - 1)];
  const [west, first] = [Math.max(0, Math.floor((left - 1) * scaleX)), Math.max(0, Math.floor((top - 1) * scaleY))];
  const [east, last] = [
    Math.min(window.columns - 1, Math.ceil((right + 1) * scaleX)),
    Math.min(window.rows - 1, Math.ceil((bottom + 1) * scaleY)),
  ];
  return {
    spacing: window.spacing,
    west,
    north: window.north - first,
    columns: east - west + 1,
    rows: last - first + 1,
  };
}

export function usualWavelength(size: readonly number[]): number {
  return Math.min(LONGEST_FORM, Math.sqrt(size[0] * size[1]) / FORMS_TO_A_SIDE);
}

/** h = wb·hb + wd·Σ wi·hdi (Fischer et al. 2020), where hdi is biome i's example less its broad shape. */
export const refine: Operator<Parameters, Reads, { refined: Grid }> = {
  id: 'refine',
  parameters: refineSchema.extend({ examples: z.custom<Parameters['examples']>() }),
  inputs: { raised: field('m'), reliefRoom: field(''), biomeWeights: fields('', { isRaw: true }) },
  outputs: {
    refined: field('m', {
      symmetry: { seam: 0.03 },
      locks: { hint: 'refined', widening: 3, isGround: true, drains: 'if eroded' },
    }),
  },
  reach: () => 'world',
  async run(
    parameters,
    { raised, reliefRoom, biomeWeights },
    { window, size, seaLevel, pool, progress },
  ): Promise<{ refined: Grid }> {
    if (!parameters.enabled) return { refined: raised };
    const wavelength = parameters.wavelength ?? usualWavelength(size);
    const relief = createGrid(window.columns, window.rows).data;
    const present = Object.entries(biomeWeights);
    for (const [index, [name, coarseWeights]] of present.entries()) {
      await progress(index / present.length);
      const example = parameters.examples.get(name);
      const extent = extentOf(coarseWeights, window);
      if (!example || !extent) continue;
      const heights = await sampleSource(example.source, extent, pool);
      const broad = blur(heights, wavelength / WAVELENGTH_SIGMAS / window.spacing).data;
      const weights = windowOf(coarseWeights, size, extent, 'linear').data;
      for (let row = 0, i = 0; row < extent.rows; row++) {
        const first = rowStart(window, extent, row);
        for (let column = 0; column < extent.columns; column++, i++) {
          relief[first + column] += weights[i] * example.strength * (heights.data[i] - broad[i]);
        }
      }
    }
    const room = resize(reliefRoom, window, 'linear').data;
    const refined = mapGrid(raised, (height, i) => {
      if (height <= seaLevel) return height;
      const ground = parameters.baseWeight * (height - seaLevel);
      const added = parameters.exampleWeight * room[i] * relief[i];
      // Relief saturates short of the height above the sea, so that no coast moves.
      return (
        seaLevel +
        Math.max(
          LOWEST_LAND,
          ground + (added * ground) / Math.sqrt(ground * ground + SATURATION * added * added + 1e-12),
        )
      );
    });
    return { refined };
  },
};
