import { PAINT_LAYERS } from './paint-layers.js';

export const TEXTURE_KINDS = [...PAINT_LAYERS] as const;
export type TextureKind = (typeof TEXTURE_KINDS)[number];

export const KIND_DEFAULTS: Record<TextureKind, { colour: string; roughness: number; tileSize: number }> = {
  sand: { colour: '#cfb88c', roughness: 0.9, tileSize: 4 },
  dirt: { colour: '#8c7150', roughness: 0.95, tileSize: 4 },
  grass: { colour: '#5f7837', roughness: 0.9, tileSize: 2 },
  scrub: { colour: '#857e50', roughness: 0.95, tileSize: 4 },
  forest: { colour: '#4e4426', roughness: 0.9, tileSize: 2 },
  gravel: { colour: '#827b6f', roughness: 0.85, tileSize: 4 },
  rock: { colour: '#837e75', roughness: 0.8, tileSize: 16 },
  snow: { colour: '#eaeff5', roughness: 0.55, tileSize: 8 },
};
