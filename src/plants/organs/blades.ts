import { hash, random } from '../../core/hash.js';
import { clamp, cos, lerp, RADIANS_PER_DEGREE as RADIANS, TAU } from '../../core/maths.js';
import { mixColours } from '../colour.js';
import type { Blade } from '../genes/blade.js';
import { hullOf } from '../outline.js';
import { emergence, genesAt, type PlantPart, staggered } from '../parts.js';
import {
  type AtlasRegion,
  CUTOUT,
  evenProfile,
  LEAF_SPRINGS,
  Organ,
  PETAL_SPRINGS,
  type Profile,
  type Skin,
  SPRINGS_PER_BANK,
  skinOf,
} from './organ.js';

/** How many blades of a part are drawn at one level of detail, and how finely. */
export interface BladeDetail {
  readonly count: number;
  readonly segments: number;
  readonly across: number;
  /** Fewer blades are made wider, to cover as much. */
  readonly widen: number;
  /** Thinned grass keeps its fine blades: this many are painted on each that is drawn. */
  readonly strands: number;
}

/** Shares `budget` triangles between `copies` sets of a part's blades, drawing at most `most` in each. */
export function bladeDetail(blade: Blade, copies: number, budget: number, most: number = Infinity): BladeDetail {
  const count = Math.min(blade.count, most);
  const quads = budget / 2 / Math.max(1, count * copies);
  const fine = blade.width > 0.25 && quads >= 20 && blade.lobeDepth * blade.lobes < 8;
  const across = fine ? (quads >= 48 ? 6 : 4) : quads >= (blade.width < 0.08 ? 14 : 4) ? 2 : 1;
  const segments = clamp(Math.floor(quads / across), 1, fine ? 8 : 10);
  const thinning = blade.count / Math.max(1, count);
  const strands = blade.width < 0.1 && thinning > 2 ? Math.min('from' in blade ? 3 : 6, Math.round(thinning * 0.8)) : 1;
  const widen =
    strands > 1 ? 2.2 * strands : clamp(0.6 / (blade.width + 0.01), 1, Math.sqrt(thinning) * 0.6 + thinning * 0.4 || 1);
  return { count, segments, across, widen, strands };
}

export function bladeTriangles({ count, segments, across }: BladeDetail): number {
  return 2 * count * segments * across;
}

/** All that the blades of one part have in common. */
export interface BladeSet {
  readonly part: PlantPart<Blade & { readonly lip?: number; readonly lipAngle?: number }>;
  readonly widen: number;
  readonly thinned: boolean;
  readonly profile: Profile;
  readonly skin: Skin;
  readonly role: 'leaf' | 'frond' | 'petal';
  /** How far winter has killed them, from 0 to 1. */
  readonly withered: number;
}

export function bladeSet(
  part: BladeSet['part'],
  detail: BladeDetail,
  tile: AtlasRegion,
  role: BladeSet['role'],
  withered: number,
): BladeSet {
  const hull = hullOf(part.end, detail.segments);
  const profile = evenProfile(detail.segments, (_, joint) => (detail.strands > 1 ? 1 : hull[joint]));
  return {
    part,
    widen: detail.widen,
    thinned: detail.count < part.end.count,
    profile,
    skin: skinOf('blade', CUTOUT, tile, detail.across),
    role,
    withered,
  };
}

/** What bears a group of blades. `rank` runs from 0 at the first node to 1 at the last. */
export interface Bearer {
  readonly parent: number;
  readonly scale: number;
  readonly progress: number;
  readonly seed: number;
  at(rank: number): number;
  radius(rank: number): number;
}

const [WITHERED, WITHERED_SHARE] = [0xffb890, 0.14];

