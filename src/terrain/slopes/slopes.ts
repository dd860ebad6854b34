// After the valleys are cut: the kinds of ground that lie on their sides and floors.
import { withFields } from '../../core/fields.js';
import { type Grid, mapGrid, rangeOf } from '../../core/grid.js';
import { clamp, smoothstep } from '../../core/maths.js';
import { blur, slopeOf } from '../../core/resample.js';
import { coarser } from '../../core/window.js';
import { Pointwise } from '../../formula/pointwise.js';
import type { Frame, Operator } from '../../graph/operator.js';
import { field, plain, scalar } from '../../graph/ports.js';
import { CHARACTER_PORTS, type CharacterLayers, traitOver } from '../character.js';
import { erode } from '../erode.js';
import type { ErodeParameters } from '../erosion-schema.js';
import { type Bedrock, hardnessOver } from '../geology.js';
import { traceChannels } from './channels.js';
import { mantled } from './mantle.js';
import { ravinesOf } from './ravines.js';
import { broadNoise, type Setting } from './setting.js';
import { surfaced } from './surfaces.js';
import { talusOf } from './talus.js';

interface Reads
  extends CharacterLayers,
    Record<'eroded' | 'temperature' | 'precipitation' | 'duneSand' | 'scree', Grid> {
  bedrock: Bedrock;
  datum: number | null;
  shield: Grid | null;
}

/** What the soil and the finer detail need to know of the rock. */
export interface Outcrop {
  /** From 0 under soil or talus to 1 where the rock is bare. */
  bareRock: Grid | null;
  /** The metres by which its beds are raised. */
  beds: Grid | null;
}

export const OUTCROP_PORTS = {
  bareRock: field<Grid | null>('', { fallback: null }),
  beds: field<Grid | null>('m', { fallback: null }),
};

/** The smallest forms are this share of the valleys' scale, but from one to three cells. */
const UNIT = { scales: 1 / 45, mostCells: 3 };
/** In valley scales: on a grid between these spacings, the forms grow too small to draw. */
const TOO_COARSE = [1 / 16, 1 / 8] as const;
const SLOPE_BLUR = 1.7;
const COARSE_RESOLUTION = 257;

const STRENGTH = new Pointwise(['strength'], 'strength = amount * (1 - clamp(shield)) * (1 - clamp(2 * duneSand))');

function shaped(
  parameters: ErodeParameters,
  layers: Reads,
  datum: number,
  amount: number,
  { window }: Frame,
): Outcrop & Record<'eroded' | 'scree', Grid> {
  const { eroded: start, bedrock, duneSand, shield } = layers;
  const unit = clamp(UNIT.scales * bedrock.scale, window.spacing, UNIT.mostCells * window.spacing);
  const setting: Setting = {
    ...{ window, bedrock, unit, datum },
    slope: withFields(() => blur(slopeOf(start, window.spacing), (SLOPE_BLUR * unit) / window.spacing)),
    regions: broadNoise({ window, bedrock }, 1, 5, 3),
    dissection: broadNoise({ window, bedrock }, 6, 4, 2),
  };
  const coarse = coarser(window, COARSE_RESOLUTION);
  const causes = { celsius: layers.temperature, rain: layers.precipitation, hardness: hardnessOver(coarse, bedrock) };
  const creep = traitOver(layers, 'creep', parameters.creep);
  const { exposure, rounded } = withFields(() => mantled(start, { ...causes, creep }, setting));
  const channels = withFields(() => traceChannels({ height: start, rounded, exposure }, setting));
  const { filled, cones: talus } = withFields(() => talusOf(channels, exposure, setting));
  const amounts = mapGrid(traitOver(layers, 'dissection', parameters.dissection), (own) => Math.sqrt(own));
  const ravines = withFields(() => ravinesOf(channels, { rounded, exposure, amounts, filled }, setting));
  const { strength } = STRENGTH.over(window, { amount, duneSand, shield: shield ?? 0 });
  const { height, bare, beds } = withFields(() =>
    surfaced({ start, rounded, ravines, talus, exposure, strength }, channels, setting),
  );

  // The summit keeps the height that the recipe gave it.
  const toPeak = (rangeOf(start.data)[1] - datum) / (rangeOf(height.data)[1] - datum || 1) - 1;
  for (let i = 0; i < height.data.length; i++) {
    height.data[i] += toPeak * strength.data[i] * Math.max(0, height.data[i] - datum);
    bare.data[i] *= strength.data[i];
    talus.data[i] = strength.data[i] * talus.data[i] + layers.scree.data[i];
  }
  return { eroded: height, scree: talus, bareRock: bare, beds };
}

/** Rounds what soil covers, breaks bare rock into crags with talus below, and cuts a network of ravines and terraces. */
export const slopes: Operator<ErodeParameters, Reads, Outcrop & Record<'eroded' | 'scree', Grid>> = {
  id: 'slopes',
  inputs: {
    ...CHARACTER_PORTS,
    ...{ eroded: field('m'), scree: field('m'), duneSand: field(''), shield: field('') },
    ...{ temperature: field('°C'), precipitation: field('mm/year') },
    bedrock: plain<Bedrock>('bedrock'),
    datum: scalar('m'),
  },
  outputs: {
    eroded: erode.outputs.eroded,
    scree: erode.outputs.scree,
    bareRock: { ...OUTCROP_PORTS.bareRock, symmetry: erode.outputs.scree.symmetry },
    beds: OUTCROP_PORTS.beds,
  },
  run(parameters, layers, frame): Outcrop & Record<'eroded' | 'scree', Grid> {
    const { eroded, scree, datum, bedrock } = layers;
    const amount = parameters.strength * smoothstep(TOO_COARSE[1], TOO_COARSE[0], frame.window.spacing / bedrock.scale);
    if (datum === null || amount === 0) return { eroded, scree, bareRock: null, beds: null };
    return withFields(() => shaped(parameters, layers, datum, amount, frame));
  },
};
