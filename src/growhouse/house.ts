// The grow house's frames. Each accepted picture becomes a pack with all of its plots, from which requests are served.

import { randomUUID } from 'node:crypto';
import { mkdir, readdir } from 'node:fs/promises';
import { join } from 'node:path';
import sharp from 'sharp';
import { InputError } from '../core/errors.js';
import { fingerprintOf } from '../core/fingerprint.js';
import type { RgbImage } from '../core/host.js';
import { openPayload, wrapPayload } from '../core/payload.js';
import { keepRecent } from '../core/recent.js';
import type { Polarity } from '../culture/contrast.js';
import type { Dish } from '../culture/dishes.js';
import { type CultureSettings, cultureSchema } from '../culture/options.js';
import { type PictureFrame, sizeText } from '../culture/pictures/frames.js';
import { type Plot, plotsOf } from '../culture/plots.js';
import type { DishPose } from '../culture/sampling.js';
import { likelyPolarity, liveScale, polarityShown } from '../culture/scale.js';
import { type Scan, scanOf } from '../culture/scan.js';
import { type DishReference, readFrame, referenceOf, type TrackingState, tracesOf } from '../culture/tracking.js';
import { nodeCodecs } from '../node/codecs.js';
import { plotPool } from '../tasks/culture/plot-pool.js';
import { type Pack, readPack, readSpan, writePack } from './packs.js';
import type { FrameFacts } from './protocol.js';

/** What tells a file from another of its name. */
export interface FileMark {
  readonly bytes: number;
  readonly modified: number;
  readonly digest: string;
}

export interface StoredFrame extends FrameFacts, FileMark {
  /** How many files had been taken or passed over before it. */
  readonly place: number;
}

/** What the first frame settles. */
interface Founding {
  readonly id: string;
  readonly size: string;
  readonly simulated: boolean;
  readonly references: DishReference[];
  readonly plots: Plot[];
}

/** What each frame passes on. A polarity is kept from when it first shows. */
interface Carry {
  readonly traces: TrackingState[];
  readonly polarities: (Polarity | null)[];
}

export type PlotPart = 'height.png' | 'raw.jpg';

export const HOUSE_FOLDER: string = '.growhouse';
const HEADERS_HELD = 16;
/** A dish's polarity is settled once this share of it has grown; dust and drops stay well below. */
const SURE_EVIDENCE = 0.004;
const RAW_QUALITY = 92;

/** Made of the settings that are not at their defaults, so that a new option leaves every history its name. */
function historyName(settings: CultureSettings): string {
  const usual: Record<string, unknown> = cultureSchema.parse({});
  const chosen = Object.entries(settings).filter(([key, value]) => value !== usual[key]);
  return fingerprintOf(chosen.sort(([a], [b]) => (a < b ? -1 : 1))).slice(0, 12);
}

async function bytesOf(state: Founding | Carry): Promise<Uint8Array> {
  return new Uint8Array(await wrapPayload(state).arrayBuffer());
}

async function partsOf(scan: Scan, plots: readonly Plot[]): Promise<Map<string, Uint8Array>> {
  const parts = new Map<string, Uint8Array>();
  const pool = plotPool(plots.length);
  const keep = async (plot: Plot, png: Uint8Array): Promise<void> => {
    const raw = sharp(scan.colours(plot), { raw: { width: plot.view.columns, height: plot.view.rows, channels: 3 } });
    parts.set(`${plot.id}/height.png`, png);
    parts.set(`${plot.id}/raw.jpg`, await raw.jpeg({ quality: RAW_QUALITY, optimiseCoding: false }).toBuffer());
  };
  await scan.eachPng(plots, pool, nodeCodecs, keep).finally(() => pool.close());
  return parts;
}

export class House {
  readonly frames: StoredFrame[] = [];
  private founding?: Founding;
  private carry?: Carry;
  private readonly headers: Map<number, Promise<Pack<StoredFrame>>> = new Map();

  private constructor(
    private readonly store: string,
    private readonly settings: CultureSettings,
  ) {}

