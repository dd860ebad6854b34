import { hash, random } from '../../core/hash.js';
import { clamp, lerp, RADIANS_PER_DEGREE as RADIANS, smoothstep, TAU } from '../../core/maths.js';
import { mixColours } from '../colour.js';
import { type BranchingParts, emergence, genesAt, genesAtAge, progressOf, staggered } from '../parts.js';
import { ORDERS, type WoodDetail } from './branching-detail.js';
import { addCollar, addFoot } from './joins.js';
import {
  GOLDEN_ANGLE,
  Organ,
  type Profile,
  SOLID,
  SPRINGS_PER_BANK,
  STEM_SPRINGS,
  skinOf,
  WHOLE_TEXTURE,
} from './organ.js';

type Limb = BranchingParts['boughs']['end'];
type Wood = BranchingParts['trunk' | 'boughs']['end'];

/** A piece of wood with what its children need. Layout follows the full-grown sizes, so it never changes with age. */
export interface Shoot {
  readonly index: number;
  readonly organ: Organ;
  readonly fullLength: number;
  readonly fullRadius: number;
  /** From 0 before it appears to 1. */
  readonly presence: number;
  /** The share of its full length that is left: 1 unless it is dead. */
  readonly left: number;
}

/** A dead limb stopped thickening at this share of a living one's radius. */
const DEAD_GIRTH = 0.5;

const HIDDEN = skinOf('none', SOLID, WHOLE_TEXTURE, 0);

/** What is left of it tapers this much. */
const DEAD_TAPER = 0.68;

function woodProfile(parts: BranchingParts, order: number, segments: number, most: number = 0.99): Profile {
  const { taper, bulge } = parts[ORDERS[order]].end;
  const { blunt, ribs, ribDepth } = parts.bark.end;
  const { flare, buttress } = order === 0 ? parts.trunk.end : { flare: 0, buttress: 0 };
  const along = Array.from({ length: segments + 1 }, (_, joint) => {
    const t = joint / segments;
    // Joints crowd where the shape changes fastest: at a rounded tip, or in the root flare.
    return blunt > 0
      ? lerp(t, 1 - (1 - t) * (1 - t) * (1 - t), 0.9 - 0.6 * Math.min(1, bulge))
      : order === 0
        ? t * (0.3 + 0.7 * t)
        : t;
  });
  const { length, radius } = parts.trunk.end;
  // The flare fades over a few radii of height, and starts at the ground, a little way along the trunk.
  const foot = (t: number): number => {
    const fade = 1 + Math.max(-0.1, (t * length) / (radius + 1e-6) - 0.9) / (1 + flare);
    return 1 / (fade * fade);
  };
  const bole = along.map((t) => {
    const tip = blunt > 0 ? Math.max(0, 1 - (1 - t) / (0.3 * Math.min(3, blunt))) : 0;
    const swell =
      lerp(1, 0.12 + 1.8 * Math.sqrt(t * (1 - t)) * (0.75 + 0.5 * t), Math.min(1, bulge)) * Math.max(1, bulge);
    return (1 - Math.min(most, taper) * t) * swell * Math.sqrt(1 - tip * tip);
  });
  return {
    along,
    width: along.map((t, joint) => bole[joint] * (1 + 1.2 * flare * foot(t))),
    bole,
    curved: order < 2 && segments > 2 && blunt === 0 && ribs === 0,
    ribs: along.map((t) => Math.min(0.9, (ribs > 1 ? ribDepth : 0) + 0.7 * buttress * foot(t))),
  };
}

/** A shoot's radius at a place along it, as a share of its `width`. */
function girthAt({ along, width, bole = width }: Profile, at: number): number {
  const joint = clamp(
    along.findLastIndex((place) => place <= at),
    0,
    along.length - 2,
  );
  return lerp(bole[joint], bole[joint + 1], (at - along[joint]) / (along[joint + 1] - along[joint]));
}

function dress(organ: Organ, genes: Wood, parts: BranchingParts, fullLength: number, fullRadius: number): void {
  const { scale, ribs, flatten } = parts.bark.end;
  organ.curl = genes.curl * RADIANS;
  organ.curlTip = genes.curlTip * RADIANS;
  organ.rise = genes.rise;
  organ.wander = genes.wander * 2;
  organ.flatten = Math.min(0.95, flatten);
  organ.tint = genes.tint;
  organ.tipTint = genes.tint;
  const girth = TAU * fullRadius * 0.8;
  const tile = Math.max(0.01, scale);
  organ.wrapsAround = ribs > 1 ? ribs / 4 : Math.max(1, Math.round(girth / tile + 0.3));
  organ.wrapsAlong = fullLength / (2 * (ribs > 1 ? tile : clamp(girth, tile / 3, tile)));
}

