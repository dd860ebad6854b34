import type { TextureKind } from './texture-kinds.js';

/** Colours along a value, such as strata along height. */
export interface ColourRamp {
  /** sRGB red, green and blue for evenly spaced positions. The first is at 0 and the last at 1. */
  readonly palette: Uint8Array;
  /** The values of its formula at those two positions. */
  readonly between: readonly [number, number];
  /** Whether only a position's fraction counts. Otherwise it stops at 0 and 1. */
  readonly isRepeated: boolean;
}

/** RGBA bytes, row by row from the top. */
export interface MapPicture {
  readonly width: number;
  readonly height: number;
  readonly pixels: Uint8Array;
}

export const MAP_KINDS = ['albedo', 'normal', 'roughness', 'occlusion', 'height'] as const;

/** A user's own PBR maps. */
export interface MaterialMaps {
  readonly albedo: MapPicture;
  /** Green points to the top, as OpenGL has it. */
  readonly normal?: MapPicture;
  readonly roughness?: MapPicture;
  readonly occlusion?: MapPicture;
  readonly height?: MapPicture;
}

/** One paint layer of a world, as plain data. */
export interface Material {
  readonly name: string;
  /** Its mean colour, as `#rrggbb` in sRGB: the one stated, else that of its ramp or of its albedo map. */
  readonly colour: string;
  /** True for a default whose colour the recipe leaves alone. Any other has just its `colour` or its `ramp`. */
  readonly isNatural: boolean;
  /** Its colour in a hot desert. */
  readonly dryColour: string;
  /** From 0 to 1: how far it follows the biome's colour and the season, as plants do. */
  readonly tint: number;
  readonly ramp?: ColourRamp;
  readonly roughness: number;
  /** The side of one tile of its texture, in metres. */
  readonly tileSize: number;
  /** The generated texture, which `maps` replace. */
  readonly texture: TextureKind;
  readonly maps?: MaterialMaps;
}
