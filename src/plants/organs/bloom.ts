import { hash, random } from '../../core/hash.js';
import { cos, hypot, lerp, pow, RADIANS_PER_DEGREE as RADIANS, sin, smoothstep, TAU } from '../../core/maths.js';
import { FLOWER_TILES } from '../paint/atlas.js';
import { emergence, type FlowerParts, genesAt, progressOf } from '../parts.js';
import { addBlades, type BladeSet } from './blades.js';
import type { FlowerDetail } from './flower-detail.js';
import { type AtlasRegion, CUTOUT, evenProfile, GOLDEN_ANGLE, Organ, type Profile, skinOf } from './organ.js';

export const WHORLS = ['sepals', 'petals', 'innerPetals'] as const;

/** What the flowers of one plant share. */
export interface BloomParts {
  readonly organs: Organ[];
  readonly parts: FlowerParts;
  readonly detail: FlowerDetail;
  readonly whorls: readonly BladeSet[];
  /** The scale of what winter takes: petals, stamens and pistil. */
  readonly lasting: number;
}

/** One flower, at the tip of `stalk`. */
export interface Bloom {
  readonly stalk: number;
  readonly age: number;
  readonly scale: number;
  readonly seed: number;
}

function addTube(
  shared: BloomParts,
  profile: Profile,
  sides: number,
  tile: AtlasRegion,
  length: number,
  radius: number,
): Organ {
  const organ = new Organ(profile, skinOf('tube', CUTOUT, tile, sides), 0);
  organ.length = length;
  organ.width = radius;
  shared.organs.push(organ);
  return organ;
}

function discProfile({ globe, square, dimple }: FlowerParts['head']['end'], segments: number): Profile {
  const first = (-Math.min(1, globe) * Math.PI) / 2.2;
  const power = 1 / (1 + 3 * square);
  const latitudes = Array.from({ length: segments + 1 }, (_, joint) => lerp(first, Math.PI / 2, joint / segments));
  const width = latitudes.map((angle) => pow(Math.max(0, cos(angle)), power));
  const heights = latitudes.map((angle, joint) => {
    const hollow = angle > 0 ? dimple * smoothstep(0.75, 0, width[joint]) : 0;
    return Math.sign(angle) * pow(Math.abs(sin(angle)), power) - hollow;
  });
  const walked = [0];
  for (let joint = 1; joint <= segments; joint++) {
    walked.push(
      walked[joint - 1] + hypot(width[joint] - width[joint - 1], globe * (heights[joint] - heights[joint - 1])),
    );
  }
  return {
    along: heights.map((height) => (height - heights[0]) / (1 - heights[0])),
    width,
    polar: walked.map((distance) => 1 - distance / walked[segments]),
  };
}

function addCorona(shared: BloomParts, { age, scale }: Bloom, seat: number): void {
  const [sides, segments] = shared.detail.tubes.corona;
  if (sides === 0) return;
  const progress = progressOf(shared.parts.corona.end, age);
  const { length, throat, belly, mouth, flare, frill, curl } = genesAt(shared.parts.corona, progress);
  // Joints crowd at both ends, where a bell curves most.
  const steps = evenProfile(segments, (t) => lerp(t, smoothstep(0, 1, t), 0.6)).width;
  const lip = (t: number): number => smoothstep(0.6, 1, t) * t * t * t * t;
  const wall = (t: number): number =>
    t < 0.5 ? lerp(throat, belly, Math.sqrt(4 * t * (1 - t))) : lerp(belly, mouth, (2 * t - 1) * (2 * t - 1));
  const profile = {
    along: steps.map((t) => t - 0.45 * flare * lip(t) * lip(t)),
    width: steps.map((t) => (t === 0 ? 0.3 * throat : wall(t)) + flare * lip(t) * t),
    ribs: steps.map((t) => frill * t * t * t),
  };
  const size = length * scale * emergence(progress) * shared.lasting;
  const organ = addTube(shared, profile, sides, FLOWER_TILES.corona, size, size).attach(seat, 1, 0, 0);
  organ.curl = curl * RADIANS;
  organ.shade = 0.2;
  organ.sag = 0.5;
}

const spindle = (t: number): number => 0.15 + 0.85 * Math.sqrt(Math.sqrt(4 * t * (1 - t)));

