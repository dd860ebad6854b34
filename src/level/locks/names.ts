// Stored files are found by these names, so they must never change.

import { sha256 } from '@noble/hashes/sha2.js';
import { bytesToHex } from '@noble/hashes/utils.js';
import { utf8 } from '../../formats/bytes.js';
import { LOCK_EXTENSION, type LockRecipe } from '../schema.js';

const DIGITS = 12;

function digestOf(text: string): string {
  return bytesToHex(sha256(utf8(text))).slice(0, DIGITS);
}

/** A short name for the world that a lock keeps to; null if it has only a file. */
export function sourceOf({ seed, path, recipe }: Pick<LockRecipe, 'seed' | 'path' | 'recipe'>): string | null {
  if (seed !== undefined) return `seed-${seed}`;
  const plain = path?.normalize().replaceAll('\\', '/');
  if (plain !== undefined) return `path-${digestOf(plain.replace(/^(\.\/)+/, ''))}`;
  return recipe === undefined ? null : `recipe-${digestOf(recipe.trim())}`;
}

/** A file's name that no other lock has. */
export function ownFileOf(lock: Pick<LockRecipe, 'at' | 'size' | 'recipe' | 'stamp'>): string {
  return `lock-${digestOf(JSON.stringify([lock.at, lock.size, lock.recipe, lock.stamp]))}${LOCK_EXTENSION}`;
}

/** The file that holds a lock's ground, or will. */
export function fileOf(lock: Pick<LockRecipe, 'seed' | 'path' | 'recipe' | 'file'>): string {
  return lock.file ?? `lock-${sourceOf(lock)}${LOCK_EXTENSION}`;
}
