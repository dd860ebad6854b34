import { cos, hypot, RADIANS_PER_DEGREE, sin, smoothstep } from '../../core/maths.js';
import { noise, speck } from '../noise.js';
import type { MeshDetail, Season } from '../options.js';
import { flowerDetail } from '../organs/flower-detail.js';
import { type FlowerParts, genesAtAge } from '../parts.js';
import { FLOWER_TILES } from './atlas.js';
import { paintBlade } from './blade.js';
import { Canvas, type Ink } from './canvas.js';
import { patternAt, zigzag } from './patterns.js';
import { bladeInk, witheredColour } from './seasons.js';

type TileName = keyof typeof FLOWER_TILES;

const TILE_NAMES = Object.keys(FLOWER_TILES) as TileName[];
const inkOf = (name: TileName): number => TILE_NAMES.indexOf(name);

/** Florets lie on Vogel's spiral: the nth is turned n times by the divergence, at a radius of the root of n. */
function paintHead(canvas: Canvas, head: FlowerParts['head']['end']): void {
  const side = canvas.width / 2;
  const florets = Math.max(1, head.florets);
  const reach = 1.15 / Math.sqrt(florets);
  const nearest = new Float32Array(side * side).fill(1.5);
  const owner = new Int32Array(side * side);
  const place = (value: number): number => Math.min(side - 1, Math.max(0, Math.floor(((value + 1) * side) / 2)));
  for (let floret = 0; floret < florets; floret++) {
    const radius = Math.sqrt((floret + 0.5) / florets) * (1 - 0.6 * reach * Math.min(1, 4 * head.lace));
    const angle = floret * head.divergence * RADIANS_PER_DEGREE;
    const [x, y] = [radius * cos(angle), radius * sin(angle)];
    for (let row = place(y - 1.5 * reach); row <= place(y + 1.5 * reach); row++) {
      for (let column = place(x - 1.5 * reach); column <= place(x + 1.5 * reach); column++) {
        const distance = hypot((2 * column + 1) / side - 1 - x, (2 * row + 1) / side - 1 - y) / reach;
        if (distance >= nearest[row * side + column]) continue;
        nearest[row * side + column] = distance;
        owner[row * side + column] = floret;
      }
    }
  }
  canvas.fill(FLOWER_TILES.head, inkOf('head'), (u, v, texel) => {
    const at = place(2 * v - 1) * side + place(2 * u - 1);
    const own = speck(owner[at], owner[at] >> 7) - 0.5;
    const distance = nearest[at];
    texel.mask = smoothstep(head.eye + 0.13, head.eye - 0.13, hypot(2 * u - 1, 2 * v - 1) + 0.15 * own);
    texel.light = 1 + head.relief * (0.28 + 0.3 * own - 0.95 * Math.min(1, distance * distance));
    if (head.lace > 0) texel.alpha = smoothstep(1.08 - 0.6 * head.lace, 0.92 - 0.6 * head.lace, distance);
  });
}

function paintCorona(canvas: Canvas, corona: FlowerParts['corona']['end']): void {
  const lobes = Math.max(1, corona.lobes);
  canvas.fill(FLOWER_TILES.corona, inkOf('corona'), (u, v, texel) => {
    const valley = zigzag(u * lobes);
    const rim = 1 - (corona.lobes > 0 ? corona.lobeDepth * valley * (0.4 + 0.6 * valley) : 0);
    const across = corona.lobes > 0 && corona.patternRepeat < 3 ? valley : 2 * u - 1;
    texel.mask = patternAt(corona, { u: 2 * u - 1, v, across, vein: valley });
    texel.light = 1.02 - 0.1 * smoothstep(0.25, 0, valley) - 0.08 * valley + 0.08 * (noise(u, v, 40, 2) - 0.5);
    texel.alpha = smoothstep(rim + 0.01, rim - 0.01, v);
  });
}

export function flowerMasks(parts: FlowerParts, lod: MeshDetail, size: number): Canvas {
  const { blades } = flowerDetail(parts, lod);
  const canvas = new Canvas(size, size);
  for (const name of ['leaves', 'rosette', 'sepals', 'petals', 'innerPetals'] as const) {
    if (parts[name].end.count > 0)
      paintBlade(canvas, FLOWER_TILES[name], inkOf(name), parts[name].end, blades[name].strands);
  }
  if (parts.head.end.height > 0) paintHead(canvas, parts.head.end);
  if (parts.corona.end.length > 0) paintCorona(canvas, parts.corona.end);
  for (const name of ['stem', 'stalk', 'filament', 'anther', 'style', 'stigma'] as const) {
    canvas.fill(FLOWER_TILES[name], inkOf(name), (u, v, texel) => {
      texel.mask = 1 - v;
      texel.light = 0.93 + 0.14 * noise(u, v, 8, 2);
    });
  }
  return canvas;
}

export function flowerInks(parts: FlowerParts, age: number, season: Season): Ink[] {
  const year = parts.season.end;
  const marked = (name: 'leaves' | 'rosette' | 'sepals' | 'petals' | 'innerPetals' | 'corona'): Ink => {
    const { colour, patternColour } = genesAtAge<FlowerParts[typeof name]['end']>(parts[name], age);
    return [colour, patternColour];
  };
  const dry = (first: number, second: number = first): Ink => [
    witheredColour(first, year, season),
    witheredColour(second, year, season),
  ];
  const [stem, head] = [genesAtAge(parts.stem, age), genesAtAge(parts.head, age)];
  const [stamens, pistil] = [genesAtAge(parts.stamens, age), genesAtAge(parts.pistil, age)];
  const inks: Record<TileName, Ink> = {
    leaves: bladeInk(marked('leaves'), year, season),
    rosette: bladeInk(marked('rosette'), year, season),
    sepals: dry(...marked('sepals')),
    petals: marked('petals'),
    innerPetals: marked('innerPetals'),
    corona: marked('corona'),
    head: dry(head.colour, head.eyeColour),
    stem: dry(stem.colour, stem.footColour),
    stalk: dry(stem.colour),
    filament: [stamens.colour, stamens.colour],
    anther: [stamens.antherColour, stamens.antherColour],
    style: [pistil.colour, pistil.colour],
    stigma: [pistil.stigmaColour, pistil.stigmaColour],
  };
  return TILE_NAMES.map((name) => inks[name]);
}
