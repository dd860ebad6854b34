import type { ProvidedAsset } from './provider.js';

/** Classes of about one size are loaded and drawn together. */
export type TierName = 'tall' | 'middling' | 'low';

const TIER_OF_CLASS: Readonly<Record<string, TierName>> = {
  landmarks: 'tall',
  trees: 'tall',
  rocks: 'middling',
  shrubs: 'middling',
  flowers: 'low',
  grass: 'low',
};

export function tierOf(name: string, assets: readonly ProvidedAsset[]): TierName {
  if (Object.hasOwn(TIER_OF_CLASS, name)) return TIER_OF_CLASS[name];
  const members = assets.filter((asset) => asset.class === name);
  if (members.some(({ groundCover }) => groundCover)) return 'low';
  return members.some(({ crown = 0, footprint = 0 }) => Math.max(crown, footprint) >= 2) ? 'tall' : 'middling';
}
