import { withFields } from '../core/fields.js';
import { createGrid, type Grid, mapGrid, rangeOf } from '../core/grid.js';
import { lerp } from '../core/maths.js';
import { blur } from '../core/resample.js';
import type { Frame, Operator } from '../graph/operator.js';
import { field, plain, scalar } from '../graph/ports.js';
import { CHARACTER_PORTS, traitOver } from './character.js';
import { coast } from './coast.js';
import { type DuneWind, dunes } from './dunes.js';
import { cutLevels, type ErosionLevel, type LevelLayers } from './erosion-levels.js';
import { type ErodeParameters, erodeSchema } from './erosion-schema.js';
import type { Bedrock } from './geology.js';
import type { Landforms } from './landforms.js';
import type { Moved } from './moved.js';
import { raisedBy } from './process.js';
import { SCREE_STEPS, scree } from './scree.js';
import { sediment } from './sediment.js';
import { shielded } from './shield.js';
import { strata } from './strata.js';

interface Reads extends LevelLayers, Pick<Landforms, 'datum'> {
  base: Grid;
  shield: Grid | null;
  wind: DuneWind;
}

export interface Eroded extends Moved {
  eroded: Grid;
  duneSand: Grid;
}

const SEAM = { symmetry: { seam: 0.02 } };
/** In valley scales: wear counts from the ground blurred this much, since its own hollows were worn too. */
const ENVELOPE_BLUR = 0.15;
/** The share of its height that the bed of a lake keeps at the least, so that the sea stays out. */
const LEAST_LAKE_BED = 0.2;
/** In metres: bounds the stretch of land that is all but level. */
const LEAST_PEAK = 1e-3;
/** The share of its own shape that wholly hard rock keeps. */
const HARD_ROCK_KEEPS = 0.6;
/** Shares of the time. */
const PROGRESS = { cut: 0.7, settled: 0.9 };

/** Bares the hard beds, then lets the rest slide. */
function crumbled(
  height: Grid,
  level: ErosionLevel,
  layers: Reads,
  parameters: ErodeParameters,
): ReturnType<typeof scree.run> {
  const bedding = traitOver(layers, 'strata', parameters.strata);
  const bared = strata.run({ amount: 1 }, { ...level, height, bedrock: layers.bedrock, bedding }, level.frame);
  return scree.run({ restAngle: parameters.restAngle, steps: SCREE_STEPS }, { ...level, ...bared }, level.frame);
}

function wearBetween(start: Grid, worn: Grid, blurCells: number): Grid {
  const envelope = blur(start, blurCells).data;
  return mapGrid(start, (height, i) => (height > 0 ? Math.max(0, Math.max(envelope[i], height) - worn.data[i]) : 0));
}

/** Gives a function that brings a ground back towards the base, with its biomes' relief, where the masks ask for that. */
function holding(
  { base, raised, refined, shield, hardRock, bedrock }: Reads,
  { window, seaLevel }: Frame,
): (ground: Grid) => Grid {
  if (!shield && !hardRock) return (ground) => ground;
  const kept = mapGrid(base, (height, i) => height + (refined.data[i] - raised.data[i]));
  return (ground) => {
    const firm = hardRock
      ? mapGrid(ground, (height, i) => lerp(height, kept.data[i], HARD_ROCK_KEEPS * hardRock.data[i]))
      : ground;
    return shield ? shielded(firm, kept, shield, { spacing: window.spacing, scale: bedrock.scale, seaLevel }) : firm;
  };
}

/** The default erosion: each process in turn, on heights that count from the base level. */
export const erode: Operator<ErodeParameters, Reads, Eroded> = {
  id: 'erode',
  parameters: erodeSchema,
  inputs: {
    ...CHARACTER_PORTS,
    base: field('m'),
    raised: field('m'),
    refined: field('m'),
    shield: field(''),
    hardRock: field(''),
    steepness: field(''),
    bedrock: plain<Bedrock>('bedrock'),
    datum: scalar('m'),
    precipitation: field('mm/year'),
    wind: plain<DuneWind>('wind'),
  },
  outputs: {
    eroded: field('m', {
      symmetry: { ...SEAM.symmetry, isRounded: true, finalSeam: 0.002 },
      locks: { hint: null, widening: 2.5, drains: 'always' },
    }),
    wear: field('m', SEAM),
    deposits: field('m', SEAM),
    scree: field('m', SEAM),
    duneSand: field('', SEAM),
  },
  reach: () => 'world',
  async run(parameters, layers, context): Promise<Eroded> {
    const { datum, shield, wind } = layers;
    const { scale } = layers.bedrock;
    const none = createGrid(2, 2);
    if (datum === null) return { eroded: layers.refined, wear: none, deposits: none, scree: none, duneSand: none };
    // The streams must find the shielded ground at its own height, or they would leave it no way to drain.
    const held = holding(layers, context);
    const refined = held(layers.refined);
    const start = raisedBy(refined, -datum);
    const { level, basins, height: cut } = await cutLevels(start, layers, parameters, context);
    const { frame } = level;
    await context.progress(PROGRESS.cut);

    const { settled, ...moved } = withFields(() => {
      const fallen = withFields(() => crumbled(cut, level, layers, parameters));
      const wear = withFields(() => wearBetween(start, fallen.height, (ENVELOPE_BLUR * scale) / frame.window.spacing));
      const { height, deposits } = sediment.run(
        { scale, amount: parameters.sediment },
        { ...level, ...fallen, wear },
        frame,
      );
      const settled = mapGrid(height, (value, i) => Math.max(value + basins.data[i], LEAST_LAKE_BED * value));
      return { settled, wear, deposits, scree: fallen.scree };
    });
    await context.progress(PROGRESS.settled);

    const { eroded, duneSand } = withFields(() => {
      const desert = traitOver(layers, 'dunes');
      const { height, sand } = dunes.run({ scale, amount: parameters.dunes }, { height: settled, desert, wind }, frame);
      const shore = { height, uneroded: start, uplift: layers.steepness };
      return { eroded: coast.run({ scale, drowning: 1 }, shore, frame).height, duneSand: sand };
    });

    const peak = (parameters.peak ?? rangeOf(layers.base.data)[1]) - datum;
    const toPeak = peak / Math.max(LEAST_PEAK, rangeOf(eroded.data)[1]);
    for (let i = 0; i < eroded.data.length; i++) {
      const wanted = datum + eroded.data[i] * (eroded.data[i] > 0 ? toPeak : 1);
      eroded.data[i] = refined.data[i] + (wanted - refined.data[i]) * parameters.strength;
    }
    const spared = (grid: Grid): Grid => (shield ? mapGrid(grid, (metres, i) => metres * (1 - shield.data[i])) : grid);
    const [wear, deposits, fallen] = [moved.wear, moved.deposits, moved.scree].map(spared);
    return { eroded: held(eroded), wear, deposits, scree: fallen, duneSand };
  },
};
