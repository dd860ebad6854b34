import { cos, sin, sinAndCos } from '../../core/maths.js';
import type { GeneValues } from '../genes/gene.js';
import type { ROCK } from '../genes/rock.js';
import type { Plane, Wedge } from './facets.js';

/** An organ's joints: how far along it each lies and how wide it is there, as shares of its length and width. */
export interface Profile {
  readonly along: readonly number[];
  readonly width: readonly number[];
  /** A trunk's widths without its flare. */
  readonly bole?: readonly number[];
  /** Whether it bows from joint to joint, instead of running straight. */
  readonly curved?: boolean;
  /** Depth of the ribs at each joint. */
  readonly ribs?: readonly number[];
  /** For a disc: each joint's distance from the middle of its texture. */
  readonly polar?: readonly number[];
}

/** A rectangle of a texture, in shares of its size. */
export interface AtlasRegion {
  readonly u: number;
  readonly v: number;
  readonly width: number;
  readonly height: number;
}

export const WHOLE_TEXTURE: AtlasRegion = { u: 0, v: 0, width: 1, height: 1 };

/** The two materials: opaque bark or stone, and everything cut out by its texture. */
export const SOLID = 0;
export const CUTOUT = 1;

/** How an organ is drawn. */
export interface Skin {
  readonly shape: 'tube' | 'blade' | 'boulder' | 'none';
  readonly material: typeof SOLID | typeof CUTOUT;
  readonly tile: AtlasRegion;
  /** Faces around a tube, across a blade, or along the edge of a boulder's sheet. */
  readonly sides: number;
  /** Every how many joints a ring of vertices stands. */
  readonly stride: number;
}

/** A trunk's foot. Heights and spreads are in radii of the trunk. */
export interface Foot {
  /** For each ring: how far the whole trunk swells, and how far its roots stand out beyond that. */
  readonly swell: readonly number[];
  readonly reach: readonly number[];
  /** For each side: from 0 in a hollow to about 1 on a root. */
  readonly roots: Float64Array;
  /** For each ring, its height above the ground. */
  readonly heights: readonly number[];
  /** How far the bark darkens towards the ground, from 0 to 1. */
  readonly stain: number;
}

export function skinOf(
  shape: Skin['shape'],
  material: Skin['material'],
  tile: AtlasRegion,
  sides: number,
  stride: number = 1,
): Skin {
  return { shape: sides > 0 ? shape : 'none', material, tile, sides, stride };
}

export function ringsOf({ profile, skin, stations }: Organ): number {
  return stations?.length ?? Math.ceil((profile.along.length - 1) / skin.stride) + 1;
}

/** Springs come in three banks, so that stems, leaves and petals move at their own pace. */
export const SPRINGS_PER_BANK = 6;
export const STEM_SPRINGS = 0;
export const LEAF_SPRINGS: number = SPRINGS_PER_BANK;
export const PETAL_SPRINGS: number = 2 * SPRINGS_PER_BANK;

/** The sines and cosines of the three half angles that make an organ's quaternion. */
const halves = new Float64Array(6);

/**
 * A stem, leaf, petal or branch at one age, before wind and gravity act. Its own Y axis runs along it, and its
 * Z axis is its upper face. Angles are radians over the whole length; a positive curl bends it outwards.
 */
