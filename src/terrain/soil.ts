import * as z from 'zod';
import { defineLoop, type Floats, inBands, type RowLoop } from '../core/bands.js';
import { withFields } from '../core/fields.js';
import { createGrid, type Grid, mapGrid } from '../core/grid.js';
import { clamp, log, smoothstep } from '../core/maths.js';
import { smoothNoiseGrid } from '../core/noise.js';
import { quantity } from '../core/parameter.js';
import { blur, resize, slopeOf } from '../core/resample.js';
import { coarser, type Window } from '../core/window.js';
import type { Frame, Operator } from '../graph/operator.js';
import { field, type Port, plain, scalar, type Unit } from '../graph/ports.js';
import { forSamplesNearRivers } from '../water/near-rivers.js';
import { type Water, water } from '../water/water.js';
import { CHARACTER_PORTS, type CharacterLayers, traitOver } from './character.js';
import type { Eroded } from './erode.js';
import { type Bedrock, dipOver, hardnessOver } from './geology.js';
import { allValuesOn } from './process.js';
import { OUTCROP_PORTS, type Outcrop } from './slopes/outcrop.js';

export const SOIL_TYPES = ['rock', 'gravel', 'sand', 'loam', 'clay', 'peat'] as const;

export const soilSchema = z.strictObject({
  depth: quantity('', 0, 5, 'Factor on the depth of the soil; thin soil bares more rock.').default(1),
  beaches: quantity('', 0, 5, 'How far up low coasts sand reaches.').default(1),
});

