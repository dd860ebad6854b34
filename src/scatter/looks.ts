import { atan2, cos, hypot, RADIANS_PER_DEGREE, sin } from '../core/maths.js';
import { LOG_REACH } from '../plants/options.js';
import type { AssetRules } from './asset-rules.js';
import { high, low, redraw, smoothField } from './patterns.js';
import { RECORD } from './record.js';
import { COVERS } from './schema.js';
import type { Spot } from './spot.js';
import { isOpen } from './suitability.js';
import type { Trace } from './trace.js';

/** Genes drift over this many patches. */
const DRIFT_SPAN = 4;
const FOREST = COVERS.indexOf('forest');
/** The weight of the forest's paint above which a tree grew among others. */
const CLOSED_WOOD = 0.65;
/** The steepest ground on which a log rests, as rise over run. */
const STEEPEST_BED = 0.6;
/** How far the ground under a log's end may lie from that under its middle, in metres at scale 1. */
const LOG_PLAY = 0.2;

function individualOf({ individuals, drifts, seed, patches }: AssetRules, x: number, y: number, draw: number): number {
  if (!drifts) return (draw * individuals) | 0;
  const place = 0.5 + 2 * (smoothField(seed, DRIFT_SPAN * patches.size, x, y) - 0.5) + (draw - 0.5) / individuals;
  return Math.max(0, Math.min(individuals - 1, Math.floor(place * individuals)));
}

/** Decides which mesh a standing dart has, and which way it faces. */
export class Looks {
  /** These describe the last dart that `choose` was given. The yaw is in whole degrees. */
  variant: number = 0;
  yaw: number = 0;

  constructor(
    private readonly assets: readonly AssetRules[],
    private readonly spot: Spot,
    private readonly trace: Trace,
  ) {}

  choose(asset: number, x: number, y: number, scale: number, bits: number): void {
    const rules = this.assets[asset];
    const { variants, individuals, crowding, ages } = rules;
    const looks = redraw(bits + 3);
    this.yaw = (high(looks) * 360) | 0;
    this.variant = individualOf(rules, x, y, low(looks));
    if (variants === individuals) return;
    let luck = high(redraw(bits + 5));
    for (let age = 0; age < ages.length; age++) {
      luck -= ages[age].share;
      if (luck >= 0) continue;
      // The stump is the last variant.
      const isCramped = ages[age].form === 'log' && !this.layLog(asset, x, y, scale);
      this.variant = isCramped ? variants - 1 : variants - ages.length + age;
      return;
    }
    if (crowding === 0) return;
    this.spot.moveTo(x, y);
    this.variant = this.spot.cover(FOREST) > CLOSED_WOOD ? this.variant + 1 : 0;
  }

  /** Engines keep instances upright, so a log is turned until it lies level, across the slope. False if it cannot. */
  private layLog(asset: number, x: number, y: number, scale: number): boolean {
    const { spot } = this;
    const [reach, [width, height]] = [LOG_REACH * scale, spot.land.size];
    if (Math.min(x, y, width - x, height - y) <= reach) return false;
    this.trace.add(x * RECORD.HUNDREDTHS, y * RECORD.HUNDREDTHS, reach * RECORD.HUNDREDTHS);
    const heightAt = (east: number, north: number): number => {
      spot.moveTo(x + east, y + north);
      return spot.height();
    };
    const middle = heightAt(0, 0);
    const [eastward, northward] = [heightAt(reach, 0) - heightAt(-reach, 0), heightAt(0, reach) - heightAt(0, -reach)];
    const slope = hypot(eastward, northward) / (2 * reach);
    if (slope > STEEPEST_BED) return false;
    // On gentler ground it may stray further from the contour.
    const stray = Math.min(1, (0.3 * LOG_PLAY) / (LOG_REACH * slope + 1e-9)) * ((this.yaw % 180) - 90);
    const contour = atan2(northward, eastward) / RADIANS_PER_DEGREE + (this.yaw < 180 ? 90 : 270);
    this.yaw = Math.round(contour + stray + 360) % 360;
    const angle = this.yaw * RADIANS_PER_DEGREE;
    return [reach, -reach].every(
      (along) =>
        Math.abs(heightAt(along * cos(angle), along * sin(angle)) - middle) <= LOG_PLAY * scale &&
        isOpen(asset, this.assets[asset], spot),
    );
  }
}
