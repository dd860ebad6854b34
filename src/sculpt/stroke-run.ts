import { InputError } from '../core/errors.js';
import { type Box, boxOf, joined, NOWHERE, type Point, shared, widened } from '../core/geometry.js';
import { bilinear } from '../core/grid.js';
import { clamp, lerp, smoothstep } from '../core/maths.js';
import { cropped, grow, type Size, type Window, windowOn } from '../core/window.js';
import { geodesic, type HeightSampler } from './geodesic.js';
import { applyPatch, GULLY_REACH, OFFSET, PATCH_REACH, type Patch, PULL } from './patch.js';
import { createTiles, forTiles, readTiles, type SparseLayers, TILE, writeLayer } from './sparse-layers.js';
import { dropAt, spread, spreadMargin } from './spread.js';
import { GrowSteering, PathSteering, type Steering, USUAL_STEPS, WanderSteering } from './steering.js';
import {
  CELLS,
  type CheckedStroke,
  isShaping,
  lengthFault,
  MAX_POINTS,
  type ResolvedStroke,
  resolveStroke,
} from './stroke.js';
import { flankOf, MARK, Swarm } from './swarm.js';

// The working layers: the ground beneath, the mean of its neighbourhood, and the load that agents have left.
const [GROUND, MEAN, LIFT] = [0, 1, 2];
/** A neighbourhood is a box of this many cells to each side, taken twice. */
const NEIGHBOURS = 4;
/** Takes in the corners of a 5 x 5 patch, and not the cells three away. */
const FIRST_SQUARED_REACH = 8.5;

/** Means along the rows, turned so that the next call takes those along the columns. Each row loses its ends. */
function boxAcross(values: Float32Array, columns: number): Float32Array {
  const [rows, side] = [values.length / columns, 2 * NEIGHBOURS + 1];
  const means = new Float32Array(rows * (columns - side + 1));
  for (let row = 0; row < rows; row++) {
    for (let column = 0, sum = 0; column < columns; column++) {
      sum += values[row * columns + column] - (column < side ? 0 : values[row * columns + column - side]);
      if (column >= side - 1) means[(column - side + 1) * rows + row] = sum / side;
    }
  }
  return means;
}

/** One stroke being made, a step at a time. Steps alone move it on, so it comes out the same at any frame rate. */
export class StrokeRun {
  readonly patch: Patch;
  done: boolean = false;
  /** Whether the swarm has caught up with a pointer that is still held. */
  isWaiting: boolean = false;
  private readonly stroke: ResolvedStroke;
  private readonly points: [number, number][];
  private readonly steering: Steering;
  private readonly swarm: Swarm;
  private readonly work: SparseLayers = createTiles(3);
  private readonly flank: number;
  private steps: number = 0;
  private storedSteps?: number;
  private held: boolean = true;
  private isLed: boolean = true;

  /** `ground` must give the same heights for as long as the run lasts. */
  constructor(
    private readonly given: CheckedStroke,
    private readonly ground: HeightSampler,
    private readonly size: Size,
    held: boolean = false,
  ) {
    const stroke = resolveStroke(given, size);
    const spacing = stroke.radius / CELLS;
    const [first, ...rest] = stroke.points;
    const start: Point = [first[0] / spacing, first[1] / spacing];
    const origin = [Math.round(start[0]), Math.round(start[1])] as const;
    this.stroke = stroke;
    this.points = [first];
    this.flank = flankOf(stroke);
    this.swarm = new Swarm(stroke, start);
    if (stroke.brush === 'path') this.steering = new PathSteering(stroke, start);
    else if (stroke.brush === 'grow') this.steering = new GrowSteering(stroke, start, held);
    else this.steering = new WanderSteering(stroke, start, [size[0] / spacing, size[1] / spacing]);
    const sign = !isShaping(stroke) ? 0 : stroke.action === 'raise' ? 1 : -1;
    const level = stroke.level ?? ground({ spacing, west: origin[0], north: origin[1], columns: 1, rows: 1 })[0];
    const untouched = { tiles: createTiles(sign ? 1 : 2), box: NOWHERE, low: Infinity, high: -Infinity };
    this.patch = {
      spacing,
      seed: stroke.seed,
      sign,
      level,
      strength: sign ? stroke.strength : 0,
      origin,
      ...untouched,
    };
    this.refuseTooLong(stroke.points);
    for (const point of rest) this.leadTo(point);
    if (!held) this.release();
  }

