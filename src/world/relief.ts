import { createGrid, type Grid, mapGrid, rangeOf } from '../core/grid.js';
import type { Operator } from '../graph/operator.js';
import { field, type Ports, plain } from '../graph/ports.js';
import type { Base } from '../terrain/base.js';
import type { Relief } from '../terrain/detail.js';
import type { Bedrock } from '../terrain/geology.js';
import { OUTCROP_PORTS, type Outcrop } from '../terrain/slopes/outcrop.js';
import { strikeOf } from '../terrain/slopes/setting.js';
import type { Soil } from '../terrain/soil.js';
import { type Original, water } from '../water/water.js';
import { STEP_PORTS } from './window/window-steps.js';

/** A base that is a file, and how much of it erosion leaves. */
interface BaseFile extends Pick<Original, 'grid' | 'size'> {
  readonly strength: number;
}

type Stacked = Pick<Base, 'firstLayer' | 'firstLayerShare'> & { shield: Grid | null; eroded: Grid };

/** Splits the ground into the part that is still the base file and the rest, so that the file keeps all its samples. */
export const splitOriginal: Operator<BaseFile | null, Stacked, { original: Original | null }> = {
  id: 'original',
  inputs: { firstLayer: field('m'), firstLayerShare: field(''), shield: field(''), eroded: field('m') },
  outputs: { original: water.inputs.original },
  isCached: false,
  reach: () => 'point',
  run(file, { firstLayer, firstLayerShare, shield, eroded }): { original: Original | null } {
    if (!file) return { original: null };
    const share = mapGrid(
      eroded,
      (_, i) => (firstLayerShare?.data[i] ?? 1) * (1 - file.strength * (1 - (shield?.data[i] ?? 0))),
    );
    const [least, most] = rangeOf(share.data);
    if (least === 0 && most === 0) return { original: null };
    const rest = mapGrid(eroded, (height, i) => height - share.data[i] * firstLayer.data[i]);
    return {
      original: { grid: file.grid, size: file.size, share: least === most ? createGrid(2, 2, most) : share, rest },
    };
  },
};

/** The pyramid of detail starts from this many cells draining through the wettest ground. */
const WETTEST_FLOW_CELLS = 30;

type Detail = Pick<Relief, 'seed' | 'roughness' | 'gullies' | 'strata'>;
type Inputs = Pick<Soil, 'wetness' | 'vigour' | 'ledges' | 'dips'> &
  Omit<Outcrop, 'surf'> & {
    bedrock: Bedrock;
    eroded: Grid;
    unstepped: Grid | null;
    original: Original | null;
  };

export const RELIEF_PORTS: Ports<{ relief: Relief; unsculpted: Grid }> = {
  relief: plain<Relief>('relief'),
  unsculpted: field('m'),
};

/** Gathers what detail is built on. It keeps to the water as it was before the strokes, so a stroke finds the same ground live and in a replay. */
export const gatherRelief: Operator<Detail, Inputs, { relief: Relief; unsculpted: Grid }> = {
  id: 'relief',
  inputs: {
    eroded: field('m'),
    unstepped: STEP_PORTS.unstepped,
    original: water.inputs.original,
    wetness: field('', { isRaw: true }),
    vigour: field(''),
    ledges: field(''),
    dips: field('m'),
    bareRock: OUTCROP_PORTS.bareRock,
    beds: OUTCROP_PORTS.beds,
    bedrock: plain<Bedrock>('bedrock'),
  },
  outputs: RELIEF_PORTS,
  isCached: false,
  reach: () => 'point',
  run: (
    detail,
    { eroded, unstepped, original, wetness, vigour, ledges, dips, bareRock, beds, bedrock },
    { size, window },
  ) => ({
    unsculpted: eroded,
    relief: {
      ...detail,
      size,
      spacing: window.spacing,
      heights:
        original && unstepped
          ? mapGrid(original.rest, (rest, i) => rest + (unstepped.data[i] - eroded.data[i]))
          : (unstepped ?? original?.rest ?? eroded),
      original: original && { grid: original.grid, size: original.size, share: original.share },
      flow: mapGrid(wetness, (value) => 1 + WETTEST_FLOW_CELLS * value * value * value),
      vigour,
      ledges,
      dips,
      outcrop: bareRock && beds && { bareRock, beds, strike: strikeOf(bedrock) },
    },
  }),
};