interface Reads extends CharacterLayers, Water, Omit<Eroded, 'wear'>, Omit<Outcrop, 'beds'> {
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
  /** Bare rock. */
  outcrop: Grid;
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

const [ROCK, GRAVEL, SAND, LOAM, CLAY, PEAT] = SOIL_TYPES.keys();
const COARSE_RESOLUTION = 257;
// A length "in scales" is in spacings of the side valleys. A slope is rise over run, and a pair is the two ends of a ramp.

/** A bank reaches this many widths of its river and this many cells, and fades over the last cells. */
const BANK = { widths: 0.8, cells: 2.2, fade: 1.6, wetness: 0.9 };
/** Rock weathers from `celsius`, a little when dry, and with the root of rain over `usualRain`, in mm a year. */
const WEATHERING = { celsius: [-7, 9], dry: 0.15, usualRain: 1000, mostRain: 2500 } as const;
/** Sand reaches up `scales` plus `metres`, times `least` plus `swing` times a noise whose wavelength is in scales. */
const BEACH_TOP = { scales: 0.0035, metres: 0.6, least: 0.3, swing: 1.3, wavelength: 5 };
/** Sand lies by the share of sea within a blur in scales, by height as a share of the beach's top, and by slope. */
const BEACH = { blur: 0.09, sea: [0.01, 0.12], height: [1.3, 0.5], slope: [0.45, 0.15] } as const;
/** Between these shares of surf, a beach turns from sand to shingle. */
const SHINGLE_SURF = [0.35, 0.7] as const;
/** A factor on the share of sea nearby, from which level rock stays bare. Elsewhere it takes these slopes. */
const [SHORE_ROCK, OUTCROP_SLOPE] = [40, [0.15, 0.4] as const];
/** Mud lies within a blur of so many scales of a river's banks, and wholly from this share of bank. */
const MOUTH = { blur: 0.16, banks: [0.04, 0.14] } as const;
/** Flow in m³/s times `area` stands for a catchment in m². The index's logarithm spans `span` round `middle`. */
const WETNESS = { area: 1.5e6, leastSlope: 0.01, span: 7, middle: 0.75, underWater: 0.7 };
/** The wavelength is in scales. */
const FERTILITY = { wavelength: 1.7, octaves: 4, gain: 0.62 };
/** In scales: deposits this deep are wholly fresh. */
const FRESH_DEPTH = 0.002;
/** Scree `depth` cells deep is all gravel where barren, and `least` of it elsewhere. Weathering of 1 / `covering` ends barrenness. */
const SCREE = { depth: 0.06, least: 0.35, covering: 1.6, slope: [0.03, 0.12] } as const;
/** In metres of soil, for a unit of each; `steep` thins it with the square of the slope. Erosion leaves a `mantle` where it bares no rock. */
const DEPTH = { weathered: 0.55, wet: 2.6, fertile: 0.5, fresh: 1.5, sand: 2, steep: 2, mantle: 0.1 };
/** Gullies are stilled near still water, blurred over `blur` cells, on fresh deposits, and on banks. */
const CALM = { blur: 1.2, water: 3, fresh: 0.8, banks: 0.7 };
/** Factors on how actively gullies form. */
const VIGOUR = { least: 0.45, dissected: 0.55, usual: 0.75, fertile: 0.7, hard: 0.6, limits: [0.2, 1.6] } as const;
/** Sodden ground is this wet and this level, and is peat below this many °C. */
const SODDEN = { wetness: 0.7, slope: 0.05, celsius: 8 };
/** In metres: thinner soil counts as rock. */
const THINNEST_SOIL = 0.12;
/** Every biome has `least` of ledges, where the rock is hard enough. */
const LEDGES = { least: 0.15, hardness: [0.7, 1.3] } as const;

function nearRivers({ rivers }: Water, window: Window): Grid {
  const near = createGrid(window.columns, window.rows);
  const reach = (width: number): number => BANK.widths * width + BANK.cells * window.spacing;
  forSamplesNearRivers(rivers, window, reach, (sample, distance, point) => {
    const radius = reach(rivers.points[point + 3]);
    near.data[sample] = Math.max(near.data[sample], smoothstep(radius, radius - BANK.fade * window.spacing, distance));
  });
  return near;
}

/** The topographic wetness index, of flow per metre of contour over slope, scaled to about 0..1. */
export const wetnessLoop: RowLoop<
  Floats<'flow' | 'slopes'> & { wet: Uint8Array; spacing: number; scale: number },
  Floats<'index'>
> = defineLoop({
  name: 'wetness',
  outputs: { index: Float32Array },
  fill({ flow, slopes, wet, spacing, scale }, { index }, { first, end }) {
    for (let i = first; i < end; i++) {
      const ratio = (flow[i] * WETNESS.area) / (spacing * scale * (slopes[i] + WETNESS.leastSlope));
      index[i] = wet[i] ? WETNESS.underWater : clamp(log(ratio + 1e-9) / WETNESS.span + WETNESS.middle, 0, 1);
    }
  },
});

/** What both of the loops below read. */
type Surface = Floats<'slopes' | 'deposits' | 'made'> & { readonly scale: number };
type Shore = Floats<'eroded' | 'nearSea' | 'beachTop'> & { readonly wet: Uint8Array; readonly seaLevel: number };
type Moisture = Floats<'damp' | 'banks' | 'nearStill' | 'celsius'>;
type Loose = Floats<'sand' | 'gravel' | 'outcrop'>;

/** 0 to 1: how wholly new sediment covers the ground. */
function freshness(deposit: number, scale: number): number {
  return Math.min(1, deposit / (FRESH_DEPTH * scale));
}

export const looseLoop: RowLoop<
  Surface & Shore & Floats<'scree' | 'dunes' | 'bareRock' | 'surf' | 'mouths'> & { spacing: number },
  Loose
> = defineLoop({
  name: 'sand and gravel',
  outputs: { sand: Float32Array, gravel: Float32Array, outcrop: Float32Array },
  fill(inputs, { sand, gravel, outcrop }, { first, end }) {
    const { slopes, deposits, made, scale, eroded, nearSea, beachTop, wet, seaLevel, scree, dunes, spacing } = inputs;
    const { bareRock, surf, mouths } = inputs;
    for (let i = first; i < end; i++) {
      const slope = slopes[i];
      const fresh = freshness(deposits[i], scale);
      const beach =
        smoothstep(BEACH.sea[0], BEACH.sea[1], nearSea[i]) *
        smoothstep(BEACH.height[0] * beachTop[i], BEACH.height[1] * beachTop[i], eroded[i] - seaLevel) *
        smoothstep(BEACH.slope[0], BEACH.slope[1], slope);
      // A step may have levelled the rock since. Only at a shore does it stay bare then.
      outcrop[i] = bareRock[i] * Math.max(smoothstep(...OUTCROP_SLOPE, slope), Math.min(1, SHORE_ROCK * nearSea[i]));
      const shore = beachTop[i] > 0 ? beach * (1 - outcrop[i]) : 0;
      const shingle = smoothstep(...SHINGLE_SURF, surf[i]);
      sand[i] = wet[i] === 1 ? 1 : Math.max(dunes[i], shore * (1 - shingle) * (1 - mouths[i]));
      const barren = Math.max(0, 1 - SCREE.covering * made[i]);
      gravel[i] = Math.min(
        1,
        (scree[i] / (SCREE.depth * spacing)) * (SCREE.least + barren) +
          shore * shingle +
          barren * fresh * smoothstep(SCREE.slope[0], SCREE.slope[1], slope),
      );
    }
  },
});

export const soilLoop: RowLoop<
  Surface &
    Loose &
    Moisture &
    Floats<'dissection' | 'hardness' | 'fertility'> & { shield?: Float32Array; depth: number; mantle: number },
  Floats<'soilDepth' | 'wetness' | 'vigour'> & { soilTypes: Uint8Array }
> = defineLoop({
  name: 'soil',
  outputs: { soilDepth: Float32Array, wetness: Float32Array, vigour: Float32Array, soilTypes: Uint8Array },
  fill(inputs, { soilDepth, wetness, vigour, soilTypes }, { first, end }) {
    const { slopes, deposits, made, scale, sand, gravel, outcrop, damp, banks, nearStill, celsius } = inputs;
    const { dissection, hardness, fertility, shield, depth, mantle } = inputs;
    for (let i = first; i < end; i++) {
      const slope = slopes[i];
      const fresh = freshness(deposits[i], scale);
      soilDepth[i] =
        depth *
        (1 - outcrop[i]) *
        Math.max(
          0,
          (made[i] * (DEPTH.weathered + DEPTH.wet * damp[i] + DEPTH.fertile * fertility[i])) /
            (Math.sqrt(hardness[i]) * (1 + DEPTH.steep * slope * slope)) +
            mantle +
            DEPTH.fresh * fresh +
            DEPTH.sand * sand[i],
        );
      wetness[i] = Math.max(damp[i], BANK.wetness * banks[i]);
      const calm = Math.max(
        CALM.banks * banks[i],
        Math.min(1, CALM.water * nearStill[i]) * (1 - outcrop[i]),
        CALM.fresh * fresh,
        sand[i],
        shield?.[i] ?? 0,
      );
      vigour[i] =
        (1 - calm) *
        (VIGOUR.least + VIGOUR.dissected * dissection[i]) *
        clamp(
          VIGOUR.usual - VIGOUR.fertile * fertility[i] + VIGOUR.hard * (hardness[i] - 1),
          VIGOUR.limits[0],
          VIGOUR.limits[1],
        );
      const sodden = wetness[i] > SODDEN.wetness && slope < SODDEN.slope;
      const fine = sodden && celsius[i] < SODDEN.celsius ? PEAT : sodden || fresh > 0.5 ? CLAY : LOAM;
      soilTypes[i] = sand[i] > 0.5 ? SAND : gravel[i] > 0.5 ? GRAVEL : soilDepth[i] < THINNEST_SOIL ? ROCK : fine;
    }
  },
});

/** 0 to 1: the share of the cells within about `cells` whose kind of water is counted. */
function nearWater(wet: Uint8Array, isCounted: (kind: number) => boolean, window: Window, cells: number): Float32Array {
  return withFields(() => {
    const marks = createGrid(window.columns, window.rows);
    for (let i = 0; i < wet.length; i++) if (isCounted(wet[i])) marks.data[i] = 1;
    return blur(marks, cells).data;
  });
}

function makeSoil(parameters: z.output<typeof soilSchema>, layers: Reads, { window, seaLevel, seed }: Frame): Soil {
  const { eroded, bedrock, temperature, precipitation, shores } = layers;
  const { spacing } = window;
  const coarse = coarser(window, COARSE_RESOLUTION);
  const coarseHardness = hardnessOver(coarse, bedrock);
  const weathering = mapGrid(
    precipitation,
    (rain, i) =>
      smoothstep(WEATHERING.celsius[0], WEATHERING.celsius[1], temperature.data[i]) *
      (WEATHERING.dry + Math.sqrt(Math.min(rain, WEATHERING.mostRain) / WEATHERING.usualRain)),
  );
  const shoreline = mapGrid(
    smoothNoiseGrid(coarse, { seed, wavelength: BEACH_TOP.wavelength * bedrock.scale, octaves: 2 }),
    (value) =>
      parameters.beaches *
      (BEACH_TOP.scales * bedrock.scale + BEACH_TOP.metres) *
      (BEACH_TOP.least + BEACH_TOP.swing * value),
  );
  const { scale } = bedrock;
  const { wet } = shores;
  const slopes = slopeOf(eroded, spacing).data;
  const surface = { slopes, scale, ...allValuesOn({ made: weathering, deposits: layers.deposits }, window) };
  const [banks, none] = [nearRivers(layers, window), createGrid(2, 2)];
  const mouths = mapGrid(blur(resize(banks, coarse), (MOUTH.blur * scale) / coarse.spacing), (share) =>
    smoothstep(...MOUTH.banks, share),
  );
  const loose = withFields(() => {
    const rock = allValuesOn(
      { bareRock: layers.bareRock ?? none, surf: layers.surf ?? none, mouths: layers.surf ? mouths : none },
      window,
    );
    const fields = allValuesOn({ eroded, beachTop: shoreline, scree: layers.scree, dunes: layers.duneSand }, window);
    const nearSea = nearWater(wet, (kind) => kind === 1, window, (BEACH.blur * scale) / spacing);
    return inBands(looseLoop, { ...surface, ...fields, ...rock, nearSea, wet, seaLevel, spacing }, window);
  });
  const onWindow = (data: Float32Array): Grid => ({ columns: window.columns, rows: window.rows, data });
  const damp = withFields(() => {
    const { index } = inBands(wetnessLoop, { flow: layers.discharge.data, slopes, wet, spacing, scale }, window);
    return blur(onWindow(index), 1).data;
  });
  const nearStill = nearWater(wet, (kind) => kind > 0, window, CALM.blur);
  const patchSize = FERTILITY.wavelength * scale;
  const fertility = smoothNoiseGrid(window, { ...FERTILITY, seed: seed + 1, wavelength: patchSize });
  const dissection = traitOver(layers, 'dissection');
  const fields = allValuesOn({ hardness: coarseHardness, celsius: temperature, dissection, banks, fertility }, window);
  const { soilDepth, wetness, vigour, soilTypes } = inBands(
    soilLoop,
    {
      ...surface,
      ...loose,
      ...fields,
      damp,
      nearStill,
      shield: layers.shield?.data,
      depth: parameters.depth,
      mantle: layers.bareRock ? DEPTH.mantle : 0,
    },
    window,
  );
  const ledges = mapGrid(
    resize(traitOver(layers, 'strata'), coarse),
    (amount, i) => clamp(LEDGES.least + amount, 0, 1) * smoothstep(...LEDGES.hardness, coarseHardness.data[i]),
  );

  return {
    fertility,
    patchSize,
    soilTypes,
    soilDepth: onWindow(soilDepth),
    sand: onWindow(loose.sand),
    gravel: onWindow(loose.gravel),
    outcrop: onWindow(loose.outcrop),
    wetness: onWindow(wetness),
    vigour: onWindow(vigour),
    ledges,
    dips: dipOver(coarse, bedrock),
  };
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
    bareRock: OUTCROP_PORTS.bareRock,
    surf: OUTCROP_PORTS.surf,
    temperature: field('°C'),
    precipitation: field('mm/year'),
  },
  outputs: {
    soilDepth: kept('soilDepth', 'm'),
    soilTypes: plain<Uint8Array>('soil types'),
    sand: kept('sand'),
    gravel: kept('gravel'),
    outcrop: field('', { symmetry: { seam: 0.01 } }),
    wetness: kept('wetness'),
    vigour: field(''),
    ledges: field(''),
    dips: field('m'),
    fertility: kept('patches'),
    patchSize: scalar('m'),
  },
  reach: () => 'world',
  run: (parameters, layers, frame) => withFields(() => makeSoil(parameters, layers, frame)),
};