export function addTrunks(
  organs: Organ[],
  parts: BranchingParts,
  detail: WoodDetail,
  age: number,
  seed: number,
  breaks: number = 0,
): Shoot[] {
  const full = parts.trunk.end;
  const genes = genesAtAge(parts.trunk, age);
  const profile = woodProfile(parts, 0, detail.segments);
  const skin = skinOf('tube', SOLID, WHOLE_TEXTURE, detail.sides, detail.stride);
  const grown = genes.length / (full.length || 1);
  return Array.from({ length: full.count }, (_, number) => {
    const outer = Math.sqrt(number / Math.max(1, full.count - 1));
    const size = Math.max(0.05, 1 - genes.unevenness * outer * (0.3 + 0.7 * random(seed, number, 1)));
    const organ = new Organ(profile, number < detail.drawn ? skin : HIDDEN, hash(seed, number) >> 1);
    const azimuth = TAU * random(seed, -1) + number * GOLDEN_ANGLE + 0.8 * random(seed, number, 2);
    organ.attach(-1, 0, azimuth, lerp(genes.lean, genes.splay, outer) * RADIANS, 0, genes.spread * outer * grown);
    organ.length = genes.length * size;
    // Wood thickens later than it lengthens, so a sapling is slender.
    organ.width = genes.radius * size * (parts.bark.end.blunt > 0 ? 1 : lerp(0.45, 1, Math.min(1, grown)));
    // The foot goes under ground, so that it does not show on a slope.
    organ.y = -Math.min(organ.width * 0.9, 0.1 * organ.length);
    dress(organ, genes, parts, full.length * size, full.radius * size);
    organ.tipTint = mixColours(genes.tint, parts.bark.end.topTint, 0.9);
    organ.spring = STEM_SPRINGS + (number % SPRINGS_PER_BANK);
    organ.flex = 1 / (1 + 30 * full.radius);
    organ.limp = organ.flex * organ.flex;
    organ.breaks = breaks;
    if (detail.spans && detail.footRings) {
      // Palms, which have no boughs, stand on a mat of thin roots instead of a few great ones.
      const buttress = parts.boughs.end.count > 0 ? full.buttress : 0;
      const foot = { flare: full.flare, buttress, stain: 0.85 * Math.min(1, 1.5 * parts.bark.end.dashes) };
      addFoot(organ, foot, full.radius / (full.length + 1e-9), detail.footRings, detail.spans);
    }
    organs.push(organ);
    return {
      index: organs.length - 1,
      organ,
      fullLength: full.length * size,
      fullRadius: full.radius * size,
      presence: 1,
      left: 1,
    };
  });
}

/** Shares `total` between shoots by their full lengths, each counted `extra` metres longer. */
export function shareOut(total: number, shoots: readonly Shoot[], extra: number = 1e-9): number[] {
  const whole = shoots.reduce((sum, shoot) => sum + shoot.fullLength + extra, 0);
  let passed = 0;
  let given = 0;
  return shoots.map((shoot) => {
    passed += shoot.fullLength + extra;
    const count = Math.round((total * passed) / whole) - given;
    given += count;
    return count;
  });
}

/** The crown's outline: the length of a limb at `rank` along its parent, as a share of the longest. */
function crownShape({ widest, firstLength, lastLength, dome }: Limb, rank: number): number {
  const peak = clamp(widest, 0.001, 0.999);
  const t = rank < peak ? 1 - rank / peak : (rank - peak) / (1 - peak);
  return Math.max(0.02, lerp(1, rank < peak ? firstLength : lastLength, lerp(t, t * t * t, Math.min(1, dome))));
}

/** An azimuth drawn towards the parent's left or right. */
export function inPlane(azimuth: number, side: number, plane: number): number {
  const wanted = side & 1 ? Math.PI / 2 : -Math.PI / 2;
  const gap = (azimuth - wanted) / TAU;
  return wanted + TAU * (gap - Math.round(gap)) * (1 - Math.min(1, plane));
}