export class Organ {
  /** The index of what bears it, or -1 for the ground, and the place along that. */
  parent = -1;
  at = 0;
  /** Where it starts and how it is turned, in its parent's frame. */
  x = 0;
  y = 0;
  z = 0;
  qx = 0;
  qy = 0;
  qz = 0;
  qw = 1;
  length = 0;
  /** A tube's radius, or half of a blade's width. */
  width = 0;
  curlBase = 0;
  curl = 0;
  curlTip = 0;
  twist = 0;
  sweep = 0;
  rise = 0;
  level = 0;
  /** Turn towards +Z, where the sun is taken to be. */
  sunward = 0;
  wander = 0;
  /** What full wilting adds: a pull to the ground, and a curl near the tip. */
  sag = 0;
  limp = 0;
  spring = 0;
  flex = 0;
  cup = 0;
  fold = 0;
  ruffle = 0;
  ruffleCount = 0;
  flatten = 0;
  /** Whether a blade's normals lean to the sky, which lights a clump softly. */
  skyLit = false;
  /** Darkening at the base. */
  shade = 0;
  /** sRGB colours that multiply the texture at each end. */
  tint = 0xffffff;
  tipTint = 0xffffff;
  /** How often the tile repeats around and along it. */
  wrapsAround = 1;
  wrapsAlong = 1;
  /** Whether it bears sprays, and so shades the crown. */
  leafy = false;
  /** For wood with a foot or a collar: where along it each ring stands. */
  stations: number[] | undefined = undefined;
  foot: Foot | undefined = undefined;
  /** For a limb with a collar: the parent's radius there, as a share of its own `width`. Otherwise 0. */
  parentGirth = 0;
  /** How far its collar is blackened, from 0 to 1. */
  scar = 0;
  /** How many of its ends are broken off: the tip, and then the base too. */
  breaks = 0;
  /** For a stone: the planes that break it, and the wedges of its faces if it is drawn face by face. */
  planes: readonly Plane[] | undefined = undefined;
  wedges: readonly Wedge[] | undefined = undefined;

  constructor(
    readonly profile: Profile,
    public skin: Skin,
    /** A signed 31-bit seed for its own irregularities. */
    readonly seed: number,
  ) {}

  /** Sets it on its parent: turned by `azimuth` about the parent, tipped out by `pitch`, `radius` from the axis. */
  attach(parent: number, at: number, azimuth: number, pitch: number, roll: number = 0, radius: number = 0): this {
    sinAndCos(pitch / 2, halves, 0);
    sinAndCos((azimuth - roll) / 2, halves, 2);
    sinAndCos((azimuth + roll) / 2, halves, 4);
    this.parent = parent;
    this.at = at < 0 ? 0 : at > 1 ? 1 : at;
    this.x = radius === 0 ? 0 : -radius * sin(azimuth);
    this.y = 0;
    this.z = radius === 0 ? 0 : -radius * cos(azimuth);
    this.qx = -halves[0] * halves[3];
    this.qy = halves[1] * halves[4];
    this.qz = halves[0] * halves[2];
    this.qw = halves[1] * halves[5];
    return this;
  }
}

/** Leaf cards are too many for an object each: they are rows of this table. */
export const SPRAY = {
  parent: 0,
  at: 1,
  direction: 2,
  jitter: 5,
  length: 8,
  tone: 9,
  warmth: 10,
  mirror: 11,
  /** The share of the droop that it has. */
  slack: 12,
  stride: 13,
} as const;

export interface Sprays {
  readonly count: number;
  readonly rows: Float32Array;
  readonly tile: AtlasRegion;
  /** Whether each card is creased along its middle, for four triangles instead of two. */
  readonly creased: boolean;
  readonly width: number;
  readonly fold: number;
  readonly droop: number;
  readonly facing: number;
  /** How far the cards give up their own pose to lie in the crown's surface. */
  readonly shell: number;
  readonly shade: number;
  /** The share of a card's length that lies behind its anchor. */
  readonly setBack: number;
}

export interface Stone {
  readonly stone: GeneValues<typeof ROCK.stone>;
  readonly surface: GeneValues<typeof ROCK.surface>;
  readonly snow: number;
}

/** What a plant is made of at one age. Its counts never change with age or season; only sizes do. */
export interface Anatomy {
  readonly organs: readonly Organ[];
  readonly sprays?: Sprays;
  readonly rock?: Stone;
}

export function evenProfile(segments: number, width: (along: number, joint: number) => number): Profile {
  const along: number[] = [];
  for (let joint = 0; joint <= segments; joint++) along.push(joint / segments);
  return { along, width: along.map(width) };
}

export const GOLDEN_ANGLE = 2.399963229728653;
