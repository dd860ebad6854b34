// Brings the folder's pictures into the house, one at a time. The folder is the queue: a file that has no pack yet is
// found again after any crash. It is polled, as shared and synced folders send no events.
import { randomUUID } from 'node:crypto';
import { createWriteStream } from 'node:fs';
import { lstat, readdir, rm } from 'node:fs/promises';
import { join } from 'node:path';
import { pipeline } from 'node:stream/promises';
import pLimit, { type LimitFunction } from 'p-limit';
import { InputError, messageOf } from '../core/errors.js';
import type { Host } from '../core/host.js';
import {
  type FrameChoice,
  isFrameName,
  openFrame,
  type PictureFrame,
  sizeText,
  sortFrames,
  unlessFaulty,
  usualSize,
} from '../culture/pictures/frames.js';
import { EXTENSIONS, timestampOf } from '../culture/pictures/header.js';
import { digestOfFile } from '../disk/file-digest.js';
import { nodeHost } from '../node/host.js';
import { settle, UNFINISHED } from './durable.js';
import { type FileMark, HOUSE_FOLDER, type House, type StoredFrame } from './house.js';

export interface IntakeEvents {
  onFrame(frame: StoredFrame): void;
  warn(message: string): void;
}

type Status = Omit<FileMark, 'digest'>;

/** An upload whose name is taken by another picture. */
export class NameTaken extends InputError {}

/** A file younger than this may still be growing, and waits for a second look. */
const SETTLING = 2000;

async function digestOf(path: string): Promise<string> {
  return (await digestOfFile(path)).slice(0, 32);
}

/** Links are not followed, so nothing outside the folder is ever read. */
export async function statusOf(path: string): Promise<Status | undefined> {
  const status = await lstat(path).catch(() => undefined);
  return status?.isFile() ? { bytes: status.size, modified: status.mtimeMs } : undefined;
}

function isSame(a: Status | undefined, b: Status | undefined): boolean {
  return a !== undefined && a.bytes === b?.bytes && a.modified === b.modified;
}

export class Intake {
  /** Why each file that is no sound frame was left out. */
  readonly skipped: Map<string, string> = new Map();
  /** Files that need no further look while they stay as they are. */
  private readonly done: Map<string, Status> = new Map();
  private seen: Map<string, Status> = new Map();
  private readonly host: Host;
  private readonly turns: LimitFunction = pLimit(1);
  private place: number;
  private stopped: boolean = false;

  constructor(
    private readonly folder: string,
    private readonly house: House,
    private readonly choice: FrameChoice,
    private readonly events: IntakeEvents,
  ) {
    this.host = nodeHost(folder);
    for (const frame of house.frames) this.done.set(frame.name, frame);
    this.place = (house.frames.at(-1)?.place ?? -1) + 1;
  }

  /** Takes in what has arrived. `ready` names a file that is known to be whole. */
  sweep(ready?: string): Promise<void> {
    return this.turns(() => this.takeNew(ready));
  }

  /** Stores an upload in the folder and takes it in. Sent again under the same name, it gives the same frame. */
  async upload(body: AsyncIterable<Uint8Array>, given?: string): Promise<{ frame: StoredFrame; isNew: boolean }> {
    const part = join(HOUSE_FOLDER, randomUUID() + UNFINISHED);
    const path = join(this.folder, part);
    try {
      await pipeline(body, createWriteStream(path));
      const frame = await openFrame(part, this.host);
      if (frame.kind === 'gif') throw new InputError('a frame is a JPEG, PNG or TIFF picture');
      const [extension, digest] = [EXTENSIONS[frame.kind], await digestOf(path)];
      return await this.turns(async () => {
        await this.takeNew();
        const name = given ?? `upload-${timestampOf(Date.now())}_${this.house.frames.length}.${extension}`;
        const earlier = this.house.frames.findLast((known) => known.name === name);
        if (earlier?.digest === digest) return { frame: earlier, isNew: false };
        const target = join(this.folder, name);
        const there = await lstat(target).catch(() => undefined);
        if (earlier || (there && !(there.isFile() && (await digestOf(target)) === digest)))
          throw new NameTaken(`another picture is called ${name}`);
        this.house.checkFit(frame);
        const picture = await frame.load();
        await settle(path, target);
        const status = (await statusOf(target)) as Status;
        const stored = await this.house.add(
          await openFrame(name, this.host),
          picture,
          { ...status, digest },
          this.place++,
        );
        this.accepted(stored);
        return { frame: stored, isNew: true };
      });
    } finally {
      await rm(path, { force: true });
    }
  }

