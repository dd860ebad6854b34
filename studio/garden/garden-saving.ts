import type { Saving } from '../state/storing/saving.js';
import { bedRecords } from './bed.js';
import { shelfRecords } from './shelf.js';

const PLACE = 'in this browser';

/** The garden is the browser's, whatever holds the world. */
export function saving(): Saving {
  if (bedRecords.isSaved.value && shelfRecords.isSaved.value) return { state: 'saved', place: PLACE };
  const reason = 'The browser’s storage is full or blocked. Make room, or download your plants’ DNA.';
  return { state: 'failed', place: PLACE, reason };
}

/** Why stored plants and species cannot be read. */
export function storedFaults(): string[] {
  return [...new Set([bedRecords, shelfRecords].flatMap(({ faults }) => [...faults.value.values()]))];
}
