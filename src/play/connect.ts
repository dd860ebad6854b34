import { InputError } from '../core/errors.js';
import { clamp, smoothstep } from '../core/maths.js';
import { windowOver } from '../core/window.js';
import type { Point } from '../sculpt/line.js';
import { type Alignment, align, type Standard, stationSpacing } from './alignment.js';
import { runsOf } from './curve.js';
import type { Network } from './network.js';
import { type Gait, gentleIn } from './passable.js';
import { SURFACES } from './schema.js';
import { spanningPairs, stopAt } from './stops.js';
import { distancesTo, type Land, regionsOf, type Survey, sampleAt, withRivers } from './survey.js';
import { LAND } from './works.js';

/** Finer samples find steeper ground, so natural ground counts only below this share of the limit. */
const TRUSTED = 0.85;
const RAMP_GRADE = 0.72;
const ROUNDS = 5;
const BLOCKED_TOLL = 30;

/** The ramps that a line needs: along each stretch that is blocked, fading into the open ground at either end. */
function rampsAlong(
  network: Network,
  line: readonly Point[],
  standard: Standard,
  isOpen: (at: Point) => boolean,
  round: number,
): Alignment[] {
  const step = stationSpacing(network.land, standard.width);
  // Where ramps alone did not do, each further round builds more of the line.
  const [firm, fading] = [(1 + 2 * round * round) * standard.width, 2.5 * standard.width].map((length) =>
    Math.ceil(length / step),
  );
  const away = line.map((at) => (isOpen(at) && round < ROUNDS - 1 ? Infinity : 0));
  for (let i = 1; i < away.length; i++) away[i] = Math.min(away[i], away[i - 1] + 1);
  for (let i = away.length - 2; i >= 0; i--) away[i] = Math.min(away[i], away[i + 1] + 1);
  return runsOf(away.map((stations) => stations <= firm + fading)).map(([first, last]) => {
    const ramp = align(network.land, network.works, line.slice(first, last + 1), standard);
    for (const [i, station] of ramp.stations.entries()) {
      const faded = smoothstep(firm, firm + fading, away[first + i]);
      if (station.footing === LAND) station.slack = faded * standard.width * standard.grade;
    }
    return ramp;
  });
}

/** A stream too narrow for a survey would show in a finer export, and bar the way of those who cannot wade. */
function withBarringRivers(survey: Survey, { rivers }: Land): Survey {
  const { water } = withRivers(survey, rivers, survey.window.spacing);
  return { ...survey, water: water.map((level) => (Number.isNaN(level) ? level : Infinity)) };
}

/** Cuts ramps and fords until every site reaches every other over the ground itself; bridges do not count. */
export async function connectSites(network: Network, gait: Gait, pause: () => Promise<void>): Promise<void> {
  const { land, pads } = network;
  const longer = Math.max(...land.size);
  const window = windowOver(land.size, clamp(2 * Math.ceil((2 * longer) / gait.width), 64, 2048) + 1);
  const stops = pads.map(stopAt);
  const width = gait.width + 3 * window.spacing;
  const standard: Standard = {
    ...{ name: 'ramp', label: 'connect', isRamp: true, crossing: 'ford', width, span: gait.span },
    grade: RAMP_GRADE * gait.slope,
    cut: Math.max(20, 3 * width),
    wade: Math.min(0.3, 0.7 * gait.wade),
    layer: SURFACES.indexOf('none'),
  };
  for (let round = 0; ; round++) {
    await pause();
    const survey = land.survey(window, network.works);
    const gentle = gentleIn(
      gait.wade > 0 ? survey : withBarringRivers(survey, land),
      TRUSTED * gait.slope,
      TRUSTED * gait.wade,
    );
    const room = distancesTo(window, (sample) => !gentle[sample]);
    const open = gentle.map((_, sample) => Number(room[sample] >= 0.54 * gait.width + window.spacing / 2));
    const centres = stops.map(({ at }) => sampleAt(window, at));
    const regions = regionsOf(window, open, centres);
    const pairs = spanningPairs(
      land,
      stops,
      centres.map((centre, index) => regions[centre] || -1 - index),
    );
    if (pairs.length === 0) return;
    if (round === ROUNDS)
      throw new InputError(
        `connect: ${pairs[0][0].name} and ${pairs[0][1].name} cannot be joined by a way ${gait.width} m wide within the slope, even with ramps. Allow a steeper or narrower way, or move one.`,
      );
    const isOpen = (at: Point): boolean => open[sampleAt(window, at)] === 1;
    for (const [from, to] of pairs) {
      await pause();
      network.join(
        from,
        to,
        standard,
        (at) => (isOpen(at) ? 1 : BLOCKED_TOLL),
        (line) => rampsAlong(network, line, standard, isOpen, round),
      );
    }
  }
}