function addStamens(shared: BloomParts, { age, scale, seed }: Bloom, seat: number, headRadius: number): void {
  const { stamenCount, tubes } = shared.detail;
  const progress = progressOf(shared.parts.stamens.end, age);
  const genes = genesAt(shared.parts.stamens, progress);
  const size = scale * emergence(progress) * shared.lasting;
  const filament = evenProfile(tubes.filament[1], (t) => 1 - 0.4 * t);
  const anther = evenProfile(tubes.anther[1], spindle);
  for (let index = 0; index < stamenCount; index++) {
    const out = lerp(1, Math.sqrt(random(seed, index, 1)), genes.scatter);
    const azimuth = ((index + 0.5) * TAU) / stamenCount + genes.scatter * index * GOLDEN_ANGLE;
    const length = genes.length * size * (0.88 + 0.24 * random(seed, index, 2));
    const stalk = addTube(shared, filament, tubes.filament[0], FLOWER_TILES.filament, length, genes.radius * size);
    stalk.attach(seat, 1, azimuth, genes.angle * out * RADIANS, 0, 0.6 * headRadius * out);
    stalk.curl = genes.curl * RADIANS;
    stalk.sag = 0.8;
    const tip = addTube(
      shared,
      anther,
      tubes.anther[0],
      FLOWER_TILES.anther,
      genes.antherLength * size,
      genes.antherRadius * size,
    );
    const tilt = genes.antherTilt * RADIANS;
    tip.attach(shared.organs.length - 2, 1, 0, tilt, 0, -0.4 * tip.length * sin(tilt));
    tip.y = -0.4 * tip.length * cos(tilt);
  }
}

function addPistil(shared: BloomParts, { age, scale }: Bloom, seat: number): void {
  const { stigmaCount, tubes } = shared.detail;
  if (tubes.style[0] === 0) return;
  const progress = progressOf(shared.parts.pistil.end, age);
  const genes = genesAt(shared.parts.pistil, progress);
  const size = scale * emergence(progress) * shared.lasting;
  const profile = evenProfile(tubes.style[1], (t) => (t === 1 ? 0.5 : lerp(genes.ovary, 1, smoothstep(0.15, 0.5, t))));
  const style = addTube(shared, profile, tubes.style[0], FLOWER_TILES.style, genes.length * size, genes.radius * size);
  style.attach(seat, 1, 0, 0).curl = genes.curl * RADIANS;
  const parent = shared.organs.length - 1;
  const arm = evenProfile(tubes.anther[1], spindle);
  for (let index = 0; index < stigmaCount; index++) {
    const stigma = addTube(
      shared,
      arm,
      tubes.anther[0],
      FLOWER_TILES.stigma,
      genes.stigmaLength * size,
      style.width * 0.8,
    );
    stigma.attach(parent, 1, (index * TAU) / stigmaCount, genes.stigmaAngle * RADIANS).curl = 0.5;
  }
}

/** Adds one flower: the green cup, the disc on it, then each whorl from the outside in. */
export function addBloom(shared: BloomParts, bloom: Bloom): void {
  const { organs, parts, detail } = shared;
  const progress = progressOf(parts.head.end, bloom.age);
  const head = genesAt(parts.head, progress);
  const radius = head.radius * bloom.scale * emergence(progress);
  const stalk = organs[bloom.stalk];
  const neck = stalk.width * (stalk.profile.width.at(-1) as number);
  // A ball sits straight on its stalk, and a lacy disc is carried on threads too fine to draw.
  const rim = Math.max(neck * emergence(progress), radius * (1 - 0.8 * Math.min(1, head.globe + 4 * head.lace)));
  const cupProfile = evenProfile(detail.tubes.cup[1], (t) => lerp(neck, rim, lerp(t, Math.sqrt(t), 0.5)));
  addTube(shared, cupProfile, detail.tubes.cup[0], FLOWER_TILES.stalk, head.depth * radius, 1).attach(
    bloom.stalk,
    1,
    0,
    0,
  );
  const seat = organs.length - 1;
  const [sides, segments] = detail.tubes.disc;
  if (sides > 0) {
    const disc = addTube(shared, discProfile(head, segments), sides, FLOWER_TILES.head, head.height * radius, radius);
    disc.attach(seat, 1, TAU * random(bloom.seed, -1), 0).shade = 0.2;
  }
  for (const [index, name] of WHORLS.entries()) {
    const edge = radius * (1 - Math.min(1, parts[name].end.inset));
    addBlades(organs, shared.whorls[index], detail.blades[name].count, {
      parent: seat,
      scale: bloom.scale * (name === 'sepals' ? 1 : shared.lasting),
      progress: progressOf(parts[name].end, bloom.age),
      seed: hash(bloom.seed, index),
      at: () => (name === 'sepals' ? 0.85 : 1),
      radius: (rank) =>
        edge * (1 - 0.5 * rank * (1 - Math.min(1, parts[name].end.lastSize))) * (name === 'sepals' ? 0.92 : 1),
    });
  }
  addCorona(shared, bloom, seat);
  addStamens(shared, bloom, seat, radius);
  addPistil(shared, bloom, seat);
}
