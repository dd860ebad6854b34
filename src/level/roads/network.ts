import { entryError } from '../../core/errors.js';
import { distance, evenly, type Point, placeText, relaxed } from '../../core/geometry.js';
import { clamp } from '../../core/maths.js';
import { placeOf, sampleAt, type Window } from '../../core/window.js';
import { FORD, type Infrastructure, type Pad, placesOf, type Way } from '../infrastructure.js';
import type { LevelGround } from '../survey.js';
import { imagesOf, isReflection, turned } from '../symmetry/symmetry.js';
import { type Alignment, align, clearance, type RoadStandard, stationSpacing } from './alignment.js';
import { ATTEMPTS, LEG_GAP, limitsOf } from './attempts.js';
import { roundBends, runsOf } from './curve.js';
import { steepPlaces } from './grades.js';
import { lockedAlignments, trespassesOf } from './locked-ways.js';
import { PlaceIndex } from './place-index.js';
import { type GradeConflict, type Settled, settleWays } from './profile.js';
import { routeGridBetween } from './route-grid.js';
import { route } from './router.js';
import type { Stop } from './stops.js';

/** The ways in which a routed line might be built, best first. */
export type Builder = (line: readonly Point[]) => Iterable<Alignment[]>;

const EASING_ROUNDS = 6;
const CLASH_TOLL = 20;

/** The roads and ramps of a world, as they are added one by one. */
export class RoadNetwork {
  ways: Way[] = [];
  private alignments: Alignment[];
  /** How many of them came with locked areas. */
  private readonly kept: number;
  /** Where roads were near their grade or over it, when they were last measured. */
  private steep: { at: Point; grade: number; standard: RoadStandard }[] = [];

  constructor(
    readonly land: LevelGround,
    readonly pads: readonly Pad[],
  ) {
    this.alignments = lockedAlignments(land);
    const settled = settleWays(land, this.alignments);
    if (settled.ok) this.ways = settled.ways;
    else this.alignments = [];
    this.kept = this.alignments.length;
  }

  /** A warning for each way that a lock keeps from being cut, and each road that could not be eased to its grade. */
  warnings(): string[] {
    const over = this.steep.filter(({ grade, standard }) => grade > standard.grade).sort((a, b) => a.grade - b.grade);
    return [
      ...trespassesOf(this.land, this.alignments.slice(0, this.kept), this.alignments.slice(this.kept)),
      ...[...new Map(over.map((place) => [place.standard.label, place])).values()].map(
        ({ at, grade, standard }) =>
          `${standard.label} reaches a grade of ${percent(grade)} near ${placeText(at)}, above its ${percent(standard.grade)}, and there is no room to ease it. Raise grade or cut, or move the road.`,
      ),
    ];
  }

  get infrastructure(): Infrastructure {
    return { sites: this.pads, ways: this.ways };
  }

  private get unpaved(): Infrastructure {
    return { sites: this.pads, ways: [] };
  }

  /** Adds lines that were drawn. Where fords leave no grade that fits, those that may be bridges are made so. */
  addDrawn(lines: readonly { points: readonly Point[]; standard: RoadStandard }[]): void {
    const make = (mayFord: boolean): Alignment[] =>
      lines.map(({ points, standard }) =>
        align(this.land, this.unpaved, points, mayFord ? standard : unforded(standard)),
      );
    if (this.add(make(true)).ok) return;
    const bridged = this.add(make(false));
    if (bridged.ok) return;
    const { clash } = bridged;
    const { standard } = clash.alignment;
    const problem = `a grade of ${percent(standard.grade)} cannot be met near ${placeText(clash.at)}: with cuttings and embankments of ${Math.round(standard.cut)} m, it is ${clash.shortfall.toFixed(1)} m short. Raise grade or cut, or list its points under "between" to have it routed.`;
    throw entryError(standard, problem, 'cannot-place');
  }

