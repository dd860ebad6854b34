import type { LevelGround } from '../survey.js';
import { BEND_EASE, clearance, type RoadStandard } from './alignment.js';
import { GRADE_SHARE } from './profile.js';
import type { SearchExtent } from './route-grid.js';
import type { Limits } from './router.js';

/** One way of searching for a route. `grade`, `cut` and `lead` are shares of what the road may have. */
export interface Attempt extends SearchExtent, Pick<Limits, 'grade' | 'cut' | 'lead' | 'reluctance' | 'headings'> {
  /** The steepest bank between two legs of a switchback. */
  readonly wall: number;
  /** Whether the search starts from the higher end. */
  readonly downhill: boolean;
  /** The share of its grade that the route must fit, since junctions with later roads will level stretches of it. */
  readonly reserve: number;
}

const QUICK: Attempt = {
  ...{ grade: 0.9, cut: 0.7, lead: 0, wall: 1.3, reserve: 0.94 },
  ...{ reluctance: 2.2, headings: 1, downhill: false, around: 0.6, cell: 1.3, cells: 360 },
};
const THOROUGH: Attempt = { ...QUICK, reluctance: 8, headings: 8, around: Infinity, cells: 480, cut: 0.8, wall: 2 };
const DARING: Attempt = { ...THOROUGH, downhill: true, cut: 0.9, wall: 3, reserve: 1 };

/** After the quick one they look harder, then dare more, for summits. The last leaves most to spare, for junctions. */
export const ATTEMPTS: readonly Attempt[] = [
  QUICK,
  { ...QUICK, grade: 0.85, wall: 1.6, reluctance: 4, headings: 4, downhill: true, around: 1.5, cells: 400 },
  { ...THOROUGH, grade: 0.8 },
  { ...DARING, grade: 0.92, around: 1.5, cell: 0.7 },
  { ...DARING, grade: 0.92, around: 1.5, cell: 0.7, lead: 0.5 },
  { ...DARING, grade: 0.6, wall: 10, cells: 640 },
];

/** In clearances: how far apart the legs of a hairpin lie. */
export const LEG_GAP: number = 1.15;
/** A ramp's digging is weighed against blocked ground, or it would bury itself to save a few steps. */
const RAMP_RELUCTANCE = 5;

export function limitsOf(attempt: Attempt, land: LevelGround, standard: RoadStandard, spacing: number): Limits {
  const gap = clearance(land, standard.width) / spacing;
  return {
    grade: attempt.grade * GRADE_SHARE * standard.grade,
    cut: attempt.cut * standard.cut,
    lead: attempt.lead * standard.cut,
    span: standard.span,
    fords: standard.crossing === 'ford',
    reluctance: attempt.reluctance * (standard.isRamp ? RAMP_RELUCTANCE : 1),
    headings: attempt.headings,
    bending: (BEND_EASE * standard.width) / spacing,
    spacingRule: { gap: LEG_GAP * gap, bed: gap, wall: 1 / (attempt.wall * spacing) },
  };
}