/** Adds one order of limbs to the order before it. The `shaded` share of them, from the lowest, are dead stubs. */
export function addLimbs(
  organs: Organ[],
  parts: BranchingParts,
  order: 1 | 2 | 3,
  detail: WoodDetail,
  parents: readonly Shoot[],
  age: number,
  shaded: number,
): Shoot[] {
  const part = parts[ORDERS[order]];
  const full = part.end;
  const progress = progressOf(full, age);
  const genes = genesAt(part, progress);
  const profile = woodProfile(parts, order, detail.segments);
  const stub = shaded > 0 ? woodProfile(parts, order, detail.segments, DEAD_TAPER) : profile;
  const parentTaper = Math.min(0.95, parts[ORDERS[order - 1]].end.taper);
  const perNode = Math.max(1, full.whorl);
  const shoots: Shoot[] = [];
  for (const [place, count] of shareOut(full.count, parents).entries()) {
    const parent = parents[place];
    const { seed } = parent.organ;
    const nodes = Math.ceil(count / perNode);
    const firstTurn = random(seed, -1);
    for (let index = 0; index < count; index++) {
      const node = Math.floor(index / perNode);
      const noise = (draw: number): number => genes.jitter * (2 * random(seed, index, draw) - 1);
      const rank = clamp((nodes > 1 ? node / (nodes - 1) : 0.5) + (0.6 * noise(0)) / nodes, 0, 1);
      const at = clamp(lerp(genes.from, genes.to, rank), 0, 1);
      const turn = TAU * (firstTurn + (node * genes.divergence) / 360 + (index % perNode) / perNode);
      const share = crownShape(genes, rank) * Math.max(0.1, 1 + 0.45 * noise(1));
      const presence = parent.presence * emergence(staggered(progress, random(seed, index, 5), 0.55));
      const isDead = rank < shaded * (0.75 + 0.5 * random(seed, index, 6));
      // The lowest died first, and have lost most.
      const left =
        parent.left < 1
          ? 0
          : isDead
            ? lerp(
                order === 1 ? 0.04 : 0.6,
                0.12 + (0.45 * rank) / shaded,
                random(seed, index, 7) * random(seed, index, 8),
              )
            : 1;
      const slim =
        (isDead ? DEAD_GIRTH : 1) * genes.thickness * (1 - parentTaper * at) * lerp(1, Math.min(1, share), parentTaper);

      const organ = new Organ(isDead ? stub : profile, HIDDEN, hash(seed, index, order) >> 1);
      organ.breaks = Number(isDead);
      const pitch = (lerp(genes.angle, genes.lastAngle, rank) + 22 * noise(2)) * RADIANS;
      organ.attach(
        parent.index,
        at,
        inPlane(turn, index + seed, genes.plane) + 0.7 * noise(3),
        pitch,
        2 * parts.bark.end.flatten * noise(4),
      );
      organ.length = parent.organ.length * genes.length * share * presence * left;
      organ.width = parent.organ.width * slim * smoothstep(0, 1, presence);
      const shoot = {
        index: organs.length,
        organ,
        fullLength: parent.fullLength * full.length * share,
        fullRadius: parent.fullRadius * slim,
        presence: isDead ? 0 : presence,
        left,
      };
      dress(organ, genes, parts, shoot.fullLength * left, shoot.fullRadius);
      // A stub has only the first of its limb's bends.
      organ.curlTip *= left * left;
      organ.wander *= isDead ? 0.4 + Math.sqrt(left) : 1;
      // A bough's bark turns from the trunk's to its own, and smooth bark cracks where the two meet.
      if (order === 1) organ.tint = mixColours(genes.tint, parts.trunk.end.tint, 0.85);
      organ.scar = Math.min(1, 1.2 * parts.bark.end.dashes);
      organ.level = genes.level;
      organ.sag = 0.25;
      organ.spring = STEM_SPRINGS + ((organ.seed >>> 3) % SPRINGS_PER_BANK);
      organ.flex = 0.6 / (1 + 40 * shoot.fullRadius);
      organs.push(organ);
      shoots.push(shoot);
    }
  }
  const skin = skinOf('tube', SOLID, WHOLE_TEXTURE, detail.sides, detail.stride);
  const attached = shoots.filter(({ organ }) => organs[organ.parent].skin !== HIDDEN);
  if (detail.drawn < attached.length)
    attached.sort((a, b) => b.fullLength * b.left - a.fullLength * a.left).length = detail.drawn;
  for (const { organ, fullRadius, fullLength, left } of attached) {
    organ.skin = skin;
    if (!detail.spans) continue;
    const parent = parents[organ.parent - parents[0].index];
    addCollar(
      organ,
      fullRadius,
      fullLength * left,
      parent.fullRadius,
      girthAt(parent.organ.profile, organ.at),
      detail.spans,
    );
  }
  return shoots;
}