  /** Routes a way, and gives what it added. `build` defaults to all of it that no earlier road serves. */
  join(from: Stop, to: Stop, standard: RoadStandard, toll?: (at: Point) => number, build?: Builder): Alignment[] {
    const { land } = this;
    const [served, gap] = [this.serving(standard), clearance(land, standard.width)];
    const refusal = (why: string): Error =>
      entryError(standard, `${from.name} and ${to.name} cannot be joined${why}, or move one.`, 'cannot-place');
    // A ramp is cut from the ground as it stands, and a road from the ground with no other road on it.
    const built = standard.isRamp ? this.infrastructure : this.unpaved;
    // Each later attempt keeps away from where no heights fitted, and leaves more of the grade to spare.
    const clashes: Point[] = [];
    const tollAt = (at: Point): number =>
      clashes.reduce((sum, other) => (distance(at, other) < 1.5 * gap ? sum * CLASH_TOLL : sum), toll?.(at) ?? 1);
    let clash: GradeConflict | null = null;
    let caution = 1;
    for (const attempt of ATTEMPTS) {
      const tolls = toll || clash ? tollAt : undefined;
      const grid = routeGridBetween(land, built, served, [from.at, to.at], standard, attempt, tolls);
      const { window, heights } = grid;
      const limits = limitsOf({ ...attempt, grade: caution * attempt.grade }, land, standard, window.spacing);
      const [start, goal] = [from, to].map(({ at }) => sampleAt(window, at));
      const isBackwards = attempt.downhill === heights[goal] > heights[start];
      const cells = isBackwards ? route(grid, goal, start, limits)?.reverse() : route(grid, start, goal, limits);
      const anyGrade = { ...limits, headings: 1, grade: 1e3, cut: Infinity };
      if (!cells && attempt.around === Infinity && !route(grid, start, goal, anyGrade)) {
        const water = standard.span > 0 ? `more than ${Math.round(standard.span)} m of water lies` : 'water lies';
        const remedy = standard.isRamp && standard.wade === 0 ? 'connect.wade' : 'span';
        throw refusal(`: ${water} between them. Raise ${remedy}`);
      }
      if (!cells) continue;
      const corners = [from.at, ...cells.slice(1, -1).map((cell) => placeOf(window, cell)), to.at];
      const line = this.lineOf(corners, window, standard);
      for (const made of build?.(line) ?? this.roadsAlong(line, standard)) {
        const spare = settleWays(land, made, attempt.reserve);
        const added = spare.ok ? this.add(made) : spare;
        if (added.ok) return made;
        clash = added.clash;
      }
      if (clash) clashes.push(...imagesOf(land.symmetry, [clash.at]).flat());
      caution *= 0.88;
    }
    const limit = standard.isRamp ? 'its slope' : `a grade of ${percent(standard.grade)}`;
    const where = clash ? `; the best route fails near ${placeText(clash.at)}` : '';
    const remedy = `Allow a steeper way${standard.isRamp ? '' : ' or a deeper cut'}`;
    throw refusal(` within ${limit} and cuttings of ${Math.round(standard.cut)} m${where}. ${remedy}`);
  }

  /** Takes out ramps that `join` added, with their images. */
  withdraw(ramps: readonly Alignment[]): void {
    // Fewer ways ask less of the heights, so the rest always fit.
    this.adopt(this.alignments.filter(({ standard }) => !ramps.some((ramp) => ramp.standard === standard)));
  }

  /** Measures the roads as they are cut, and builds them gentler wherever bends and junctions add to the grade. */
  ease(): void {
    const { land } = this;
    const mayEase = (own: number): boolean => own >= this.kept && !this.alignments[own].standard.isRamp;
    for (let round = 0; ; round++) {
      this.steep = this.alignments.flatMap(({ standard }, own) =>
        mayEase(own) ? steepPlaces(land, this.infrastructure, this.ways[own]).map((at) => ({ ...at, standard })) : [],
      );
      if (this.steep.length === 0 || round === EASING_ROUNDS) return;
      const steep = this.steep.map(({ at }) => at);
      const reach = this.ways.reduce((most, { width }) => Math.max(most, 1.5 * clearance(this.land, width)), 0);
      const index = new PlaceIndex(imagesOf(land.symmetry, steep).flat(), reach);
      const easedBy = (factor: number): Alignment[] =>
        this.alignments.map(({ standard, stations }, own) => ({
          standard,
          stations: stations.map((station) =>
            mayEase(own) && index.nearest(station.at) ? { ...station, ease: factor * station.ease } : station,
          ),
        }));
      const isEased = this.adopt(easedBy(0.7)).ok || this.adopt(easedBy(0.9)).ok;
      if (!isEased) return;
    }
  }