  /** Ends after the frame in hand. */
  async stop(): Promise<void> {
    this.stopped = true;
    await this.turns(() => undefined);
  }

  private accepted(frame: StoredFrame): void {
    this.done.set(frame.name, frame);
    this.skipped.delete(frame.name);
    this.events.onFrame(frame);
  }

  private skip(name: string, cause: string): void {
    this.done.set(name, this.seen.get(name) as Status);
    if (this.skipped.get(name) !== cause) this.events.warn(`skipped ${name}: ${cause}`);
    this.skipped.set(name, cause);
  }

  /** The files that are new or changed, and at rest. */
  private async arrivals(ready?: string): Promise<PictureFrame[]> {
    const before = this.seen;
    this.seen = new Map();
    const frames: PictureFrame[] = [];
    let waiting = false;
    for (const name of (await readdir(this.folder)).filter(isFrameName)) {
      const status = await statusOf(join(this.folder, name));
      if (status) this.seen.set(name, status);
      if (!status || isSame(this.done.get(name), status)) continue;
      if (name !== ready && !isSame(before.get(name), status) && Date.now() - status.modified < SETTLING) {
        waiting ||= !before.has(name);
        continue;
      }
      const frame = await unlessFaulty(name, openFrame(name, this.host), (_, cause) => this.skip(name, cause));
      if (frame) frames.push(frame);
    }
    for (const name of this.skipped.keys()) if (!this.seen.has(name)) this.skipped.delete(name);
    // Files that are copied in together come in any order, so the rest wait one look for a newcomer.
    return waiting && ready === undefined && frames.some(({ name }) => !before.has(name))
      ? []
      : sortFrames(frames, this.choice.order);
  }

  /** A copied folder has new dates, and the same frames. */
  private async heldAmong(frames: readonly PictureFrame[]): Promise<Set<PictureFrame>> {
    const held = new Set<PictureFrame>();
    for (const frame of frames) {
      const namesakes = this.house.frames.filter(({ name }) => name === frame.name);
      if (namesakes.length === 0 || this.stopped) continue;
      const digest = await digestOf(join(this.folder, frame.name)).catch(() => undefined);
      if (namesakes.some((known) => known.digest === digest)) held.add(frame);
    }
    return held;
  }

  private async takeNew(ready?: string): Promise<void> {
    const frames = await this.arrivals(ready);
    const size = this.house.size ?? usualSize(frames);
    const last = this.house.frames.at(-1);
    const held = await this.heldAmong(frames);
    const lastHeld = frames.findLastIndex((frame) => held.has(frame));
    for (const [index, frame] of frames.entries()) {
      if (this.stopped) return;
      const status = this.seen.get(frame.name) as Status;
      // Files that `every` passed over before a restart have no pack, and are known by their place or their age.
      const passedOver =
        this.choice.every > 1 && (index < lastHeld || status.modified <= (last?.modified ?? -Infinity));
      if (sizeText(frame) !== size) this.skip(frame.name, `it has ${sizeText(frame)} pixels, and the others ${size}`);
      else if (held.has(frame) || passedOver) this.done.set(frame.name, status);
      else await this.take(frame, status).catch((error) => this.failed(frame.name, error));
    }
  }

  private async take(frame: PictureFrame, status: Status): Promise<void> {
    if (this.place % this.choice.every !== 0) {
      this.place++;
      this.done.set(frame.name, status);
      return;
    }
    const digest = await digestOf(join(this.folder, frame.name));
    this.house.checkFit(frame);
    const picture = await frame.load();
    if (!isSame(status, await statusOf(join(this.folder, frame.name)))) return;
    this.accepted(await this.house.add(frame, picture, { ...status, digest }, this.place));
    this.place++;
  }

  /** A fault that is not the picture's, such as a full disk, ends the sweep, so that the order is kept for the next. */
  private async failed(name: string, error: unknown): Promise<void> {
    if (error instanceof InputError) this.skip(name, messageOf(error));
    else if (await statusOf(join(this.folder, name))) throw error;
  }
}
