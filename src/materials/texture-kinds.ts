/** The textures that Verdure can generate. Each takes any colour. */
export const TEXTURE_KINDS = [
  'sand',
  'dirt',
  'grass',
  'scrub',
  'forest',
  'gravel',
  'rock',
  'snow',
  'moss',
  'mud',
  'lava',
  'chalk',
  'sandstone',
  'clay',
  'cobbles',
  'crops',
  'ice',
  'plain',
] as const;

/** A generated texture. */
export type TextureKind = (typeof TEXTURE_KINDS)[number];

export interface KindDefaults {
  readonly colour: string;
  readonly roughness: number;
  /** The side of a tile in metres, at which its stones and leaves have their true size. */
  readonly tileSize: number;
}

export const KIND_DEFAULTS: Readonly<Record<TextureKind, KindDefaults>> = {
  sand: { colour: '#cdb78e', roughness: 0.9, tileSize: 4 },
  dirt: { colour: '#8c7256', roughness: 0.95, tileSize: 4 },
  grass: { colour: '#627638', roughness: 0.9, tileSize: 2 },
  scrub: { colour: '#857d52', roughness: 0.95, tileSize: 4 },
  forest: { colour: '#54462f', roughness: 0.9, tileSize: 2 },
  gravel: { colour: '#8a857a', roughness: 0.85, tileSize: 4 },
  rock: { colour: '#827d75', roughness: 0.8, tileSize: 16 },
  snow: { colour: '#ebeff5', roughness: 0.55, tileSize: 8 },
  moss: { colour: '#4f6330', roughness: 0.95, tileSize: 2 },
  mud: { colour: '#57483a', roughness: 0.45, tileSize: 4 },
  lava: { colour: '#353130', roughness: 0.75, tileSize: 8 },
  chalk: { colour: '#e4e0d4', roughness: 0.9, tileSize: 16 },
  sandstone: { colour: '#b07850', roughness: 0.9, tileSize: 16 },
  clay: { colour: '#b59e80', roughness: 0.9, tileSize: 4 },
  cobbles: { colour: '#7f7a72', roughness: 0.7, tileSize: 2 },
  crops: { colour: '#a39a4e', roughness: 0.9, tileSize: 4 },
  ice: { colour: '#b4d0dc', roughness: 0.15, tileSize: 8 },
  plain: { colour: '#8c8c8c', roughness: 0.9, tileSize: 4 },
};