/** Sets `count` blades on their bearer by the rules of phyllotaxis. */
export function addBlades(organs: Organ[], set: BladeSet, count: number, bearer: Bearer): void {
  const { part, role, withered } = set;
  const perNode = Math.min(count, part.end.whorl || count);
  const nodes = Math.ceil(count / perNode);
  // Thinned leaves take different places on each stem, or they would line up in bands.
  const scattered = set.thinned && role !== 'petal';
  for (let index = 0; index < count; index++) {
    const node = Math.floor(index / perNode);
    const rank = scattered ? (node + random(bearer.seed, -1)) / nodes : nodes > 1 ? node / (nodes - 1) : 0;
    const progress = staggered(bearer.progress, rank, part.end.stagger);
    const genes = genesAt(part, progress);
    const noise = (draw: number): number => 2 * random(bearer.seed, index, draw) - 1;
    const { jitter } = genes;
    const turn = (genes.phase + node * genes.divergence) * RADIANS + ((index % perNode) * TAU) / perNode;
    const lower = cos(turn);
    const open = progress * progress;
    const angle =
      genes.angle + open * (genes.lastAngle * rank + (genes.lipAngle ?? 0) * lower + 25 * jitter * noise(0));
    const size =
      lerp(1, genes.lastSize, rank) * (1 + genes.sizeJitter * noise(1)) * (1 + 0.5 * (genes.lip ?? 0) * lower);

    const organ = new Organ(set.profile, set.skin, hash(bearer.seed, index) >> 1);
    const roll = (genes.roll + 25 * jitter * noise(2)) * RADIANS;
    organ.attach(
      bearer.parent,
      bearer.at(rank),
      turn + 0.45 * jitter * noise(3),
      angle * RADIANS,
      roll,
      bearer.radius(rank),
    );
    organ.length = genes.length * Math.max(0, size) * bearer.scale * emergence(progress) * (1 - 0.25 * withered);
    organ.width = (organ.length * genes.width * set.widen * (1 - 0.3 * withered)) / 2;
    organ.curlBase = genes.curlBase * RADIANS;
    organ.curl =
      (genes.curl * (1 + jitter * noise(4)) + open * (genes.lastCurl * rank + 20 * jitter * noise(5))) * RADIANS;
    organ.curlTip = genes.curlTip * RADIANS;
    organ.twist = (genes.twist + 50 * jitter * open * noise(6)) * RADIANS;
    organ.sweep = (genes.sweep + 30 * jitter * open * noise(7)) * RADIANS;
    organ.rise = -genes.droop - 1.3 * withered;
    organ.cup = clamp(genes.cup + 60 * withered, -340, 340) * RADIANS;
    organ.fold = clamp(genes.fold * RADIANS, -1.2, 1.2);
    organ.ruffle = genes.ruffle;
    organ.ruffleCount = genes.ruffleCount;
    organ.shade = Math.min(1, genes.shade);
    organ.skyLit = role === 'frond';
    organ.sag = role === 'petal' ? 1.6 : 3.2;
    organ.spring = (role === 'petal' ? PETAL_SPRINGS : LEAF_SPRINGS) + (hash(bearer.seed, index) % SPRINGS_PER_BANK);
    organ.flex = role === 'petal' ? 0.3 : 0.6;
    organ.tint = mixColours(0xffffff, role === 'petal' ? 0xe8e8e8 : 0xbfcfc8, Math.abs(noise(8)) * (0.3 + jitter));
    // The outermost leaves of a tuft are last year's.
    if (role === 'frond' && bearer.parent < 0 && rank < WITHERED_SHARE)
      organ.tint = mixColours(organ.tint, WITHERED, 0.7 + 0.3 * noise(9));
    organ.tipTint = organ.tint;
    organs.push(organ);
  }
}

/** Leaves that rise from the ground: the first, oldest ones stand outermost. */
export function addGroundBlades(
  organs: Organ[],
  set: BladeSet,
  count: number,
  spread: number,
  progress: number,
  seed: number,
): void {
  const radius = (rank: number): number => spread * Math.sqrt(1.02 - rank) * (0.2 + 0.8 * progress);
  addBlades(organs, set, count, { parent: -1, scale: 1, progress, seed, at: () => 0, radius });
}

/** How many of `total` fall to one of `among` bearers. */
export function portion(total: number, among: number, index: number): number {
  return Math.floor((total + among - 1 - index) / among);
}
