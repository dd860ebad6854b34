import { hash } from '../../core/hash.js';
import { lerp, RADIANS_PER_DEGREE as RADIANS, sinAndCos, smoothstep } from '../../core/maths.js';
import type { Season } from '../options.js';
import { hasNeedles } from '../paint/needles.js';
import { type BranchingParts, emergence, genesAtAge, progressOf } from '../parts.js';
import type { BranchingDetail } from './branching-detail.js';
import { type AtlasRegion, GOLDEN_ANGLE, SPRAY, type Sprays } from './organ.js';
import { inPlane, type Shoot, shareOut } from './wood.js';

// Engines do not fold imported constants.
const { parent: PARENT, at: AT, direction: DIRECTION, jitter: JITTER, length: LENGTH } = SPRAY;
const { tone: TONE, warmth: WARMTH, mirror: MIRROR, slack: SLACK, stride: ROW } = SPRAY;

/** The sine and cosine of a card's pitch, then of its azimuth. */
const turns = new Float64Array(4);
const SIGNED_BYTES = Float64Array.from({ length: 256 }, (_, byte) => byte / 127.5 - 1);

/** One byte of a hash, from -1 to 1. */
function noiseOf(bits: number, byte: number): number {
  return SIGNED_BYTES[(bits >>> (8 * byte)) & 255];
}

/** Sets cards of leaves along the shoots that bear no others, from the tip back, and on the tips of the rest. */
export function spraysOn(
  orders: readonly (readonly Shoot[])[],
  parts: BranchingParts,
  detail: BranchingDetail,
  tile: AtlasRegion,
  age: number,
  season: Season,
): Sprays {
  const genes = genesAtAge(parts.foliage, age);
  const grown = emergence(4 * progressOf(genes, age));
  const year = parts.season.end;
  // Leaves turn clump by clump, and snow throws light back into the crown.
  const turned = season === 'autumn' ? 1 + 1.6 * Math.min(1, year.turn) : 1;
  const dimmed = season === 'winter' ? 1 - 0.3 * Math.min(1, year.snow) : 1;
  const shoots = ([] as Shoot[]).concat(...orders);
  const isForked = new Uint8Array((shoots.at(-1)?.index ?? 0) + 1);
  for (const { organ } of shoots) if (organ.parent >= 0) isForked[organ.parent] = 1;
  // Needles stay for years, so they clothe the limbs that have forked as well.
  const isClothed = hasNeedles(parts);
  const finest = shoots.filter(({ index, organ }) => !isForked[index] || (isClothed && organ.parent >= 0));
  const total = finest.length > 0 ? detail.sprays : 0;
  const rows = new Float32Array(total * ROW);
  const { enlarge } = detail;
  const far = 1 - 1 / enlarge;
  const highest = orders[0]?.[0]?.fullLength ?? 0;
  let row = 0;

  const add = (shoot: Shoot, index: number, at: number, spread: number, size: number): void => {
    const { seed } = shoot.organ;
    const first = hash(seed, index, 7) | 0;
    const second = hash(seed, index, 8) | 0;
    const azimuth =
      inPlane((seed & 63) + index * GOLDEN_ANGLE, index + seed, genes.plane) + genes.jitter * noiseOf(first, 0);
    const pitch = spread * genes.angle * RADIANS * (1 + 0.6 * genes.jitter * noiseOf(first, 1));
    sinAndCos(pitch, turns, 0);
    sinAndCos(azimuth, turns, 2);
    rows[row + PARENT] = shoot.index;
    rows[row + AT] = at;
    rows[row + DIRECTION] = -turns[0] * turns[2];
    rows[row + DIRECTION + 1] = turns[1];
    rows[row + DIRECTION + 2] = -turns[0] * turns[3];
    // Large cards turn more freely, so that some face every viewer.
    const turning = 1.2 * genes.jitter + 0.1 * (enlarge - 1);
    for (let axis = 0; axis < 3; axis++) rows[row + JITTER + axis] = turning * noiseOf(second, axis);
    rows[row + LENGTH] = genes.length * size * grown * shoot.presence * (1 + 0.22 * noiseOf(first, 2));
    // Half of a spray's tone is its shoot's, so that light and dark come in clumps.
    rows[row + TONE] = 1 - 0.2 * Math.min(2, genes.mottle) * (1 + 0.5 * noiseOf(first, 3) + 0.5 * noiseOf(seed, 1));
    rows[row + WARMTH] = 0.2 * turned * Math.min(1, genes.mottle) * (0.6 * noiseOf(second, 3) + 1.2 * noiseOf(seed, 2));
    rows[row + MIRROR] = second & 1;
    // Those on a stout limb stand out from it, and hide it.
    rows[row + SLACK] = isForked[shoot.index] && index >= 0 ? -0.15 : 1;
    row += ROW;
  };

  const tips = shoots.filter(({ index }) => isForked[index]).slice(0, Math.floor(total / (enlarge > 1 ? 24 : 3)));
  for (const shoot of tips) add(shoot, -1, 1, 0.15, Math.sqrt(enlarge) * 0.8);
  const usual = finest.reduce((sum, shoot) => sum + shoot.fullLength, 1e-9) / finest.length;
  const first = Math.min(1, genes.from);
  for (const [place, count] of shareOut(total - tips.length, finest, usual * (0.15 + 0.6 * far)).entries()) {
    const shoot = finest[place];
    // Short shoots bear smaller cards, which keeps a spire sharp.
    const size =
      Math.min(enlarge, 1 + (0.3 * highest) / (genes.length || 1)) *
      lerp(0.6, 0.95, Math.sqrt(Math.min(2, shoot.fullLength / usual)));
    for (let index = 0; index < count; index++) {
      add(
        shoot,
        index,
        lerp(1, isForked[shoot.index] ? Math.max(0.14, first) : first, (index + (enlarge > 1 ? 0.35 : 0)) / count),
        index === 0 ? 0.35 : 1,
        size,
      );
    }
  }
  for (const shoot of finest) shoot.organ.leafy = true;
  return {
    count: total,
    rows,
    tile,
    creased: detail.creased,
    width: genes.width * detail.widen,
    fold: genes.fold * RADIANS,
    droop: genes.droop + 0.5 * far * far * (genes.droop < 0 ? 0 : 1),
    facing: Math.min(1, genes.facing) * (1 - 0.6 * far),
    shell: 0.55 * smoothstep(0.2, 0.7, far),
    shade: Math.min(1, genes.shade) * dimmed,
    setBack: 0.8 * far,
  };
}
