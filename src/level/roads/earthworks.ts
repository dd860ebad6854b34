import { type Point, shared, widened } from '../../core/geometry.js';
import { clamp, hypot, lerp, smoothstep } from '../../core/maths.js';
import { boxOfWindow, forSamplesNear, type Window } from '../../core/window.js';
import type { Carved } from '../../water/flooded.js';
import { coarsestWet } from '../../water/river-beds.js';
import {
  BRIDGE,
  bedOf,
  FADE,
  FORD,
  footingAfter,
  type Infrastructure,
  LEVEL,
  RIVER_WIDTH,
  STATION,
  type Way,
  Z,
} from '../infrastructure.js';
import { BANK_SLOPE, levelPlinths } from '../sites/pads.js';

const RIVER = 3;
/** Water on a ford is at least this deep, so that the river runs on unbroken. */
const FILM = 0.03;

/** Calls `visit` for each stretch of a way that comes within `reach` of a window. */
export function forStretches(
  way: Way,
  window: Window,
  reach: number,
  visit: (station: number, from: Point, to: Point) => void,
): void {
  const [west, south, east, north] = widened(boxOfWindow(window), reach);
  if (!shared(way.box, [west, south, east, north])) return;
  const { stations } = way;
  for (let at = 0; at < stations.length - STATION; at += STATION) {
    const [ax, ay, bx, by] = [stations[at], stations[at + 1], stations[at + STATION], stations[at + STATION + 1]];
    if (Math.max(ax, bx) < west || Math.min(ax, bx) > east || Math.max(ay, by) < south || Math.min(ay, by) > north)
      continue;
    visit(at / STATION, [ax, ay], [bx, by]);
  }
}

/** Over a brook the bed runs on up to the water itself, so a raster too coarse for the brook has no gap in the road. */
export function isBrook({ width }: Way, riverWidth: number): boolean {
  return riverWidth < width;
}

// What the ways ask of one sample. The last five are sums by the weight of each stretch.
const [CEILING, FLOOR, ON_BED, WADE, SLACK, WEIGHT, BED, FADED, FORDING, SURFACE, ASKED] = [
  0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10,
];

interface Ramps {
  readonly demands: Demands;
  readonly width: number;
  readonly grade: number;
}

/** Gathers what every stretch asks of the samples near it, in no order that matters. */
class Demands {
  readonly samples: number[] = [];
  values: Float64Array = new Float64Array(64 * ASKED);
  private readonly slots: Int32Array;

  constructor(
    private readonly heights: Float32Array,
    private readonly window: Window,
    private readonly spacing: number,
    /** What was cut before. */
    private readonly ramps?: Ramps,
  ) {
    this.slots = new Int32Array(heights.length);
  }

  add(way: Way, station: number, from: Point, to: Point): void {
    const { heights, window, ramps } = this;
    const { stations, reach } = way;
    const { half, verge } = bedOf(way.width, this.spacing);
    const [at, next, footing] = [STATION * station, STATION * (station + 1), footingAfter(way, station)];
    const [dx, dy] = [to[0] - from[0], to[1] - from[1]];
    const [z, rise] = [stations[at + Z], stations[next + Z] - stations[at + Z]];
    const length = hypot(dx, dy);
    const wet = way.footings[station] === footing ? at : next;
    const isAloft = footing === BRIDGE && !isBrook(way, stations[wet + RIVER_WIDTH]);
    const shows = footing === FORD && coarsestWet(stations[wet + RIVER_WIDTH]) >= window.spacing;
    const [edge, steepening] = [half + verge, 2 / reach];
    forSamplesNear(window, from, to, edge + reach, (sample, away, along) => {
      const own = heights[sample];
      const fade = lerp(stations[at + FADE], stations[next + FADE], along);
      const beyond = Math.max(0, away - half);
      // Banks steepen away from the bed, so that they meet even a steep hillside.
      let room = fade * way.width * way.grade + beyond * (BANK_SLOPE + steepening * beyond);
      // On a ramp a road's bank is as gentle as the ramp, or it would bar the way.
      const onRamp = ramps?.demands.firmness(sample) ?? 0;
      if (ramps && onRamp > 0) room = lerp(room, beyond * ramps.grade, onRamp);
      const excess = own - z - rise * along;
      const isOnBed = away < edge && !isAloft;
      if (!isOnBed && excess <= room && (excess >= -room || isAloft)) return;
      const slot = this.slotOf(sample);
      const { values } = this;
      let hold = smoothstep(edge + reach, edge + 0.6 * reach, away);
      if (ramps && onRamp > 0) hold *= 1 - onRamp * smoothstep(0.5 * ramps.width, 0.7 * ramps.width, beyond);
      if (excess > room) values[slot + CEILING] = Math.min(values[slot + CEILING], own - hold * (excess - room));
      if (-excess > room) values[slot + FLOOR] = Math.max(values[slot + FLOOR], own - hold * (excess + room));
      if (!isOnBed) return;
      const near = 1 - (away * away) / (edge * edge);
      const weight = near * near * near * length * ((1 - fade) * (1 - fade) + 0.01);
      // Each stretch carries its own grade on past its ends, so an even grade comes out even.
      const x = (window.west + (sample % window.columns)) * window.spacing - from[0];
      const y = (window.north - Math.floor(sample / window.columns)) * window.spacing - from[1];
      values[slot + ON_BED] = Math.max(values[slot + ON_BED], smoothstep(edge, half, away));
      values[slot + WEIGHT] += weight;
      values[slot + BED] += weight * (z + (rise * (x * dx + y * dy)) / (length * length || 1));
      values[slot + FADED] += weight * fade;
      values[slot + SLACK] = Math.min(values[slot + SLACK], onRamp * room);
      if (!shows) return;
      values[slot + WADE] = Math.max(values[slot + WADE], way.wade);
      values[slot + FORDING] += weight;
      values[slot + SURFACE] += weight * stations[wet + LEVEL];
    });
  }