  /** The stroke as a recipe stores it. */
  get record(): CheckedStroke {
    const { radius, seed } = this.stroke;
    const steps = this.storedSteps === undefined ? {} : { steps: this.storedSteps };
    return { ...this.given, points: [...this.points], radius, seed, ...steps };
  }

  /** x, y and z of each agent, in metres. */
  get agents(): Float64Array {
    const { patch, swarm } = this;
    const { spacing } = patch;
    const window = { ...windowOn(boxOf(Array.from(swarm.xs, (x, agent) => [x, swarm.ys[agent]])), 1), spacing };
    this.load(window);
    const heights = { ...window, data: readTiles(this.work, GROUND, window) };
    applyPatch(patch, heights.data, window);
    const places = new Float64Array(3 * swarm.xs.length);
    for (const [agent, x] of swarm.xs.entries()) {
      const y = swarm.ys[agent];
      places.set([x * spacing, y * spacing, bilinear(heights, x - window.west, window.north - y)], 3 * agent);
    }
    return places;
  }

  extend(point: [number, number]): void {
    if (this.stroke.brush !== 'path') return;
    if (!this.held) throw new InputError('only a path that is still held can be extended');
    this.refuseTooLong([...this.points, point]);
    this.leadTo(point);
    this.isWaiting = false;
  }

  release(): void {
    if (!this.held) return;
    this.isWaiting = false;
    this.held = false;
    this.storedSteps = this.steering.release(this.steps);
  }

  /** Gives the box, in metres, outside which no height has changed; null if none has. */
  step(): Box | null {
    if (this.done) return null;
    const lead = this.isLed ? this.steering.next(this.steps, this.uphill()) : null;
    this.isWaiting = this.isLed && !lead;
    if (this.isWaiting) return null;
    const changed = this.leave(this.swarm.step(lead));
    this.steps++;
    if (lead?.isLast) this.isLed = false;
    this.done = !this.isLed && (this.stroke.brush === 'grow' || !this.swarm.isOut);
    if (this.done) this.settle();
    const { spacing, box, sign } = this.patch;
    if (!changed) return null;
    return shared(widened(changed, (sign ? GULLY_REACH : PATCH_REACH) * spacing), widened(box, PATCH_REACH * spacing));
  }

  finish(): void {
    this.release();
    while (!this.done) this.step();
  }

  private settle(): void {
    const { tiles } = this.patch;
    tiles.values = tiles.values.slice(0, tiles.used);
    // A stroke that ran to its limit while held has no steps of its own to store.
    if (this.held && this.stroke.brush !== 'path') this.storedSteps = this.steps;
    this.held = false;
  }

  private refuseTooLong(points: readonly Point[]): void {
    if (this.stroke.brush !== 'path') return;
    const fault =
      points.length > MAX_POINTS ? `a path has at most ${MAX_POINTS} points` : lengthFault(points, this.stroke.radius);
    if (fault) throw new InputError(`${fault}.`);
  }

  private leadTo(point: [number, number]): void {
    const { steering, stroke, points } = this;
    const { spacing } = this.patch;
    if (!(steering instanceof PathSteering)) return;
    const from = points[points.length - 1];
    const isGeodesic = stroke.route === 'geodesic';
    const way = isGeodesic ? geodesic(this.ground, this.size, from, point, stroke.climb, 2 * spacing) : [point];
    for (const [x, y] of way) steering.extend([x / spacing, y / spacing]);
    points.push(point);
  }

  private uphill(): Point {
    if (this.stroke.brush !== 'wander') return [0, 0];
    const [x, y] = [this.swarm.xs[0], this.swarm.ys[0]];
    const window = {
      spacing: this.patch.spacing,
      west: Math.floor(x) - 1,
      north: Math.ceil(y) + 1,
      columns: 4,
      rows: 4,
    };
    this.load(window);
    const means = { ...window, data: readTiles(this.work, MEAN, window) };
    const at = (east: number, north: number): number =>
      bilinear(means, x + east - window.west, window.north - y - north) / (2 * this.stroke.strength || 1);
    return [at(1, 0) - at(-1, 0), at(0, 1) - at(0, -1)];
  }