  /** Other settings give other heights, so each set of them has a history of its own. */
  static async open(folder: string, settings: CultureSettings): Promise<House> {
    const house = new House(join(folder, HOUSE_FOLDER, historyName(settings)), settings);
    await mkdir(house.store, { recursive: true });
    const names = new Set(await readdir(house.store));
    while (names.has(`${house.frames.length}.pack`))
      house.frames.push((await house.headerOf(house.frames.length)).facts);
    if (house.frames.length > 0) {
      house.founding = openPayload((await house.part(0, 'founding')).buffer);
      house.carry = openPayload((await house.part(house.frames.length - 1, 'carry')).buffer);
    }
    return house;
  }

  get id(): string {
    return this.founding?.id ?? '';
  }

  /** Of its frames, once it has one. */
  get size(): string | undefined {
    return this.founding?.size;
  }

  get simulated(): boolean {
    return this.founding?.simulated ?? false;
  }

  get dishes(): Dish[] {
    return this.founding?.references.map(({ dish }) => dish) ?? [];
  }

  get plots(): readonly Plot[] {
    return this.founding?.plots ?? [];
  }

  poseOf(dish: number): DishPose | undefined {
    return this.carry?.traces[dish].pose;
  }

  /** Throws an InputError for a frame that does not belong with the others. */
  checkFit(frame: PictureFrame): void {
    if (this.size && sizeText(frame) !== this.size)
      throw new InputError(`it has ${sizeText(frame)} pixels, and the others ${this.size}`);
    if (this.founding && frame.simulated !== this.simulated)
      throw new InputError(
        frame.simulated ? 'it is simulated, and the others are not' : 'the others are simulated, and it is not',
      );
  }

  /** Once this returns, the frame is on disk. It uses no frame but this one and those before it. One call at a time. */
  async add(frame: PictureFrame, picture: RgbImage, mark: FileMark, place: number): Promise<StoredFrame> {
    const { settings } = this;
    const founding = this.founding ?? this.found(frame, picture);
    const { references, plots } = founding;
    const readings = readFrame(picture, references, this.carry?.traces);
    const given = settings.colonies === 'auto' ? undefined : settings.colonies;
    const polarities = references.map(
      (reference, dish) =>
        given ?? this.carry?.polarities[dish] ?? polarityShown(reference, [readings[dish]], SURE_EVIDENCE) ?? null,
    );
    const scales = references.map((reference, dish) =>
      liveScale(reference, polarities[dish] ?? likelyPolarity(reference)),
    );
    const parts = await partsOf(scanOf(picture, readings, { references, scales, settings, seed: 1 }), plots);
    const carry = { traces: tracesOf(readings), polarities };
    parts.set('carry', await bytesOf(carry));
    if (!this.founding) parts.set('founding', await bytesOf(founding));
    const index = this.frames.length;
    const stored = {
      index,
      name: frame.name,
      time: new Date(frame.taken ?? mark.modified).toISOString(),
      ...mark,
      place,
    };
    await writePack(join(this.store, `${index}.pack`), stored, parts);
    [this.founding, this.carry] = [founding, carry];
    this.frames.push(stored);
    return stored;
  }

  async part(index: number, name: `${string}/${PlotPart}` | 'founding' | 'carry'): Promise<Buffer<ArrayBuffer>> {
    const span = (await this.headerOf(index)).parts.get(name);
    if (!span) throw new Error(`frame ${index} has no ${name}`);
    return readSpan(join(this.store, `${index}.pack`), span);
  }

  private found(frame: PictureFrame, picture: RgbImage): Founding {
    const references = referenceOf(picture, { asOne: this.settings.dishes === 'none', lone: false });
    const plots = plotsOf(
      references.map(({ dish }) => dish),
      picture,
      this.settings,
    );
    return { id: randomUUID().slice(0, 13), size: sizeText(frame), simulated: frame.simulated, references, plots };
  }

  private headerOf(index: number): Promise<Pack<StoredFrame>> {
    const header = this.headers.get(index) ?? readPack<StoredFrame>(join(this.store, `${index}.pack`));
    header.catch(() => this.headers.delete(index));
    return keepRecent(this.headers, index, header, HEADERS_HELD);
  }
}