  /** How much of a sample lies on a bed. */
  onBed(sample: number): number {
    return this.slots[sample] > 0 ? this.values[(this.slots[sample] - 1) * ASKED + ON_BED] : 0;
  }

  /** The same, less what has faded. */
  firmness(sample: number): number {
    const [onBed, slot] = [this.onBed(sample), (this.slots[sample] - 1) * ASKED];
    return onBed > 0 ? onBed * (1 - this.values[slot + FADED] / (this.values[slot + WEIGHT] || 1)) : 0;
  }

  private slotOf(sample: number): number {
    if (this.slots[sample] > 0) return (this.slots[sample] - 1) * ASKED;
    const slot = this.samples.length * ASKED;
    if (slot === this.values.length) {
      const larger = new Float64Array(2 * slot);
      larger.set(this.values);
      this.values = larger;
    }
    this.slots[sample] = this.samples.push(sample);
    this.values[slot + CEILING] = this.heights[sample];
    this.values[slot + FLOOR] = this.heights[sample];
    this.values[slot + SLACK] = Infinity;
    return slot;
  }
}

function cutWays(
  ways: readonly Way[],
  heights: Float32Array,
  { surface, kinds, mouths }: Carved,
  window: Window,
  spacing: number,
  ramps?: Ramps,
): Demands | undefined {
  let demands: Demands | undefined;
  for (const way of ways) {
    const { half, verge } = bedOf(way.width, spacing);
    forStretches(way, window, half + verge + way.reach, (station, from, to) => {
      demands ??= new Demands(heights, window, spacing, ramps);
      demands.add(way, station, from, to);
    });
  }
  if (!demands) return undefined;
  const { samples, values } = demands;
  for (const [index, sample] of samples.entries()) {
    const [slot, own] = [index * ASKED, heights[sample]];
    const [onBed, weight, fording] = [values[slot + ON_BED], values[slot + WEIGHT], values[slot + FORDING]];
    const [bed, fade] = weight > 0 ? [values[slot + BED] / weight, values[slot + FADED] / weight] : [own, 0];
    const slack = values[slot + SLACK];
    const banked = values[slot + CEILING] + values[slot + FLOOR] - own;
    const height = lerp(banked, lerp(clamp(own, bed - slack, bed + slack), own, fade), onBed);
    if (kinds[sample] && fording > 0) {
      const shallow = clamp(bed, surface[sample] - values[slot + WADE], surface[sample] - FILM);
      heights[sample] = lerp(own, shallow, onBed);
    } else if (kinds[sample] !== RIVER && !(height > own && mouths.has(sample))) {
      heights[sample] = height;
      const level = fording > 0 && onBed > 0.5 ? values[slot + SURFACE] / fording : -Infinity;
      if (height > surface[sample]) [surface[sample], kinds[sample]] = [Number.NaN, 0];
      else if (!kinds[sample] && height < level) {
        [surface[sample], kinds[sample]] = [level, RIVER];
        // Each stretch carries its grade on, so a wide bed would dip too deep where it levels out.
        heights[sample] = Math.max(height, level - values[slot + WADE]);
      }
    }
  }
  return demands;
}

/** Cuts the ways and levels the pads, once the water is in. Beds are widened for samples up to `spacing` apart. */
export function cutInfrastructure(
  { sites, ways, plinths }: Infrastructure,
  heights: Float32Array,
  flooded: Carved,
  window: Window,
  spacing: number,
): void {
  const [ramps, roads] = [true, false].map((wanted) => ways.filter(({ isRamp }) => isRamp === wanted));
  const demands = cutWays(ramps, heights, flooded, window, spacing);
  const beds = cutWays(roads, heights, flooded, window, spacing, demands && { ...ramps[ramps.length - 1], demands });
  if (plinths)
    levelPlinths(plinths, heights, window, spacing, (sample) =>
      flooded.kinds[sample] ? 0 : 1 - Math.max(beds?.onBed(sample) ?? 0, demands?.onBed(sample) ?? 0),
    );
  for (const { x, y, z, radius } of sites) {
    forSamplesNear(window, [x, y], [x, y], radius + spacing, (sample) => {
      heights[sample] = z;
      flooded.surface[sample] = Number.NaN;
      flooded.kinds[sample] = 0;
    });
  }
}
