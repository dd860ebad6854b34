// Takes pictures at an interval, from SANE's scanimage or any other program.
import { mkdir, readdir, rm } from 'node:fs/promises';
import { join, resolve } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import type { Sharp } from 'sharp';
import { InputError, messageOf } from '../core/errors.js';
import { isFrameName, naturally, openFrame, sizeText } from '../culture/pictures/frames.js';
import { EXTENSIONS, timestampOf } from '../culture/pictures/header.js';
import { lockFolder } from '../disk/folder-lock.js';
import { entryAt } from '../disk/replace-rule.js';
import { openWithSharp, pictureFault } from '../node/decode-picture.js';
import { makeFolder } from '../node/files.js';
import { nodeHost } from '../node/host.js';
import { commandOf, type ProgramOptions, runProgram } from './capture-program.js';
import { settle } from './durable.js';

export interface CaptureOptions extends ProgramOptions {
  readonly folder: string;
  /** From the start of one scan to the start of the next. All times are in milliseconds. */
  readonly interval: number;
  readonly duration: number;
  /** Stops after this many good scans. */
  readonly count?: number;
  /** The wait before the first retry; each further one doubles. */
  readonly retryDelay: number;
  /** Default: JPEG from SANE, and whatever another program writes. */
  readonly format?: keyof typeof EXTENSIONS;
  report(message: string): void;
  warn(message: string): void;
}

export interface Captured {
  readonly scans: string[];
  /** Intervals in which no try gave a sound scan. */
  missed: number;
}

const TRIES = 4;
/** With no good scan yet, the fault is more likely in the set-up than in a passing state of the scanner. */
const MOST_MISSED_AT_FIRST = 3;
const PENDING = '.scan-pending';
/** Left to itself, sharp would put JPEG inside a TIFF. */
const ENCODINGS = { jpeg: { quality: 92, optimiseCoding: false }, png: {}, tiff: { compression: 'deflate' } } as const;

async function convert(from: Sharp, to: string, kind: keyof typeof ENCODINGS): Promise<void> {
  const { depth, channels } = await from.metadata();
  if (depth === 'ushort' && kind !== 'jpeg') from.toColourspace(channels < 3 ? 'grey16' : 'rgb16');
  await from.toFormat(kind, ENCODINGS[kind]).toFile(to);
}

/** Checks the scan in `pending` and moves it into the folder. Gives its name and size. */
async function keep(
  pending: string,
  taken: number,
  expected: string | undefined,
  options: CaptureOptions,
): Promise<{ name: string; size: string }> {
  const [written] = await readdir(pending);
  if (!written) throw new Error('it wrote no picture');
  let path = join(pending, written);
  const frame = await openFrame(path, nodeHost());
  const size = sizeText(frame);
  if (expected && size !== expected) throw new Error(`it has ${size} pixels, and the earlier scans ${expected}`);
  const kind = options.format ?? (options.command !== undefined && frame.kind !== 'gif' ? frame.kind : 'jpeg');
  const refuse = (error: unknown): never => {
    throw pictureFault(error);
  };
  const failOn = frame.kind === 'jpeg' ? 'warning' : 'error';
  if (kind !== frame.kind) {
    await convert(openWithSharp(path, failOn), join(pending, 'converted'), kind).catch(refuse);
    path = join(pending, 'converted');
  }
  const levels = await openWithSharp(path, failOn)
    .resize(64, 64, { fit: 'fill' })
    .greyscale()
    .raw()
    .toBuffer()
    .catch(refuse);
  let name = `scan-${timestampOf(taken)}.${EXTENSIONS[kind]}`;
  for (let again = 2; entryAt(join(options.folder, name)); again++)
    name = `scan-${timestampOf(taken)}_${again}.${EXTENSIONS[kind]}`;
  await settle(path, join(options.folder, name));
  if (Math.max(...levels) - Math.min(...levels) < 3)
    options.warn(`${name} is all one shade; is the lamp on, and are the dishes in place?`);
  return { name, size };
}

async function sizeOfEarlier(folder: string): Promise<string | undefined> {
  const last = (await readdir(folder))
    .filter((name) => name.startsWith('scan-') && isFrameName(name))
    .sort(naturally)
    .at(-1);
  return last && openFrame(join(folder, last), nodeHost()).then(sizeText, () => undefined);
}

/** Scans until the time is up or the signal comes. A fault costs that scan at most. */
export async function captureScans(options: CaptureOptions): Promise<Captured> {
  const { folder, interval, count = Infinity, signal, warn } = options;
  const command = commandOf(options);
  await makeFolder(folder);
  const pending = resolve(folder, PENDING);
  const wait = (time: number): Promise<void> => sleep(Math.max(0, time), undefined, { signal }).catch(() => undefined);
  let size = await sizeOfEarlier(folder);
  const result: Captured = { scans: [], missed: 0 };
  let lastFault = '';

  const attempt = async (): Promise<void> => {
    await rm(pending, { recursive: true, force: true });
    await mkdir(pending);
    const taken = Date.now();
    const said = await runProgram(command, join(pending, `scan.${EXTENSIONS[options.format ?? 'jpeg']}`), options);
    const kept = await keep(pending, taken, size, options).catch((error) =>
      Promise.reject(new Error(`${messageOf(error)}${said && ` (${said})`}`)),
    );
    if (said && result.scans.length === 0) warn(said);
    size = kept.size;
    result.scans.push(kept.name);
    options.report(`${kept.name}: ${size} pixels`);
  };
  const tryAndRetry = async (): Promise<boolean> => {
    for (let tries = 1; tries <= TRIES && !signal?.aborted; tries++) {
      try {
        await attempt();
        return true;
      } catch (error) {
        if (error instanceof InputError) throw error;
        if (signal?.aborted) break;
        lastFault = messageOf(error);
        warn(`the scan failed (try ${tries} of ${TRIES}): ${lastFault}`);
        if (tries < TRIES) await wait(options.retryDelay * (1 << (tries - 1)));
      }
    }
    return false;
  };

  const unlock = await lockFolder(folder, 'capture');
  const start = Date.now();
  try {
    for (let due = 0; due <= options.duration && result.scans.length < count && !signal?.aborted; ) {
      await wait(start + due - Date.now());
      if (!(await tryAndRetry()) && !signal?.aborted) result.missed++;
      if (result.scans.length === 0 && result.missed >= MOST_MISSED_AT_FIRST) break;
      // Times that have gone by, in a slow scan or a sleeping computer, are not made up for.
      due = Math.max(due + interval, Math.floor((Date.now() - start) / interval) * interval);
    }
  } finally {
    await rm(pending, { recursive: true, force: true }).finally(unlock);
  }
  if (result.scans.length === 0 && result.missed > 0) throw new Error(`no scan succeeded: ${lastFault}`);
  return result;
}
