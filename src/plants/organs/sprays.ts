import { hash } from '../../core/hash.js';
import { cos, lerp, RADIANS_PER_DEGREE as RADIANS, sin } from '../../core/maths.js';
import { type BranchingParts, emergence, genesAtAge, progressOf } from '../parts.js';
import type { BranchingDetail } from './branching-detail.js';
import { GOLDEN_ANGLE, SPRAY, type Sprays, type Tile } from './organ.js';
import { inPlane, type Shoot, shareOut } from './wood.js';

/** One byte of a hash, from -1 to 1. */
function noiseOf(bits: number, byte: number): number {
  return ((bits >>> (8 * byte)) & 255) / 127.5 - 1;
}

/** Sets cards of leaves along the finest shoots, from the tip back, and on the tips of the wood that bears those. */
export function spraysOn(
  orders: readonly (readonly Shoot[])[],
  parts: BranchingParts,
  detail: BranchingDetail,
  tile: Tile,
  age: number,
): Sprays {
  const genes = genesAtAge(parts.foliage, age);
  const grown = emergence(progressOf(genes, age));
  const finest = orders.at(-1) ?? [];
  const total = finest.length > 0 ? detail.sprays : 0;
  const rows = new Float32Array(total * SPRAY.stride);
  const { enlarge } = detail;
  const far = 1 - 1 / enlarge;
  const highest = orders[0]?.[0]?.fullLength ?? 0;
  let row = 0;

  const add = (shoot: Shoot, index: number, at: number, spread: number, size: number): void => {
    const { seed } = shoot.organ;
    const first = hash(seed, index, 7);
    const second = hash(seed, index, 8);
    const azimuth =
      inPlane((seed & 63) + index * GOLDEN_ANGLE, index + seed, genes.plane) + genes.jitter * noiseOf(first, 0);
    const pitch = spread * genes.angle * RADIANS * (1 + 0.6 * genes.jitter * noiseOf(first, 1));
    const out = sin(pitch);
    rows[row + SPRAY.parent] = shoot.index;
    rows[row + SPRAY.at] = at;
    rows[row + SPRAY.direction] = -out * sin(azimuth);
    rows[row + SPRAY.direction + 1] = cos(pitch);
    rows[row + SPRAY.direction + 2] = -out * cos(azimuth);
    // Large cards turn more freely, so that some face every viewer.
    const turning = 1.2 * genes.jitter + 0.1 * (enlarge - 1);
    for (let axis = 0; axis < 3; axis++) rows[row + SPRAY.jitter + axis] = turning * noiseOf(second, axis);
    rows[row + SPRAY.length] = genes.length * size * grown * shoot.presence * (1 + 0.22 * noiseOf(first, 2));
    // Half of a spray's tone is its shoot's, so that light and dark come in clumps.
    rows[row + SPRAY.tone] =
      1 - 0.2 * Math.min(2, genes.mottle) * (1 + 0.5 * noiseOf(first, 3) + 0.5 * noiseOf(seed, 1));
    rows[row + SPRAY.warmth] = 0.15 * Math.min(2, genes.mottle) * (noiseOf(second, 3) + noiseOf(seed, 2));
    rows[row + SPRAY.mirror] = second & 1;
    row += SPRAY.stride;
  };

  const tips = orders
    .slice(0, -1)
    .flat()
    .slice(0, Math.floor(total / (enlarge > 1 ? 24 : 3)));
  for (const shoot of tips) add(shoot, -1, 1, 0.15, Math.sqrt(enlarge) * 0.7);
  const longest = finest.reduce((most, shoot) => Math.max(most, shoot.fullLength), 1e-9);
  const first = Math.min(1, genes.from);
  for (const [place, count] of shareOut(total - tips.length, finest).entries()) {
    const shoot = finest[place];
    // Short shoots bear smaller cards, which keeps a spire sharp.
    const size =
      Math.min(enlarge, 1 + (0.3 * highest) / (genes.length || 1)) *
      lerp(0.6, 1.1, Math.sqrt(shoot.fullLength / longest));
    for (let index = 0; index < count; index++) {
      add(shoot, index, lerp(1, first, (index + (enlarge > 1 ? 0.35 : 0)) / count), index === 0 ? 0.35 : 1, size);
    }
  }
  for (const shoot of finest) shoot.organ.leafy = true;
  return {
    count: total,
    rows,
    tile,
    creased: detail.creased,
    width: genes.width,
    fold: genes.fold * RADIANS,
    // Far cards hang like tiles on the crown's surface, where they hide most.
    droop: genes.droop + 0.9 * far * far * (genes.droop < 0 ? 0 : 1),
    facing: Math.min(1, genes.facing) * (1 - 0.6 * far),
    shade: Math.min(1, genes.shade),
    setBack: 0.7 * far,
  };
}
