import { hash, random } from '../../core/hash.js';
import { lerp, RADIANS_PER_DEGREE as RADIANS, TAU } from '../../core/maths.js';
import type { MeshDetail, Season } from '../options.js';
import { genesAtAge, type RockParts } from '../parts.js';
import { planesOf, wedgesOf, withChips } from './facets.js';
import { type Anatomy, evenProfile, GOLDEN_ANGLE, Organ, SOLID, skinOf, WHOLE_TEXTURE } from './organ.js';

/** Quads along the edge of the cube that the stone of this number is blown up from. */
function stoneDetail(number: number, count: number, lod: MeshDetail): number {
  if (lod === 2) return number === 0 ? (count > 4 ? 2 : 3) : number === 1 && count <= 4 ? 2 : Number(number < 12);
  return (number === 0 ? [count > 4 ? 14 : 20, 7] : number < 3 ? [10, 3] : [6, 2])[lod];
}

/** With sharper edges and more faces than these, a stone is drawn face by face. Fewer might not close it. */
const [LEAST_SHARPNESS, LEAST_FACETS] = [0.8, 9];

function isBroken({ sharpness, facets }: RockParts['stone']['end']): boolean {
  return sharpness > LEAST_SHARPNESS && facets > LEAST_FACETS;
}

/** The corners that a broken stone has lost, and the quads along the edge of each of its wedges at the finest level. */
function breakageOf(number: number): { chips: number; sides: number } {
  return number === 0 ? { chips: 26, sides: 3 } : { chips: number < 3 ? 12 : 6, sides: 2 };
}

export function rockTriangles({ stone: { end: stone } }: RockParts): number {
  const each = Array.from({ length: stone.count }, (_, number) => {
    const { chips, sides } = breakageOf(number);
    const edge = stoneDetail(number, stone.count, 0);
    // By Euler's formula, faces have fewer than six edges on average.
    return isBroken(stone) ? (stone.facets + chips) * sides * sides : edge * edge;
  });
  return 12 * each.reduce((sum, quads) => sum + quads, 0);
}

export function rockAnatomy(parts: RockParts, seed: number, age: number, season: Season, lod: MeshDetail): Anatomy {
  const stone = { ...genesAtAge(parts.stone, age) };
  const surface = parts.surface.end;
  const profile = evenProfile(1, () => 1);
  const organs = Array.from({ length: stone.count }, (_, number) => {
    const rank = Math.sqrt(number / Math.max(1, stone.count - 1));
    const { chips, sides } = breakageOf(number);
    const hasFaces = isBroken(stone) && (lod === 0 || (lod === 1 && number === 0));
    const quads = !hasFaces ? stoneDetail(number, stone.count, lod) : lod === 0 ? sides : 1;
    const organ = new Organ(profile, skinOf('boulder', SOLID, WHOLE_TEXTURE, quads), hash(seed, number) >> 1);
    const planes = planesOf(organ.seed, stone.facets);
    organ.planes = isBroken(stone) ? withChips(planes, organ.seed, chips) : planes;
    if (hasFaces) organ.wedges = wedgesOf(organ.planes);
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
