import type { GeoKeys } from './tiff-tags.js';

export function projStringOf(_keys: GeoKeys): string | undefined {
  return undefined;
}
