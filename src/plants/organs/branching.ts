import { seedFor } from '../../core/hash.js';
import { lerp } from '../../core/maths.js';
import type { MeshDetail, Season } from '../options.js';
import { greenTiles } from '../paint/atlas.js';
import { hasNeedles } from '../paint/needles.js';
import { type BranchingParts, progressOf } from '../parts.js';
import { addBlades, addGroundBlades, bladeSet, portion } from './blades.js';
import { branchingDetail } from './branching-detail.js';
import { addStubs } from './deadwood.js';
import type { Anatomy, Organ } from './organ.js';
import { spraysOn } from './sprays.js';
import { addLimbs, addTrunks } from './wood.js';

/** The share of a conifer's branches, from the trunk outwards, that its own shade has killed. */
const INNER_DEAD = 0.22;

export function branchingAnatomy(
  parts: BranchingParts,
  seed: number,
  age: number,
  season: Season,
  lod: MeshDetail,
  shaded: number = 0,
): Anatomy {
  const detail = branchingDetail(parts, lod);
  const tiles = greenTiles(parts);
  const withered = season === 'winter' ? Math.min(1, parts.season.end.shed) : 0;
  const organs: Organ[] = [];
  const trunks = addTrunks(organs, parts, detail.wood[0], age, seed);
  const orders = [trunks];
  for (const order of [1, 2, 3] as const) {
    const limbs = addLimbs(
      organs,
      parts,
      order,
      detail.wood[order],
      orders[orders.length - 1],
      age,
      order === 1 ? shaded : hasNeedles(parts) ? INNER_DEAD : 0,
    );
    if (limbs.length > 0) orders.push(limbs);
  }
  if (shaded > 0) addStubs(organs, parts, trunks, age, lod);
  if (tiles.fronds) {
    const set = bladeSet(parts.fronds, detail.fronds, tiles.fronds, 'frond', withered);
    const { from, to } = parts.fronds.end;
    for (const [number, trunk] of trunks.entries()) {
      addBlades(organs, set, portion(detail.fronds.count, trunks.length, number), {
        parent: trunk.index,
        scale: 1,
        progress: progressOf(parts.fronds.end, age),
        seed: seedFor(trunk.organ.seed, 'fronds'),
        at: (rank) => lerp(from, to, rank),
        radius: () => 0,
      });
    }
  }
  if (tiles.tuft) {
    const set = bladeSet(parts.tuft, detail.tuft, tiles.tuft, 'frond', withered);
    addGroundBlades(
      organs,
      set,
      detail.tuft.count,
      parts.tuft.end.spread,
      progressOf(parts.tuft.end, age),
      seedFor(seed, 'tuft'),
    );
  }
  return { organs, sprays: tiles.foliage && spraysOn(orders, parts, detail, tiles.foliage, age, season) };
}
