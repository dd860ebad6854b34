import { clamp, TAU } from '../core/maths.js';
import { keepRecent } from '../core/recent.js';
import { mixColours } from './colour.js';
import type { Dna } from './dna-schema.js';
import { genomeOf } from './genes/genome.js';
import type { MeshDetail, Season } from './options.js';
import { branchingDetail } from './organs/branching-detail.js';
import { CUTOUT } from './organs/organ.js';
import { greenTiles } from './paint/atlas.js';
import { barkInks, paintBark } from './paint/bark.js';
import { paintBlade } from './paint/blade.js';
import { Canvas, type Ink, type PlantTexture } from './paint/canvas.js';
import { flowerInks, flowerMasks } from './paint/flower.js';
import type { SurfaceTexture } from './paint/grain.js';
import { hasNeedles } from './paint/needles.js';
import { embossBlades, type PlantMaps, ReliefMaps, surfaceWord } from './paint/relief.js';
import { bladeInk, leafInk } from './paint/seasons.js';
import { INK, LEAF_INKS, leafRoughness, paintSpray } from './paint/spray.js';
import { paintStone, STONE_INK } from './paint/stone.js';
import { type BranchingParts, bodyOf, genesAt, genesAtAge, progressOf } from './parts.js';
import { strandOf } from './strand.js';

/** How one group of a plant's triangles is drawn. */
export interface PlantMaterial {
  readonly name: 'bark' | 'stone' | 'foliage' | 'billboard';
  /** It repeats if the material is opaque. */
  readonly texture: PlantTexture;
  /** Whether it is cut out where the texture's alpha is under 0.4. */
  readonly cutout: boolean;
  readonly twoSided: boolean;
  /** Whether its normals describe the whole crown, and so are best not flipped on back faces. */
  readonly crownNormals: boolean;
  /** Whether it is all sprays: cards with many leaves each, which are best faded as they turn edge on. */
  readonly sprays?: boolean;
  /** Whether those bear needles, which are finer than a pixel and best given a soft edge. */
  readonly needles?: boolean;
  /** Where there are `maps`, this is about their mean. */
  readonly roughness: number;
  /** Bark, stone and the leaves of all but flowers have them. */
  readonly maps?: PlantMaps;
}

export const ALPHA_CUTOFF = 0.4;
/** The share of its scattered light that the thinnest leaf lets through. */
export const TRANSLUCENCY = 0.4;

/** One material's masks, which hold for life, and its colours at any age. */
export interface TexturePainter extends Omit<PlantMaterial, 'texture' | 'maps'>, SurfaceTexture {
  inks(age: number): Ink[];
}

const SIZES = [512, 256, 128];
const SURFACES_KEPT = 8;
/** The largest texel that the finest level aims for, in metres: about a pixel of a full-HD screen from 2 m. */
const TEXEL = 0.0022;

/** The side of a texture that covers so many metres: a power of two, up to `most` at the finest level. */
function sideFor(metres: number, most: number, lod: MeshDetail): number {
  let side = 128;
  while (side < most && side * TEXEL < metres) side *= 2;
  return Math.max(32, side >> lod);
}

const surfaces = new Map<string, SurfaceTexture>();

/** Bark and stone are slow to paint and the same in every season, so the last few are kept. */
function keptSurface<Genes>(
  paint: (genes: Genes, size: number) => SurfaceTexture,
  genes: Genes,
  size: number,
): SurfaceTexture {
  const key = JSON.stringify([genes, size]);
  return keepRecent(surfaces, key, surfaces.get(key) ?? paint(genes, size), SURFACES_KEPT);
}

function greenSize(parts: BranchingParts, lod: MeshDetail): [number, number] {
  const tiles = greenTiles(parts);
  const size = SIZES[lod];
  const shared = Object.keys(tiles).length > 1;
  // The coarsest cards are metres wide, and their leaves must still be small.
  if (!shared && tiles.foliage && lod === 2 && parts.foliage.end.count > 1000) return [SIZES[1], SIZES[1]];
  if (shared || !tiles.foliage || lod > 0) return [shared ? 2 * size : size, tiles.fronds ? 2 * size : size];
  const { length, width } = parts.foliage.end;
  return [Math.max(256, sideFor(length * width, 512, lod)), Math.max(size, sideFor(length, 1024, lod))];
}

