import { InputError } from '../core/errors.js';
import { clamp } from '../core/maths.js';
import type { Window } from '../core/window.js';
import { distance, evenly, type Point, relaxed } from '../sculpt/line.js';
import { type Alignment, align, clearance, type Standard, stationSpacing } from './alignment.js';
import { countryBetween } from './country.js';
import { placeText, rounded, runsOf } from './curve.js';
import { steepPlaces } from './grades.js';
import { lockedAlignments, trespassesOf } from './locked-ways.js';
import { type Clash, GRADE_SHARE, settleWays } from './profile.js';
import { route } from './router.js';
import { StationIndex } from './station-index.js';
import type { Stop } from './stops.js';
import { type Land, placeOf, sampleAt } from './survey.js';
import { imagesOf, isReflection, turned } from './symmetry.js';
import { FORD, type Pad, placesOf, type Way, type Works } from './works.js';

/** Turns a routed line into what is to be built of it. */
export type Builder = (line: readonly Point[]) => Alignment[];

/** Shares of the grade and of the deepest cut to route with, and how far round the stops to look, in their distances. */
const ATTEMPTS = [
  { grade: 0.86, cut: 0.8, reluctance: 2.2, headings: 1, around: 0.6, cells: 360, backwards: false },
  { grade: 0.78, cut: 0.7, reluctance: 4, headings: 4, around: 1.5, cells: 400, backwards: true },
  { grade: 0.65, cut: 0.9, reluctance: 8, headings: 8, around: Infinity, cells: 480, backwards: false },
  { grade: 0.5, cut: 1.2, reluctance: 8, headings: 8, around: Infinity, cells: 640, backwards: true },
];
/** A route should fit this share of its grade, since junctions with later roads will level stretches of it. */
const RESERVE = 0.94;
const EASING_ROUNDS = 4;

/** The roads and ramps of a world, as they are added one by one. */
export class Network {
  ways: Way[] = [];
  private alignments: Alignment[];
  /** How many of them came with locked areas. */
  private readonly kept: number;

  constructor(
    readonly land: Land,
    readonly pads: readonly Pad[],
  ) {
    this.alignments = lockedAlignments(land);
    const settled = settleWays(land, this.alignments);
    if (Array.isArray(settled)) this.ways = settled;
    else this.alignments = [];
    this.kept = this.alignments.length;
  }

  /** A warning for each way that a lock keeps from being cut. */
  trespasses(): string[] {
    return trespassesOf(this.land, this.alignments.slice(0, this.kept), this.alignments.slice(this.kept));
  }

  get works(): Works {
    return { sites: this.pads, ways: this.ways };
  }

  private get unpaved(): Works {
    return { sites: this.pads, ways: [] };
  }

  /** Adds lines that were drawn. Where fords leave no grade that fits, those that may be bridges are made so. */
  addDrawn(lines: readonly { points: readonly Point[]; standard: Standard }[]): void {
    const make = (mayFord: boolean): Alignment[] =>
      lines.map(({ points, standard }) =>
        align(this.land, this.unpaved, points, mayFord ? standard : unforded(standard)),
      );
    const clash = this.add(make(true)) && this.add(make(false));
    if (!clash) return;
    const { label, grade, cut } = clash.alignment.standard;
    throw new InputError(
      `${label}: a grade of ${percent(grade)} cannot be met near ${placeText(clash.at)}: with cuttings and embankments of ${Math.round(cut)} m, it is ${clash.shortfall.toFixed(1)} m short. Raise grade or cut, or list its points under "between" to have it routed.`,
    );
  }

  /** Routes and adds a way. `build` defaults to all of it that no earlier road serves. */
  join(from: Stop, to: Stop, standard: Standard, toll?: (at: Point) => number, build?: Builder): void {
    const served = { sites: this.pads, ways: this.serving(standard) };
    let clash: Clash | null = null;
    for (const attempt of ATTEMPTS) {
      const country = countryBetween(this.land, served, [from.at, to.at], standard, attempt, toll);
      const limits = {
        ...attempt,
        grade: attempt.grade * GRADE_SHARE * standard.grade,
        cut: attempt.cut * standard.cut,
        span: standard.span,
      };
      const [start, goal] = [from, to].map(({ at }) => sampleAt(country.window, at));
      const cells = attempt.backwards
        ? route(country, goal, start, limits)?.reverse()
        : route(country, start, goal, limits);
      if (
        !cells &&
        attempt.around === Infinity &&
        !route(country, start, goal, { ...limits, headings: 1, grade: 1e3, cut: Infinity })
      ) {
        const water = standard.span > 0 ? `more than ${Math.round(standard.span)} m of water lies` : 'water lies';
        const remedy = standard.isRamp && standard.wade === 0 ? 'connect.wade' : 'span';
        throw new InputError(
          `${standard.label}: ${from.name} and ${to.name} cannot be joined: ${water} between them. Raise ${remedy}, or move one.`,
        );
      }
      if (!cells) continue;
      const line = this.lineOf(
        [from.at, ...cells.slice(1, -1).map((cell) => placeOf(country.window, cell)), to.at],
        country.window,
        standard,
      );
      for (const mayFord of standard.crossing === 'auto' ? [true, false] : [true]) {
        const made = build?.(line) ?? this.unserved(line, mayFord ? standard : unforded(standard));
        const spare = settleWays(this.land, made, attempt === ATTEMPTS.at(-1) ? 1 : RESERVE);
        clash = Array.isArray(spare) ? this.add(made) : spare;
        if (!clash) return;
        if (!made.some(({ stations }) => stations.some(({ footing }) => footing === FORD))) break;
      }
    }
    const limit = standard.isRamp ? 'its slope' : `a grade of ${percent(standard.grade)}`;
    const where = clash ? `; the best route fails near ${placeText(clash.at)}` : '';
    throw new InputError(
      `${standard.label}: ${from.name} and ${to.name} cannot be joined within ${limit} and cuttings of ${Math.round(standard.cut)} m${where}. Allow a steeper way${standard.isRamp ? '' : ' or a deeper cut'}, or move one.`,
    );
  }

