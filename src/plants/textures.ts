import { keepRecent } from '../core/recent.js';
import { mixColours } from './colour.js';
import type { Dna } from './dna.js';
import { genomeOf } from './genes/genome.js';
import type { MeshDetail, Season } from './options.js';
import { branchingDetail } from './organs/branching-detail.js';
import { CUTOUT } from './organs/organ.js';
import { greenTiles } from './paint/atlas.js';
import { paintBlade } from './paint/blade.js';
import { Canvas, type Ink, type PlantTexture } from './paint/canvas.js';
import { flowerInks, flowerMasks } from './paint/flower.js';
import { bladeInk, leafInk } from './paint/seasons.js';
import { INK, LEAF_INKS, paintSpray } from './paint/spray.js';
import { barkMasks, stoneMasks } from './paint/surfaces.js';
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
  readonly roughness: number;
}

export const ALPHA_CUTOFF = 0.4;

/** One material's masks, which hold for life, and its colours at any age. */
export interface Painting extends Omit<PlantMaterial, 'texture'> {
  readonly canvas: Canvas;
  inks(age: number): Ink[];
}

const SIZES = [512, 256, 128];
const SURFACES_KEPT = 8;

const surfaces = new Map<string, Canvas>();

/** Bark and stone are slow to paint and the same in every season, so the last few are kept. */
function surfaceMasks<Genes>(paint: (genes: Genes, size: number) => Canvas, genes: Genes, size: number): Canvas {
  const key = JSON.stringify([genes, size]);
  return keepRecent(surfaces, key, surfaces.get(key) ?? paint(genes, size), SURFACES_KEPT);
}

function greenMasks(parts: BranchingParts, season: Season, lod: MeshDetail): Canvas {
  const tiles = greenTiles(parts);
  const size = SIZES[lod];
  const detail = branchingDetail(parts, lod);
  const canvas = new Canvas(Object.keys(tiles).length > 1 ? 2 * size : size, tiles.fronds ? 2 * size : size);
  if (tiles.foliage) paintSpray(canvas, tiles.foliage, parts, season, detail);
  for (const name of ['fronds', 'tuft'] as const) {
    const tile = tiles[name];
    if (tile) paintBlade(canvas, tile, INK[name], parts[name].end, detail[name].strands);
  }
  return canvas;
}

function greenInks(parts: BranchingParts, age: number, season: Season): Ink[] {
  const [blossom, year] = [parts.blossom.end, parts.season.end];
  const young = genesAt(parts.leaf, progressOf(parts.foliage.end, age));
  const inks = Array.from({ length: LEAF_INKS }, (_, index) => {
    const late = index / (LEAF_INKS - 1);
    const sunned = (colour: number): number => mixColours(colour, year.spring, 0.14 * late * year.turn);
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
export function paintingOf(dna: Dna, material: number, season: Season, lod: MeshDetail): Painting {
  const body = bodyOf(genomeOf(dna.kind), strandOf(dna));
  const opaque = { cutout: false, twoSided: false, crownNormals: false, roughness: 0.95 };
  if (body.genome === 'rock') {
    return {
      ...opaque,
      name: 'stone',
      canvas: surfaceMasks(stoneMasks, body.parts.surface.end, SIZES[lod]),
      inks: () => [[0xd4d4d4, 0]],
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
      canvas: greenMasks(parts, season, lod),
      inks: (age) => greenInks(parts, age, season),
    };
  }
  const inks = (age: number): Ink[] => {
    const { colour, markColour } = genesAt(parts.bark, progressOf(parts.trunk.end, age));
    // A herb's stems change with its leaves; wood does not.
    const herb = dna.kind === 'grass' || dna.kind === 'reed';
    return [herb ? leafInk([colour, markColour], parts.season.end, season) : [colour, markColour]];
  };
  return { ...opaque, name: 'bark', canvas: surfaceMasks(barkMasks, parts.bark.end, SIZES[lod] / 2), inks };
}

export function materialOf({ canvas, inks, ...material }: Painting, age: number): PlantMaterial {
  return { ...material, texture: canvas.colour(inks(age)) };
}
