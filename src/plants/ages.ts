import { clamp } from '../core/maths.js';
import { isDead, type TreeForm } from './options.js';
import { type Body, type BranchingParts, changed } from './parts.js';

/** A trunk thinner than this radius, in metres, is a shrub's or a grass's. */
const LEAST_RADIUS = 0.08;
/** A thicket's stems, and the tallest one's length in metres. */
const [THICKET, SAPLING_LENGTH] = [3, 4];

function isTree({ trunk, boughs, foliage }: BranchingParts): boolean {
  return trunk.end.count > 0 && trunk.end.radius >= LEAST_RADIUS && boughs.end.count > 0 && foliage.end.count > 0;
}

/** A few young trees of different heights. Their leaves are as large as their parent's, so they share its textures. */
function thicketOf(parts: BranchingParts): BranchingParts {
  const [trunk, boughs, foliage] = [parts.trunk.end, parts.boughs.end, parts.foliage.end];
  const limbs = THICKET * (boughs.whorl > 2 ? 7 * boughs.whorl : 13);
  return {
    ...parts,
    trunk: changed(parts.trunk, {
      count: THICKET,
      length: SAPLING_LENGTH,
      radius: 0.028,
      taper: 0.9,
      bulge: 0,
      flare: 0.1,
      buttress: 0,
      spread: 1.5,
      splay: 3 + 2 * trunk.lean,
      unevenness: 0.65,
    }),
    boughs: changed(parts.boughs, {
      count: limbs,
      from: Math.min(0.22, boughs.from + 0.03),
      length: clamp(boughs.length, 0.2, 0.3),
      thickness: 0.4,
      angle: Math.min(boughs.angle, 88),
      lastLength: Math.min(boughs.lastLength, 0.3),
    }),
    branches: changed(parts.branches, { count: 0 }),
    twigs: changed(parts.twigs, { count: 0 }),
    foliage: changed(parts.foliage, {
      count: Math.min(foliage.count, 150 + 2 * limbs),
      length: Math.min(0.72, foliage.length),
      from: 0.15,
      droop: Math.min(0.3, foliage.droop),
      shade: 0.85 * foliage.shade,
    }),
  };
}

function veteranOf(parts: BranchingParts): BranchingParts {
  const [trunk, boughs] = [parts.trunk.end, parts.boughs.end];
  return {
    ...parts,
    trunk: changed(parts.trunk, {
      length: 1.2 * trunk.length,
      radius: 1.75 * trunk.radius,
      flare: 1.25 * trunk.flare,
      buttress: 1.25 * trunk.buttress,
      wander: 1.4 * trunk.wander,
    }),
    boughs: changed(parts.boughs, { length: 0.95 * boughs.length, wander: 1.25 * boughs.wander }),
  };
}

/** The share of its boughs, from the lowest, that a veteran has lost at least. */
const VETERAN_LOSS = 0.16;

/** The same tree at another time of its life, or after it. */
export function aged(body: Body, form: TreeForm): Body {
  if (form === 'mature' || body.genome !== 'branching' || !isTree(body.parts)) return body;
  if (isDead(form)) return { ...body, dead: form };
  if (form === 'sapling') return { genome: 'branching', parts: thicketOf(body.parts) };
  return { ...body, parts: veteranOf(body.parts), shaded: Math.max(VETERAN_LOSS, body.shaded ?? 0) };
}
