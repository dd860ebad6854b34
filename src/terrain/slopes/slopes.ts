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
import { nearLakes, siltUp } from './hollows.js';
import { mantled } from './mantle.js';
import { withRemnants, withSeaCliffs } from './old-surfaces.js';
import { OUTCROP_PORTS, type Outcrop } from './outcrop.js';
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

/** The smallest forms are this share of the valleys' scale, but from one to three cells. */
const UNIT = { scales: 1 / 45, mostCells: 3 };
/** In valley scales: on a grid between these spacings, the forms grow too small to draw. */
const TOO_COARSE = [1 / 16, 1 / 8] as const;
/** The share of a cone that is fresh scree. The rest is old enough for plants. */
const FRESH_TALUS = 0.14;
const SLOPE_BLUR = 1.7;
/** In metres: bounds the stretch of land that is all but level. */
const LEAST_RELIEF = 1e-3;
const COARSE_RESOLUTION = 257;

const STRENGTH = new Pointwise(
  ['strength'],
  'strength = amount * (1 - clamp(shield)) * (1 - clamp(2 * duneSand)) * (1 - clamp(lakes))',
);

type Sloped = Outcrop & Record<'eroded' | 'scree', Grid>;

function shaped(
  parameters: ErodeParameters,
  layers: Reads,
  datum: number,
  amount: number,
  { window, seaLevel }: Frame,
): Sloped {
  const { eroded: start, bedrock, duneSand, shield } = layers;
  const unit = clamp(UNIT.scales * bedrock.scale, window.spacing, UNIT.mostCells * window.spacing);
  const [regions, dissection] = [broadNoise({ window, bedrock }, 1, 5, 3), broadNoise({ window, bedrock }, 6, 4, 2)];
  const broad = { window, bedrock, unit, datum, regions, dissection };
  const relief = Math.max(rangeOf(start.data)[1] - datum, LEAST_RELIEF);
  const planed = withFields(() => withRemnants(start, relief, broad));
  const slope = withFields(() => blur(slopeOf(planed, window.spacing), (SLOPE_BLUR * unit) / window.spacing));
  const setting: Setting = { ...broad, slope };

  const hardness = hardnessOver(coarser(window, COARSE_RESOLUTION), bedrock);
  const causes = { celsius: layers.temperature, rain: layers.precipitation, hardness };
  const creep = traitOver(layers, 'creep', parameters.creep);
  const { exposure, rounded } = withFields(() => mantled(planed, { ...causes, creep }, setting));
  const channels = withFields(() => traceChannels({ height: planed, rounded, exposure }, setting));
  const { filled, cones: talus } = withFields(() => talusOf(channels, exposure, setting));
  const amounts = mapGrid(traitOver(layers, 'dissection', parameters.dissection), (own) => Math.sqrt(own));
  const lakes = withFields(() => nearLakes(start, setting));
  const { strength } = STRENGTH.over(window, { amount, duneSand, lakes, shield: shield ?? 0 });
  const ravines = withFields(() => ravinesOf(channels, { rounded, exposure, amounts, strength, filled }, setting));
  const inland = withFields(() => surfaced({ start, rounded, ravines, talus, exposure, strength }, channels, setting));

  // The summit keeps the height that the recipe gave it.
  const ground = inland.height;
  const toPeak = relief / Math.max(rangeOf(ground.data)[1] - datum, LEAST_RELIEF) - 1;
  for (let i = 0; i < ground.data.length; i++) {
    ground.data[i] += toPeak * strength.data[i] * Math.max(0, ground.data[i] - datum);
    inland.bare.data[i] *= strength.data[i];
    talus.data[i] = FRESH_TALUS * strength.data[i] * talus.data[i] + layers.scree.data[i];
  }
  withFields(() => siltUp(ground, start, strength, setting));
  const { height, bare, surf } = withFields(() =>
    withSeaCliffs({ ground, rock: inland.bare, hardness, strength }, seaLevel, setting),
  );
  return { eroded: height, scree: talus, bareRock: bare, beds: inland.beds, surf };
}

/** Rounds what soil covers, breaks bare rock into crags with talus below, and cuts a network of ravines and terraces. */
export const slopes: Operator<ErodeParameters, Reads, Sloped> = {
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
    ...OUTCROP_PORTS,
  },
  run(parameters, layers, frame): Sloped {
    const { eroded, scree, datum, bedrock } = layers;
    const amount = parameters.strength * smoothstep(TOO_COARSE[1], TOO_COARSE[0], frame.window.spacing / bedrock.scale);
    if (datum === null || amount === 0) return { eroded, scree, bareRock: null, beds: null, surf: null };
    return withFields(() => shaped(parameters, layers, datum, amount, frame));
  },
};
