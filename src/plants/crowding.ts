import { lerp } from '../core/maths.js';
import { type Body, type BranchingParts, changed } from './parts.js';

/** A tree with a trunk shorter than this, in metres, lives under the canopy and does not race for it. */
const LEAST_TRUNK = 5;
/** In a closed wood, for a crown that is narrow and for one that is as wide as its trunk is long. */
const CLOSED = {
  /** Factors on the trunk's length and on the crown's width. */
  length: [1.04, 1.47],
  width: [1, 0.86],
  /** Where along the trunk the lowest bough stands, and the share of the boughs that the shade has killed. */
  from: [0.1, 0.44],
  shaded: [0.36, 0.18],
} as const;
/** The factor on the trunk's radius there. */
const SLENDER = 0.72;
/** The angle from the trunk, in degrees, to which the lowest boughs of a spreading crown rise. */
const REACHING_UP = 50;

/** Whether neighbours change its form: it is a tree with one stem and a crown of boughs. */
function isCanopyTree({ trunk, boughs, foliage }: BranchingParts): boolean {
  return trunk.end.count === 1 && trunk.end.length >= LEAST_TRUNK && boughs.end.count > 0 && foliage.end.count > 0;
}

/** The same tree grown among others: taller and more slender, with its low boughs shaded out and its crown drawn up. */
export function crowded(body: Body, crowding: number): Body {
  if (crowding === 0 || body.genome !== 'branching' || !isCanopyTree(body.parts)) return body;
  const [trunk, boughs] = [body.parts.trunk.end, body.parts.boughs.end];
  // A crown that is wide for its trunk has most to gain in height, and most to lose in width.
  const spreading = Math.min(1, boughs.length);
  const closed = ([narrow, wide]: readonly [number, number]): number => lerp(narrow, wide, spreading);
  const [taller, narrower] = [CLOSED.length, CLOSED.width].map((factors) => lerp(1, closed(factors), crowding));
  const bare = Math.min(boughs.to, closed(CLOSED.from));
  const parts = {
    ...body.parts,
    trunk: changed(body.parts.trunk, {
      length: trunk.length * taller,
      radius: trunk.radius * lerp(1, SLENDER, crowding),
      taper: trunk.taper * lerp(1, 0.93, crowding),
      wander: trunk.wander * lerp(1, 0.6, crowding),
    }),
    boughs: changed(body.parts.boughs, {
      from: lerp(boughs.from, Math.max(boughs.from, bare), crowding),
      length: (boughs.length * narrower) / taller,
      angle: lerp(boughs.angle, boughs.angle < 90 ? Math.min(boughs.angle, REACHING_UP) : boughs.angle, crowding),
    }),
  };
  return { genome: 'branching', parts, shaded: crowding * closed(CLOSED.shaded) };
}