  /** Makes these the network, unless no heights fit them. */
  private adopt(alignments: Alignment[]): Settled {
    const settled = settleWays(this.land, alignments);
    if (settled.ok) [this.alignments, this.ways] = [alignments, settled.ways];
    return settled;
  }

  /** Adds alignments for every player, unless that leaves no heights that fit. */
  private add(made: readonly Alignment[]): Settled {
    const all = [...this.alignments];
    for (const { standard, stations: given } of made) {
      const places = given.map(({ at }) => at);
      const images = imagesOf(this.land.symmetry, places);
      // A line that is its own image, backwards, must cross water in the same way in both its halves.
      const isTwofold = images.some((image) => image.toReversed().every((at, i) => distance(at, given[i].at) < 0.05));
      const stations = given.map((station, i) => (isTwofold ? given[Math.min(i, given.length - 1 - i)] : station));
      for (const image of images) {
        const isThere = (other: Alignment): boolean =>
          other.stations.length === image.length &&
          [image, image.toReversed()].some((line) => line.every((at, i) => distance(at, other.stations[i].at) < 0.05));
        if (!all.some(isThere))
          all.push({ standard, stations: stations.map((station, i) => ({ ...station, at: image[i] })) });
      }
    }
    return this.adopt(all);
  }

  /** The roads that are at least as good as a new one would be. */
  private serving({ width, grade }: RoadStandard): Way[] {
    return this.ways.filter((way) => !way.isRamp && way.width >= width && way.grade <= grade);
  }

  /** Rounds a route's corners. One between a place and its mirror image stops at the mirror, and its image goes on. */
  private lineOf(corners: readonly Point[], { spacing }: Window, standard: RoadStandard): Point[] {
    const { symmetry, size } = this.land;
    const step = stationSpacing(this.land, standard.width);
    const [first, last] = [corners[0], corners[corners.length - 1]];
    const mirror = symmetry?.turns.find((turn) => isReflection(turn) && distance(turned(turn, size, first), last) < 1);
    let line = evenly(corners, step);
    if (mirror) {
      const axis = mirror[0] < 0 ? 0 : 1;
      const crossing = line.findIndex((at) => at[axis] < size[axis] / 2 !== first[axis] < size[axis] / 2);
      const half = line.slice(0, Math.max(1, crossing));
      line = evenly([...half, ...half.map((at) => turned(mirror, size, at)).reverse()], step);
    }
    const smooth = roundBends(line, step, 0.6 * spacing, LEG_GAP * clearance(this.land, standard.width));
    return smooth.map(([x, y]) => [clamp(x, 0, size[0]), clamp(y, 0, size[1])]);
  }

  /** With its fords, and then with bridges for them. */
  private *roadsAlong(line: readonly Point[], standard: RoadStandard): Iterable<Alignment[]> {
    const made = this.unserved(line, standard);
    yield made;
    if (standard.crossing === 'auto' && made.some(({ stations }) => stations.some(({ footing }) => footing === FORD)))
      yield this.unserved(line, unforded(standard));
  }

  /** The parts of a line that no earlier road runs beside, each led onto that road at its ends. */
  private unserved(line: readonly Point[], standard: RoadStandard): Alignment[] {
    const step = stationSpacing(this.land, standard.width);
    const reach = Math.max(5 * step, Math.max(...this.land.size) / 400);
    const index = new PlaceIndex(this.serving(standard).flatMap(placesOf), reach);
    const nearest = line.map((at) => index.nearest(at));
    // A mere crossing is no reason to break a road.
    const least = Math.ceil((4 * reach) / step);
    for (const [first, last] of runsOf(nearest.map(Boolean)))
      if (last - first < least) nearest.fill(null, first, last + 1);
    return runsOf(nearest.map((at) => !at)).map(([first, last]) => {
      const [lead, trail] = [first - 3, last + 3].map((i) => nearest[clamp(i, 0, line.length - 1)]);
      const part = [lead, ...line.slice(first, last + 1), trail].filter((at) => at !== null);
      const points = lead || trail ? evenly(relaxed(evenly(part, step), 4), step) : part;
      return align(this.land, this.unpaved, points, standard);
    });
  }
}

function unforded(standard: RoadStandard): RoadStandard {
  return standard.crossing === 'auto' ? { ...standard, crossing: 'bridge' } : standard;
}

function percent(grade: number): string {
  return `${Math.round(1e4 * grade) / 100}%`;
}