function paintGreens(parts: BranchingParts, needles: boolean, season: Season, lod: MeshDetail): SurfaceTexture {
  const tiles = greenTiles(parts);
  const detail = branchingDetail(parts, lod);
  const [width, height] = greenSize(parts, lod);
  const roughness = leafRoughness(parts.life.end.gloss);
  const canvas = new Canvas(width, height);
  const relief = new ReliefMaps(width, height, surfaceWord(0.8, roughness, needles ? 0.3 : 0.75));
  if (tiles.foliage) paintSpray({ canvas, relief }, tiles.foliage, parts, needles, season, detail);
  for (const name of ['fronds', 'tuft'] as const) {
    const tile = tiles[name];
    if (!tile) continue;
    paintBlade(canvas, tile, INK[name], parts[name].end, detail[name].strands);
    embossBlades(canvas, relief, Math.floor(tile.u * width), Math.ceil((tile.u + tile.width) * width), roughness);
  }
  return { canvas, relief };
}

/** One texture goes round a thin stem, and so needs fewer texels than one that covers `bark.scale` of a trunk. */
function barkSide({ bark, trunk }: BranchingParts, lod: MeshDetail): number {
  return sideFor(clamp(TAU * trunk.end.radius, 0, bark.end.scale), 512, lod) >> (lod >> 1);
}

function greenInks(parts: BranchingParts, age: number, season: Season): Ink[] {
  const [blossom, year] = [parts.blossom.end, parts.season.end];
  const young = genesAt(parts.leaf, progressOf(parts.foliage.end, age));
  const inks = Array.from({ length: LEAF_INKS }, (_, index) => {
    const late = index / (LEAF_INKS - 1);
    const sunned = (colour: number): number =>
      mixColours(colour, year.spring, (0.04 + 0.16 * Math.min(1, year.turn)) * late * late);
    return leafInk([sunned(young.colour), sunned(young.patternColour)], year, season, late);
  });
  inks[INK.twig] = [parts.foliage.end.twigColour, 0];
  inks[INK.blossom] = [blossom.colour, blossom.eyeColour];
  inks[INK.fruit] = [blossom.fruitColour, 0];
  inks[INK.snow] = [0xc4d0de, 0xfafcff];
  for (const name of ['fronds', 'tuft'] as const) {
    const { colour, patternColour } = genesAtAge<BranchingParts[typeof name]['end']>(parts[name], age);
    inks[INK[name]] = bladeInk([colour, patternColour], year, season);
  }
  return inks;
}

/** Draws the masks of one material. They come from DNA alone, so every seed of a species can share its textures. */
export function paintingOf(dna: Dna, material: number, season: Season, lod: MeshDetail): TexturePainter {
  const body = bodyOf(genomeOf(dna.kind), strandOf(dna));
  const opaque = { cutout: false, twoSided: false, crownNormals: false, roughness: 0.85 };
  if (body.genome === 'rock') {
    const { grain, cracks } = body.parts.surface.end;
    return {
      ...opaque,
      name: 'stone',
      ...keptSurface(paintStone, { grain, cracks, sharpness: body.parts.stone.end.sharpness }, SIZES[lod]),
      inks: () => [STONE_INK],
    };
  }
  const leafy = {
    name: 'foliage',
    cutout: true,
    twoSided: true,
    roughness: Math.max(0.2, 1 - 0.7 * body.parts.life.end.gloss),
  } as const;
  if (body.genome === 'flower') {
    const { parts } = body;
    return {
      ...leafy,
      crownNormals: false,
      canvas: flowerMasks(parts, lod, SIZES[lod]),
      inks: (age) => flowerInks(parts, age, season),
    };
  }
  const { parts } = body;
  if (material === CUTOUT) {
    return {
      ...leafy,
      crownNormals: true,
      sprays: Object.keys(greenTiles(parts)).join() === 'foliage',
      needles: dna.kind === 'conifer' && hasNeedles(parts),
      roughness: leafRoughness(parts.life.end.gloss),
      ...paintGreens(parts, dna.kind === 'conifer', season, lod),
      inks: (age) => greenInks(parts, age, season),
    };
  }
  const inks = (age: number): Ink[] => {
    const { colour, markColour } = genesAt(parts.bark, progressOf(parts.trunk.end, age));
    // A herb's stems change with its leaves; wood does not.
    const herb = dna.kind === 'grass' || dna.kind === 'reed';
    return barkInks(herb ? leafInk([colour, markColour], parts.season.end, season) : [colour, markColour]);
  };
  return { ...opaque, name: 'bark', ...keptSurface(paintBark, parts.bark.end, barkSide(parts, lod)), inks };
}

export function materialOf({ canvas, relief, inks, ...material }: TexturePainter, age: number): PlantMaterial {
  return { ...material, texture: canvas.colour(inks(age)), ...(relief && { maps: relief.maps() }) };
}
