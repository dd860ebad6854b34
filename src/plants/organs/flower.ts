import { hash, random, seedFor } from '../../core/hash.js';
import { acos, clamp, cos, lerp, RADIANS_PER_DEGREE as RADIANS, TAU } from '../../core/maths.js';
import type { MeshDetail, Season } from '../options.js';
import { FLOWER_TILES } from '../paint/atlas.js';
import { emergence, type FlowerParts, genesAt, genesAtAge, progressOf } from '../parts.js';
import { addBlades, addGroundBlades, type BladeSet, bladeSet, portion } from './blades.js';
import { addBloom, type BloomParts, WHORLS } from './bloom.js';
import { flowerDetail, STEM_SEGMENTS } from './flower-detail.js';
import {
  type Anatomy,
  CUTOUT,
  evenProfile,
  GOLDEN_ANGLE,
  Organ,
  SPRINGS_PER_BANK,
  STEM_SPRINGS,
  skinOf,
} from './organ.js';

interface Stem {
  readonly index: number;
  readonly age: number;
  readonly seed: number;
}

function addStem({ organs, parts, detail }: BloomParts, number: number, age: number, seed: number): void {
  const genes = genesAtAge(parts.stem, age);
  const [sides, segments] = detail.tubes.stem;
  const outer = Math.sqrt(number / Math.max(1, genes.count - 1));
  const profile = evenProfile(STEM_SEGMENTS, (t) => 1 - Math.min(0.95, genes.taper) * t);
  const stem = new Organ(
    profile,
    skinOf('tube', CUTOUT, FLOWER_TILES.stem, sides, STEM_SEGMENTS / segments),
    seed >> 1,
  );
  const azimuth = Math.PI + genes.heading * RADIANS + number * GOLDEN_ANGLE + 0.6 * outer * (random(seed, 0) - 0.5);
  stem.attach(-1, 0, azimuth, lerp(genes.lean, genes.splay, outer) * RADIANS, 0, genes.spread * outer);
  stem.length = genes.length * Math.max(0.05, 1 - genes.unevenness * outer * (0.4 + 0.6 * random(seed, 1)));
  stem.width = genes.radius;
  stem.curl = genes.curl * RADIANS;
  stem.curlTip = genes.curlTip * RADIANS;
  stem.rise = 2 * genes.rise;
  stem.wander = genes.wander;
  stem.sag = 0.9;
  stem.limp = 1.5;
  stem.spring = STEM_SPRINGS + (number % SPRINGS_PER_BANK);
  stem.flex = 1;
  organs.push(stem);
}

/** Spikes, racemes and umbels differ only in how far the flowers spread down the stem and how long their stalks are. */
function addInflorescence(shared: BloomParts, stem: Stem, count: number): void {
  const { organs, parts, detail } = shared;
  const { end } = parts.inflorescence;
  const [sides, segments] = detail.tubes.stalk;
  const perNode = Math.max(1, end.whorl);
  const nodes = Math.ceil(count / perNode);
  const bearer = organs[stem.index];
  const profile = evenProfile(Math.max(2, segments), () => 1);
  const skin = skinOf('tube', CUTOUT, FLOWER_TILES.stalk, sides, segments === 1 ? 2 : 1);
  for (let index = 0; index < count; index++) {
    const node = Math.floor(index / perNode);
    const rank = nodes > 1 ? node / (nodes - 1) : 0;
    const age = stem.age * (1 - Math.min(1, end.buds) * rank * rank * rank);
    const progress = progressOf(end, age);
    const genes = genesAt(parts.inflorescence, progress);
    const noise = (draw: number): number => genes.jitter * (2 * random(stem.seed, index, draw) - 1);
    const turn = (node * genes.divergence) / 360 + (index % perNode) / perNode;
    const azimuth = TAU * (turn - Math.round(turn)) * (1 - Math.min(1, genes.oneSided)) + 0.7 * noise(2);
    // Even steps in the cosine spread an umbel's flowers evenly over its dome.
    const tilt = acos(
      clamp(lerp(cos(genes.angle * RADIANS), cos(genes.topAngle * RADIANS), count > 1 ? rank : 1), -1, 1),
    );
    const scale = lerp(1, genes.topSize, rank * rank) * detail.enlarge * (1 + 0.25 * noise(3));
    const at = 1 - Math.min(1, genes.span) * (count > 1 ? (1 - rank) * (1 - 0.35 * rank) : 0);
    const stalk = new Organ(profile, skin, hash(stem.seed, index) >> 1);
    stalk.attach(stem.index, at, azimuth, tilt * (1 + 0.35 * noise(4)));
    stalk.length = genes.stalk * Math.max(0, 1 - genes.stalkTaper * rank) * (1 + 0.4 * noise(5)) * emergence(progress);
    const thickness = count > 1 ? genes.stalkRadius * emergence(progress) : 1;
    stalk.width = bearer.width * bearer.profile.width[STEM_SEGMENTS] * thickness;
    stalk.curl = (genes.nod + 40 * noise(6)) * RADIANS;
    stalk.rise = -genes.droop;
    stalk.sunward = genes.sunward;
    stalk.sag = 1.5;
    stalk.spring = bearer.spring;
    stalk.flex = 0.3;
    organs.push(stalk);
    addBloom(shared, { stalk: organs.length - 1, age, scale: Math.max(0, scale), seed: hash(stem.seed, index, 1) });
  }
}

export function flowerAnatomy(parts: FlowerParts, seed: number, age: number, season: Season, lod: MeshDetail): Anatomy {
  const detail = flowerDetail(parts, lod);
  const withered = season === 'winter' ? Math.min(1, parts.season.end.shed) : 0;
  const setOf = (name: keyof typeof detail.blades, role: BladeSet['role']): BladeSet =>
    bladeSet(parts[name], detail.blades[name], FLOWER_TILES[name], role, withered);
  const organs: Organ[] = [];
  const shared = { organs, parts, detail, whorls: WHORLS.map((name) => setOf(name, 'petal')), lasting: 1 - withered };
  const leaves = setOf('leaves', 'leaf');
  const { from, to } = parts.leaves.end;
  const stems = parts.stem.end.count;
  for (let number = 0; number < stems; number++) {
    // Later stems come up later, and catch up by full growth.
    const stem = {
      index: organs.length,
      age: age - (0.6 * age * (1 - age) * number) / stems,
      seed: hash(seed, number),
    };
    addStem(shared, number, stem.age, stem.seed);
    const { width, profile } = organs[stem.index];
    // Leaves form at the growing tip, which then leaves them behind.
    const reached = lerp(0.25, 1, progressOf(parts.stem.end, stem.age));
    addBlades(organs, leaves, portion(detail.blades.leaves.count, stems, number), {
      parent: stem.index,
      scale: 1,
      progress: progressOf(parts.leaves.end, stem.age),
      seed: seedFor(stem.seed, 'leaves'),
      at: (rank) => lerp(from, to, rank) / reached,
      radius: () => 0.5 * width * profile.width[STEM_SEGMENTS],
    });
    addInflorescence(shared, stem, portion(detail.flowers, stems, number));
  }
  const rosette = parts.rosette.end;
  addGroundBlades(
    organs,
    setOf('rosette', 'leaf'),
    detail.blades.rosette.count,
    rosette.spread,
    progressOf(rosette, age),
    seedFor(seed, 'rosette'),
  );
  return { organs };
}
