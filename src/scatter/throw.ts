import { isOwnGround } from './arrangement.js';
import type { AssetRules } from './asset-rules.js';
import { CHANCE_STEPS, type Mix, type ScatterLayer } from './layers.js';
import { high, low, redraw, standDraw } from './patterns.js';
import type { Spot } from './spot.js';
import { coverShare, isOpen, patternShare, tolerates, vigourOf } from './suitability.js';

const STEPS = CHANCE_STEPS;
const STUNTED = 0.55;

/** The chance that a cell gets a dart where `share` of the density is wanted. */
export function chanceAt({ chances }: Mix, share: number): number {
  const at = share * STEPS;
  const step = Math.min(STEPS - 1, at | 0);
  return chances[step] + (chances[step + 1] - chances[step]) * (at - step);
}

/** From 0 up to 1. A dart lands only where its chance is greater. */
export function luckOf(bits: number): number {
  return (redraw(bits + 1) >>> 8) / 16777216;
}

function pickMember({ members, weights }: Mix, draw: number): number {
  let left = draw;
  for (let i = 0; i < members.length - 1; i++) {
    left -= weights[i];
    if (left < 0) return members[i];
  }
  return members[members.length - 1];
}

/** Where the first choice cannot live, the others that can take its part; -1 if there are none. */
function pickTolerant(
  { members, weights }: Mix,
  assets: readonly AssetRules[],
  spot: Spot,
  failed: number,
  bits: number,
): number {
  let chosen = -1;
  let total = 0;
  for (let i = 0, draw = bits; i < members.length; i++) {
    if (members[i] === failed || !tolerates(assets[members[i]], spot)) continue;
    total += weights[i];
    draw = redraw(draw);
    if (high(draw) * total < weights[i]) chosen = members[i];
  }
  return chosen;
}

/** Decides what a dart would be from the ground alone, before it meets any other. */
export class Thrower {
  /** These describe the last dart that `land` accepted. `wanted` is the share of the density at its spot. */
  mix: Mix | null = null;
  wanted: number = 0;
  scale: number = 1;

  constructor(
    private readonly layer: ScatterLayer,
    private readonly assets: readonly AssetRules[],
    private readonly spot: Spot,
  ) {}

  /** The asset of a dart with the hash `bits`, or -1. */
  land(x: number, y: number, bits: number): number {
    const { spot, assets } = this;
    spot.moveTo(x, y);
    const border = redraw(bits);
    const mixes = this.layer.mixes[spot.biome(high(border), low(border))];
    let luck = luckOf(bits);
    let index = 0;
    for (; index < mixes.length && luck >= mixes[index].chances[STEPS]; index++) luck -= mixes[index].chances[STEPS];
    if (index === mixes.length) return -1;

    const mix = mixes[index];
    const choice = redraw(bits + 2);
    const { seed, size, strength } = mix.stands;
    let asset =
      mix.members.length === 1
        ? mix.members[0]
        : pickMember(mix, low(choice) < strength ? standDraw(seed, size, x, y, redraw(choice)) : high(choice));
    // Most darts that fail do so on the cover, which is the quickest to read.
    let share = coverShare(assets[asset], spot);
    if (share < 1 && mix.isUniform && luck >= chanceAt(mix, share)) return -1;
    share *= patternShare(assets[asset], spot, 0);
    let chance = chanceAt(mix, share);
    if (mix.isUniform && luck >= chance) return -1;
    if (!tolerates(assets[asset], spot)) {
      asset = pickTolerant(mix, assets, spot, asset, choice);
      if (asset < 0) return -1;
      share = coverShare(assets[asset], spot) * patternShare(assets[asset], spot, 0);
      chance = chanceAt(mix, share);
    }
    const rules = assets[asset];
    const vigour = vigourOf(rules, spot);
    if (vigour < 1) chance = chanceAt(mix, share * vigour);
    if (luck >= chance || !isOpen(asset, rules, spot)) return -1;

    const { arrangement } = spot.land;
    if (arrangement && !isOwnGround(arrangement, asset, x, y)) return -1;

    const growth = redraw(bits + 4);
    const drawn = rules.scale[0] + ((rules.scale[1] - rules.scale[0]) * (high(growth) + low(growth))) / 2;
    this.mix = mix;
    this.wanted = share * vigour;
    this.scale = drawn * (STUNTED + (1 - STUNTED) * vigour);
    return asset;
  }
}
