import { InputError } from '../core/errors.js';
import type { Material } from './material.js';
import { KIND_DEFAULTS, type TextureKind } from './texture-kinds.js';
import { chalk, ice, lava, rock, sandstone } from './textures/bedrock.js';
import { TextureCanvas } from './textures/canvas.js';
import { clay, cobbles, dirt, gravel, mud, plain, sand, snow } from './textures/loose-ground.js';
import { OWN_RELIEF, packOwnMaps } from './textures/own-maps.js';
import { crops, forest, grass, moss, scrub } from './textures/plant-cover.js';
import { recolour } from './textures/recolour.js';

/** A paint layer's maps. All are RGBA, row by row from the top; generated ones tile without a seam. */
export interface LayerTexture {
  readonly size: number;
  /** The side of one tile on the ground. */
  readonly metres: number;
  /** From the lowest height to the highest, as a share of that side. */
  readonly relief: number;
  /** sRGB, with the surface's height in the alpha, for blending layers. */
  readonly colour: Uint8Array;
  /** Green points to the top, as OpenGL has it. */
  readonly normal: Uint8Array;
  /** Occlusion in red and roughness in green, as glTF has them. */
  readonly surface: Uint8Array;
  readonly roughness: number;
}

/** What decides a material's maps. All that is left out is its kind's own; a user's maps keep their colour. */
export type MaterialLook = Partial<Pick<Material, 'texture' | 'maps' | 'colour' | 'roughness' | 'tileSize'>>;

/** Each kind's painter, and the metres between its lowest and highest points at its own tile size. */
const PAINTERS: Record<TextureKind, readonly [(plate: TextureCanvas) => void, number]> = {
  sand: [sand, 0.09],
  dirt: [dirt, 0.08],
  grass: [grass, 0.016],
  scrub: [scrub, 0.04],
  forest: [forest, 0.022],
  gravel: [gravel, 0.085],
  rock: [rock, 1.3],
  snow: [snow, 0.36],
  moss: [moss, 0.04],
  mud: [mud, 0.1],
  lava: [lava, 0.45],
  chalk: [chalk, 0.9],
  sandstone: [sandstone, 1.2],
  clay: [clay, 0.025],
  cobbles: [cobbles, 0.035],
  crops: [crops, 0.05],
  ice: [ice, 0.04],
  plain: [plain, 0.01],
};

function generate(kind: TextureKind, size: number, roughness: number): ReturnType<typeof packOwnMaps> {
  const [paint, relief] = PAINTERS[kind];
  const plate = new TextureCanvas(size, KIND_DEFAULTS[kind].tileSize);
  paint(plate);
  const [colour, normal] = [plate.colourBytes(), plate.normalBytes(relief)];
  return { colour, normal, surface: plate.surfaceBytes(relief, roughness) };
}

/** Any material's maps, `size` pixels a side. */
export function materialTexture(look: MaterialLook, size: number = 512): LayerTexture {
  if (!(size >= 16 && size <= 4096 && size === 1 << (31 - Math.clz32(size))))
    throw new InputError(`a texture's size must be a power of two from 16 to 4096, but is ${size}`);
  const { texture: kind = 'plain', maps } = look;
  const usual = KIND_DEFAULTS[kind];
  const { colour = maps ? undefined : usual.colour, roughness = usual.roughness, tileSize = usual.tileSize } = look;
  const pictures = maps ? packOwnMaps(maps, size, roughness) : generate(kind, size, roughness);
  if (colour) recolour(pictures.colour, colour);
  const relief = maps ? OWN_RELIEF : PAINTERS[kind][1] / usual.tileSize;
  return { size, metres: tileSize, relief, roughness, ...pictures };
}

/** A kind's maps, in its own colour. */
export function layerTexture(kind: TextureKind, size?: number): LayerTexture {
  return materialTexture({ texture: kind }, size);
}
