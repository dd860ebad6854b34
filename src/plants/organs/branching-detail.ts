import { clamp } from '../../core/maths.js';
import type { MeshDetail } from '../options.js';
import type { BranchingParts } from '../parts.js';
import { type BladeDetail, bladeDetail, bladeTriangles } from './blades.js';
import { COLLAR_RING_COUNT, FOOT_RINGS, ROOT_PLACES } from './joins.js';

export const ORDERS = ['trunk', 'boughs', 'branches', 'twigs'] as const;

/** How one order of wood is drawn. Its joints are the same at every level, so all levels share one skeleton. */
export interface WoodDetail {
  readonly segments: number;
  /** Only the longest this many are drawn. */
  readonly drawn: number;
  readonly sides: number;
  readonly stride: number;
  /** For wood that has a foot or a collar: the spans between the rings of the rest of it. */
  readonly spans?: number;
  readonly footRings?: readonly number[];
}

export interface BranchingDetail {
  readonly wood: readonly WoodDetail[];
  readonly sprays: number;
  /** Fewer sprays are made larger, and painted with more leaves. */
  readonly enlarge: number;
  /** Narrow sprays gain in width instead of length. */
  readonly widen: number;
  readonly creased: boolean;
  readonly fronds: BladeDetail;
  readonly tuft: BladeDetail;
}

// By level of detail, then by order: the triangles that the wood may take.
const WOOD_BUDGETS = [
  [700, 3600, 2200, 1500],
  [170, 480, 120, 0],
  [24, 24, 0, 0],
];

/** By order: the triangles that limbs with collars may take, at the finest level. */
const COLLARED_BUDGETS = [0, 7200, 3600];
/** Stems thinner than this radius, in metres, or more than this many, have neither roots nor collars. */
const [LEAST_TIMBER, MOST_TRUNKS] = [0.04, 4];

/** The trunks of trees have roots at the two finest levels, and their larger limbs have collars at the finest. */
function timberDetail(parts: BranchingParts, order: number, lod: MeshDetail): Partial<WoodDetail> {
  const [{ count }, trunk] = [parts[ORDERS[order]].end, parts.trunk.end];
  if (trunk.count > MOST_TRUNKS || trunk.radius < LEAST_TIMBER || parts.bark.end.flatten > 0) return {};
  if (order === 0 && lod < 2 && (lod === 0 || trunk.count === 1))
    return {
      sides: [2, 1][lod] * ROOT_PLACES,
      spans: Math.ceil([30, 7][lod] / Math.sqrt(count || 1)),
      footRings: FOOT_RINGS[lod],
    };
  if (lod > 0 || order > 2) return {};
  const quads = COLLARED_BUDGETS[order] / 2 / Math.max(1, count);
  const sides = Math.min(14, Math.floor(Math.sqrt(0.9 * quads)));
  const spans = Math.min(18, Math.floor(quads / sides) - COLLAR_RING_COUNT + 1);
  return sides >= (order === 1 ? 4 : 5) ? { sides, spans: Math.max(order === 1 ? 4 : 3, spans) } : {};
}

function woodDetail(parts: BranchingParts, order: number, lod: MeshDetail): WoodDetail {
  const { count } = parts[ORDERS[order]].end;
  const { ribs, blunt } = parts.bark.end;
  const succulent = ribs > 0 || blunt > 0;
  const segments = succulent || order === 0 ? 12 : order === 1 && count <= 40 ? 8 : order < 3 ? 4 : 2;
  // A succulent is all stem, so its orders share the level's triangles by their counts.
  const stems = ORDERS.reduce((sum, name) => sum + parts[name].end.count, 0);
  // Reeds and grasses have no limbs, so their many straight stems take that share too.
  const culms = order === 0 && count === stems && count > 4;
  const budget = succulent
    ? ([7000, 1300, 196][lod] * count) / Math.max(1, stems)
    : WOOD_BUDGETS[lod][order] * (culms && lod > 0 ? [1, 1.6, 4][lod] : 1);
  const fewestRings = succulent ? [4, 4, 2][lod] : order === 0 && !culms ? [4, 3, 2][lod] : [2, 2, 1][lod];
  const drawn = lod === 0 ? count : Math.min(count, Math.floor(budget / (6 * fewestRings)));
  const quads = budget / 2 / Math.max(1, drawn);
  const plain = clamp(
    Math.floor(Math.sqrt(quads * 0.8)),
    3,
    order === 0 || succulent ? [14, 8, 4][lod] : [7, 4, 3][lod],
  );
  // Ribs and buttresses need an even number of sides.
  const sides = lod === 0 && ribs > 1 && quads >= 8 * ribs ? 2 * ribs : plain > 8 ? plain & ~1 : plain;
  const rings = clamp(Math.floor(quads / sides), lod === 2 ? 1 : Math.min(fewestRings, segments), segments);
  const timber = succulent || drawn === 0 ? {} : timberDetail(parts, order, lod);
  return { segments, drawn, sides, stride: Math.ceil(segments / rings), ...timber };
}

function woodTriangles({ segments, drawn, sides, stride, spans, footRings }: WoodDetail): number {
  const rows = spans ? spans + (footRings?.length ?? COLLAR_RING_COUNT) - 1 : Math.ceil(segments / stride);
  return 2 * drawn * sides * rows;
}

export function branchingDetail(parts: BranchingParts, lod: MeshDetail): BranchingDetail {
  const wood = ORDERS.map((_, order) => woodDetail(parts, order, lod));
  const [wanted, fronds, tuft] = [parts.foliage.end.count, parts.fronds.end, parts.tuft.end];
  const sharers = Math.max(1, [wanted, fronds.count, tuft.count].filter(Boolean).length);
  // The coarsest level leaves its greenery whatever the wood spares of 198 triangles.
  const spare = Math.max(6, 198 - wood.reduce((sum, order) => sum + woodTriangles(order), 0)) / sharers;
  const sprays = Math.min(
    wanted,
    [Infinity, Math.max(40, Math.min(760, Math.round(wanted / 3.3))), Math.floor(spare / 2)][lod],
  );
  const blades = (blade: typeof fronds | typeof tuft): BladeDetail => {
    const budget = [1600, 360, Math.min(spare, fronds.count > 0 ? 160 : 96)][lod];
    return bladeDetail(
      blade,
      1,
      budget,
      lod === 0 ? Infinity : Math.floor(budget / (lod === 1 ? 8 : blade.width < 0.1 ? 4 : 6)),
    );
  };
  const area = Math.max(1, 0.4 + (0.6 * wanted) / Math.max(1, sprays));
  const widen = clamp(0.7 / (parts.foliage.end.width + 0.01), 1, Math.sqrt(area));
  return {
    wood,
    sprays,
    creased: lod === 0,
    enlarge: Math.sqrt(area / widen),
    widen,
    fronds: blades(fronds),
    tuft: blades(tuft),
  };
}

/** The stubs that a tree keeps of the boughs of its youth. */
export const STUBS = { count: 9, detail: { segments: 2, drawn: 9, sides: 6, stride: 1, spans: 3 } } as const;

export function branchingTriangles(parts: BranchingParts): number {
  const { wood, sprays, fronds, tuft } = branchingDetail(parts, 0);
  return wood.reduce(
    (sum, order) => sum + woodTriangles(order),
    woodTriangles(STUBS.detail) + 4 * sprays + bladeTriangles(fronds) + bladeTriangles(tuft),
  );
}
