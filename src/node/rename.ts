// Windows refuses to move or replace a file while any program has it open, as virus scanners briefly do with new ones.
import { mkdirSync, renameSync } from 'node:fs';
import { rename } from 'node:fs/promises';
import { dirname } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { InputError } from '../core/errors.js';
import { systemCodeOf } from './files.js';

const WAITS_MS = [10, 30, 100, 300, 600, 1000];

/** The wait before another try. Throws if waiting cannot help, or has not. */
function waitAfter(error: unknown, tries: number, path: string): number {
  const held = process.platform === 'win32' ? ['EBUSY', 'EPERM', 'EACCES'] : ['EBUSY'];
  if (!held.includes(systemCodeOf(error))) throw error;
  if (tries < WAITS_MS.length) return WAITS_MS[tries];
  throw new InputError(`${path} is open in another program, or read-only. Close it, and run the same command again.`);
}

/** `shown` is whichever of the two paths the user knows. */
export async function renamePatiently(from: string, to: string, shown: string = to): Promise<void> {
  for (let tries = 0; ; tries++) {
    try {
      return await rename(from, to);
    } catch (error) {
      await sleep(waitAfter(error, tries, shown));
    }
  }
}

/** The same without yielding, so that no signal handler runs meanwhile. */
export function renamePatientlySync(from: string, to: string, shown: string = to): void {
  for (let tries = 0; ; tries++) {
    try {
      renameSync(from, to);
      return;
    } catch (error) {
      Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, waitAfter(error, tries, shown));
    }
  }
}

export interface Move {
  readonly from: string;
  readonly to: string;
  /** Whichever of the two paths the user knows. */
  readonly shown: string;
}

/** Makes every move, or takes back those that it made. It does not yield, so no signal handler runs between two. */
export function moveTogether(moves: readonly Move[]): void {
  let moved = 0;
  try {
    for (const { from, to, shown } of moves) {
      mkdirSync(dirname(to), { recursive: true });
      renamePatientlySync(from, to, shown);
      moved++;
    }
  } catch (error) {
    for (const { from, to } of moves.slice(0, moved).reverse()) renamePatientlySync(to, from);
    throw error;
  }
}
