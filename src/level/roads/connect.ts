import { keyError } from '../../core/errors.js';
import { distance, type Point, placeText } from '../../core/geometry.js';
import { sampleAt, type Window, windowOver } from '../../core/window.js';
import { NO_MATERIAL } from '../../materials/paint-layers.js';
import { BRIDGE, placesOf } from '../infrastructure.js';
import { entranceOf, gentleIn, type Mobility, withRoomFor } from '../passable.js';
import { regionsOf } from '../regions.js';
import { type FinishedGround, type LevelGround, withRivers } from '../survey.js';
import { imagesOf } from '../symmetry/symmetry.js';
import type { Alignment, RoadStandard } from './alignment.js';
import type { RoadNetwork } from './network.js';
import { rampsAlong } from './ramps.js';
import { type Stop, spanningPairs, stopAt } from './stops.js';

/** Finer samples find steeper ground, so ground counts only below this share of the limit. */
const TRUSTED = 0.85;
const RAMP_GRADE = 0.72;
const ROUNDS = 10;
const BLOCKED_TOLL = 15;
const SHUNNED_TOLL = 200;
const MOST_CELLS = 2048;

/** The simulation grid, halved or doubled until a way is five to ten samples wide. Detail is made on these. */
function latticeFor({ size, spacing }: LevelGround, width: number): Window {
  const longer = Math.max(...size);
  let cells = Math.round(longer / spacing);
  while (cells < (5 * longer) / width && 2 * cells <= MOST_CELLS) cells *= 2;
  while (cells > MOST_CELLS || (cells >= (10 * longer) / width && cells >= 128)) cells = Math.ceil(cells / 2);
  return windowOver(size, cells + 1);
}

/** A stream too narrow for a survey would show in a finer export, and bar the way of those who cannot wade. */
function withBarringRivers(survey: FinishedGround, { rivers }: LevelGround): FinishedGround {
  const { water } = withRivers(survey, rivers, survey.window.spacing);
  return { ...survey, water: water.map((level) => (Number.isNaN(level) ? level : Infinity)) };
}

/** Numbers the regions in which a unit `width` across can go anywhere; 0 where it cannot stand. */
function regionsFor(network: RoadNetwork, window: Window, mobility: Mobility, width: number): (at: Point) => number {
  const { land, infrastructure } = network;
  const survey = land.survey(window, infrastructure);
  const barred = mobility.wade > 0 ? survey : withBarringRivers(survey, land);
  const open = withRoomFor(window, gentleIn(barred, TRUSTED * mobility.slope, TRUSTED * mobility.wade), width);
  const regions = regionsOf(window, open, open.keys());
  return (at) => regions[sampleAt(window, at)];
}

/** Where a ramp fails to lead from its first open place to its last; null if it does. */
function breakIn({ stations }: Alignment, regionAt: (at: Point) => number): Point | null {
  const regions = stations.map(({ at }) => regionAt(at));
  const first = regions.find(Boolean);
  if (first && first === regions.findLast(Boolean)) return null;
  return stations[first ? regions.lastIndexOf(first) + 1 : stations.length >> 1].at;
}

/**
 * Cuts ramps and fords until every site reaches every other over the ground itself; bridges do not count.
 * Each ramp is tried on the finished ground. One that fails is taken out again, and the next keeps away from that place.
 */
export async function connectSites(
  network: RoadNetwork,
  mobility: Mobility,
  pause: () => Promise<void>,
): Promise<void> {
  const { land, pads } = network;
  const window = latticeFor(land, mobility.width);
  // An output's samples may fall elsewhere, so a unit is taken to be a sample wider.
  const body = mobility.width + window.spacing;
  const width = Math.max(1.75 * mobility.width, mobility.width + 3 * window.spacing);
  const stops = pads.map((pad): Stop => ({ ...stopAt(pad), at: entranceOf(pad, land.size, width) }));
  const standard: RoadStandard = {
    ...{ name: 'ramp', label: 'connect', recipePath: ['connect'], isRamp: true, crossing: 'ford', width },
    span: mobility.span,
    grade: RAMP_GRADE * mobility.slope,
    cut: Math.max(20, 3 * width),
    wade: Math.min(0.3, 0.7 * mobility.wade),
    layer: NO_MATERIAL,
  };
  // A ford cannot lie under a bridge.
  const shunned = network.ways.flatMap((way) => placesOf(way).filter((_, i) => way.footings[i] === BRIDGE && i % 2));
  let untried: Alignment[] = [];
  let lastFault: Point | undefined;
  for (let round = 0; ; round++) {
    await pause();
    let regionAt = regionsFor(network, window, mobility, body);
    const groupOf = ({ at }: Stop, index: number): number => regionAt(at) || -1 - index;
    const pairsApart = (): [Stop, Stop][] => spanningPairs(land, stops, stops.map(groupOf));
    if (pairsApart().length === 0) return;
    const failed = untried.filter((ramp) => breakIn(ramp, regionAt) !== null);
    if (failed.length > 0) {
      const faults = failed.map((ramp) => breakIn(ramp, regionAt) as Point);
      shunned.push(...imagesOf(land.symmetry, faults).flat());
      [lastFault] = faults;
      network.withdraw(failed);
      regionAt = regionsFor(network, window, mobility, body);
    }
    const pairs = pairsApart();
    if (round === ROUNDS && pairs.length > 0) {
      const where = lastFault ? `; the last one fails near ${placeText(lastFault)}` : '';
      throw keyError(
        ['connect'],
        `${pairs[0][0].name} and ${pairs[0][1].name} cannot be joined by a way ${mobility.width} m wide within the slope, even with ramps${where}. Allow a steeper or narrower way, or move one.`,
        'cannot-place',
      );
    }
    const toll = (at: Point): number => {
      const shunning = shunned.reduce((sum, other) => sum + (distance(at, other) < width ? SHUNNED_TOLL : 0), 0);
      return shunning + (regionAt(at) ? 1 : BLOCKED_TOLL);
    };
    untried = [];
    for (const [from, to] of pairs) {
      await pause();
      untried.push(...network.join(from, to, standard, toll, (line) => rampsAlong(network, line, standard, regionAt)));
    }
    network.ease();
  }
}