  /** Reads the ground under any part of a window that the swarm has not met before. */
  private load(window: Window): void {
    forTiles(window, (key, tile) => {
      if (key in this.work.starts) return;
      const wider = grow(tile, 2 * NEIGHBOURS);
      const heights = this.ground(wider);
      const between = TILE + 2 * NEIGHBOURS;
      writeLayer(this.work, GROUND, tile, cropped(heights, wider, tile));
      writeLayer(this.work, MEAN, tile, [wider.columns, wider.rows, between, between].reduce(boxAcross, heights));
    });
  }

  /** Turns marks into changes of height, and gives the box of the lattice points that changed. */
  private leave(marks: readonly number[]): Box | null {
    const { stroke, patch, work, flank } = this;
    let cells = NOWHERE;
    for (let mark = 0; mark < marks.length; mark += MARK) {
      const [x, y, reach] = [marks[mark], marks[mark + 1], spreadMargin(Math.max(0, marks[mark + 2]), flank)];
      cells = joined(cells, [x - reach, y - reach, x + reach, y + reach]);
    }
    if (stroke.brush === 'grow') cells = joined(cells, widened([...patch.origin, ...patch.origin], 2 * CELLS));
    if (cells === NOWHERE || stroke.strength === 0) return null;
    const window = { ...windowOn(cells, 1), spacing: patch.spacing };
    this.load(window);
    const [ground, means, lifts] = [GROUND, MEAN, LIFT].map((layer) => readTiles(work, layer, window));
    spread(lifts, ground, window, marks, flank, stroke.falloff === 'geodesic' ? stroke.climb / patch.spacing : 0);
    writeLayer(work, LIFT, window, lifts);
    return this.shape(window, ground, means, lifts);
  }

  private shape(window: Window, ground: Float32Array, means: Float32Array, lifts: Float32Array): Box | null {
    const { patch } = this;
    const { strength, action, brush } = this.stroke;
    const { sign, level, spacing } = patch;
    // What grow has not yet brought above the ground.
    const hidden =
      brush === 'grow' ? lerp(1 - this.flank * dropAt(FIRST_SQUARED_REACH), 0, this.steps / (USUAL_STEPS - 1)) : 0;
    const offsets = readTiles(patch.tiles, OFFSET, window);
    const pulls = sign ? null : readTiles(patch.tiles, PULL, window);
    let [left, right, top, bottom] = [Infinity, -1, Infinity, -1];
    for (let i = 0; i < lifts.length; i++) {
      const lift = lifts[i] - hidden;
      if (lift <= 0) continue;
      let [offset, pull] = [0, 0];
      if (sign) {
        // Ground that lags its neighbours changes more, so a crest bridges dips and a valley cuts through bumps.
        const full = clamp(strength + sign * (means[i] - ground[i]), 0.5 * strength, 1.5 * strength);
        offset = Math.fround(sign * full * lift * lift * (1.25 - 0.25 * lift));
      } else {
        const wanted = action === 'flatten' ? level : means[i];
        pull = Math.fround(smoothstep(0, 0.55, lift) * Math.min(1, strength / Math.abs(wanted - ground[i])));
        offset = Math.fround(pull * (wanted - level));
      }
      if (offset === offsets[i] && pull === (pulls?.[i] ?? 0)) continue;
      offsets[i] = offset;
      if (pulls) pulls[i] = pull;
      const height = ground[i] + offset - pull * (ground[i] - level);
      patch.low = Math.min(patch.low, height);
      patch.high = Math.max(patch.high, height);
      left = Math.min(left, i % window.columns);
      right = Math.max(right, i % window.columns);
      bottom = Math.floor(i / window.columns);
      top = Math.min(top, bottom);
    }
    if (right < 0) return null;
    writeLayer(patch.tiles, OFFSET, window, offsets);
    if (pulls) writeLayer(patch.tiles, PULL, window, pulls);
    const { west, north } = window;
    const box: Box = [
      (west + left) * spacing,
      (north - bottom) * spacing,
      (west + right) * spacing,
      (north - top) * spacing,
    ];
    patch.box = joined(patch.box, box);
    return box;
  }
}
