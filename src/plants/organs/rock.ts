import { hash, random } from '../../core/hash.js';
import { lerp, RADIANS_PER_DEGREE as RADIANS, TAU } from '../../core/maths.js';
import type { MeshDetail, Season } from '../options.js';
import { genesAtAge, type RockParts } from '../parts.js';
import { type Anatomy, evenProfile, GOLDEN_ANGLE, Organ, SOLID, skinOf, WHOLE_TEXTURE } from './organ.js';

/** Quads along the edge of the cube that the stone of this number is blown up from. */
function stoneDetail(number: number, count: number, lod: MeshDetail): number {
  if (lod === 2) return number === 0 ? (count > 4 ? 2 : 3) : number === 1 && count <= 4 ? 2 : Number(number < 12);
  return (number === 0 ? [count > 4 ? 14 : 20, 7] : number < 3 ? [10, 3] : [6, 2])[lod];
}

export function rockTriangles(parts: RockParts): number {
  const { count } = parts.stone.end;
  const edges = Array.from({ length: count }, (_, number) => stoneDetail(number, count, 0));
  return edges.reduce((sum, edge) => sum + 12 * edge * edge, 0);
}

export function rockAnatomy(parts: RockParts, seed: number, age: number, season: Season, lod: MeshDetail): Anatomy {
  const stone = { ...genesAtAge(parts.stone, age) };
  const surface = parts.surface.end;
  const profile = evenProfile(1, () => 1);
  const organs = Array.from({ length: stone.count }, (_, number) => {
    const rank = Math.sqrt(number / Math.max(1, stone.count - 1));
    const skin = skinOf('boulder', SOLID, WHOLE_TEXTURE, stoneDetail(number, stone.count, lod));
    const organ = new Organ(profile, skin, hash(seed, number) >> 1);
    const azimuth = TAU * random(seed, -1) + number * GOLDEN_ANGLE;
    const tilt = stone.tilt * RADIANS * (0.4 + 0.6 * random(seed, number, 1));
    organ.attach(-1, 0, azimuth, tilt, TAU * random(seed, number, 2), stone.scatter * stone.width * Math.sqrt(rank));
    organ.width = (stone.width * lerp(1, stone.lastSize, Math.min(1, rank))) / 2;
    organ.length = 2 * organ.width * stone.height;
    organ.y = -organ.length * stone.sunk;
    return organ;
  });
  return { organs, rock: { stone, surface, snow: season === 'winter' ? surface.snow : 0 } };
}