  /** Measures the roads as they are cut, and builds them gentler wherever bends and junctions add to the grade. */
  ease(): void {
    const players = this.land.symmetry;
    for (let round = 0; round < EASING_ROUNDS; round++) {
      const steep = this.ways
        .slice(this.kept)
        .flatMap((way) => (way.isRamp ? [] : steepPlaces(this.land, this.works, way)));
      if (steep.length === 0) return;
      const reach = this.ways.reduce((most, { width }) => Math.max(most, 1.5 * clearance(this.land, width)), 0);
      const index = new StationIndex<Point>(reach);
      for (const at of imagesOf(players, steep).flat()) index.add(at, at);
      const eased = this.alignments.map(({ standard, stations }, own) => ({
        standard,
        stations: stations.map((station) =>
          own >= this.kept && index.near(station.at).some((at) => distance(at, station.at) < reach)
            ? { ...station, ease: 0.7 * station.ease }
            : station,
        ),
      }));
      const settled = settleWays(this.land, eased);
      if (!Array.isArray(settled)) return;
      [this.alignments, this.ways] = [eased, settled];
    }
  }

  /** Adds alignments for every player, unless that leaves no heights that fit. */
  private add(made: readonly Alignment[]): Clash | null {
    const all = [...this.alignments];
    for (const { standard, stations } of made) {
      const images = imagesOf(
        this.land.symmetry,
        stations.map(({ at }) => at),
      );
      for (const image of images) {
        const isThere = (other: Alignment): boolean =>
          other.stations.length === image.length &&
          [image, image.toReversed()].some((line) => line.every((at, i) => distance(at, other.stations[i].at) < 0.05));
        if (!all.some(isThere))
          all.push({ standard, stations: stations.map((station, i) => ({ ...station, at: image[i] })) });
      }
    }
    const settled = settleWays(this.land, all);
    if (!Array.isArray(settled)) return settled;
    [this.alignments, this.ways] = [all, settled];
    return null;
  }

  /** The roads that are at least as good as a new one would be. */
  private serving({ width, grade }: Standard): Way[] {
    return this.ways.filter((way) => !way.isRamp && way.width >= width && way.grade <= grade);
  }

  /** Rounds a route's corners. One between a place and its mirror image stops at the mirror, and its image goes on. */
  private lineOf(corners: readonly Point[], { spacing }: Window, standard: Standard): Point[] {
    const { symmetry, size } = this.land;
    const step = stationSpacing(this.land, standard.width);
    const [first, last] = [corners[0], corners[corners.length - 1]];
    const mirror = symmetry?.turns.find((turn) => isReflection(turn) && distance(turned(turn, size, first), last) < 1);
    let line = evenly(corners, step);
    if (mirror) {
      const axis = mirror[0] < 0 ? 0 : 1;
      const half = line.slice(
        0,
        Math.max(
          1,
          line.findIndex((at) => at[axis] < size[axis] / 2 !== first[axis] < size[axis] / 2),
        ),
      );
      line = evenly([...half, ...half.map((at) => turned(mirror, size, at)).reverse()], step);
    }
    const smooth = rounded(line, step, 0.6 * spacing, 1.15 * clearance(this.land, standard.width));
    return smooth.map(([x, y]) => [clamp(x, 0, size[0]), clamp(y, 0, size[1])]);
  }

  /** The parts of a line that no earlier road runs beside, each led onto that road at its ends. */
  private unserved(line: readonly Point[], standard: Standard): Alignment[] {
    const step = stationSpacing(this.land, standard.width);
    const reach = Math.max(5 * step, Math.max(...this.land.size) / 400);
    const index = new StationIndex<Point>(reach);
    for (const way of this.serving(standard)) for (const at of placesOf(way)) index.add(at, at);
    const nearest = line.map((at) =>
      index
        .near(at)
        .reduce<Point | null>(
          (best, other) => (distance(at, other) < (best ? distance(at, best) : reach) ? other : best),
          null,
        ),
    );
    // A mere crossing is no reason to break a road.
    const least = Math.ceil((4 * reach) / step);
    for (const [first, last] of runsOf(nearest.map(Boolean)))
      if (last - first < least) nearest.fill(null, first, last + 1);
    return runsOf(nearest.map((at) => !at)).map(([first, last]) => {
      const [lead, trail] = [first - 3, last + 3].map((i) => nearest[clamp(i, 0, line.length - 1)]);
      const part = [lead, ...line.slice(first, last + 1), trail].filter((at) => at !== null);
      return align(
        this.land,
        this.unpaved,
        lead || trail ? evenly(relaxed(evenly(part, step), 4), step) : part,
        standard,
      );
    });
  }
}

function unforded(standard: Standard): Standard {
  return standard.crossing === 'auto' ? { ...standard, crossing: 'bridge' } : standard;
}

function percent(grade: number): string {
  return `${Math.round(1e4 * grade) / 100}%`;
}
