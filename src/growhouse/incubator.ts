// The simulator as the server's scanner. Its seed and the log of actions are all its state, so a restart replays them.
import { existsSync } from 'node:fs';
import { readdir, rm } from 'node:fs/promises';
import { join } from 'node:path';
import { setImmediate as nextTurn } from 'node:timers/promises';
import type * as z from 'zod';
import { InputError, refuseNewer } from '../core/errors.js';
import { decodeText, jsonFields } from '../core/text.js';
import { isFrameName } from '../culture/pictures/frames.js';
import { SimulatedDish, type simulationSchema } from '../culture/simulation/dish.js';
import { frameFileOf, simulatedName } from '../culture/simulation/frame-file.js';
import { digestOfParts, ReplaceRule } from '../disk/replace-rule.js';
import { nodeCodecs } from '../node/codecs.js';
import type { ActionLog } from './action-log.js';
import { readIfThere, writeDurably } from './durable.js';
import { HOUSE_FOLDER } from './house.js';

export interface IncubatorSettings extends z.output<typeof simulationSchema> {
  /** Simulated hours from one frame to the next. */
  readonly step: number;
  /** The hour that it does not grow past. Default: none. */
  readonly lastHour?: number;
}

const [RECORD, VERSION] = ['simulation.json', 1];

const PICTURE_NAME = /^simulated-\d{4}-\d\d-\d\dT\d\d-\d\d-\d\d\.png$/;

function isRecordOf(stored: Record<string, unknown>, { seed, size, spores, step }: IncubatorSettings): boolean {
  return Object.entries({ seed, size, spores, step }).every(([key, own]) => stored[key] === own);
}

export class Incubator {
  private readonly dish: SimulatedDish;
  private started: boolean = false;

  private constructor(
    private readonly folder: string,
    private readonly settings: IncubatorSettings,
    private readonly log?: ActionLog,
  ) {
    this.dish = new SimulatedDish(settings);
  }

  /**
   * Carries on where the folder's frames end, or those that a server has `taken`, whose pictures may be gone. It refuses a
   * folder with real frames, or another simulation's.
   */
  static async open(
    folder: string,
    settings: IncubatorSettings,
    log?: ActionLog,
    taken: readonly string[] = [],
  ): Promise<Incubator> {
    const names = [...(await readdir(folder)).filter(isFrameName), ...taken];
    const { seed, size, spores, step } = settings;
    const record = `${JSON.stringify({ version: VERSION, simulated: true, seed, size, spores, step })}\n`;
    const earlier = await readIfThere(join(folder, RECORD)).then((bytes) => bytes && decodeText(bytes));
    if (earlier === undefined && names.length > 0)
      throw new InputError(`${folder} holds pictures that are not this simulation's; give it a folder of its own`);
    const stored = jsonFields(earlier ?? record);
    refuseNewer(stored.version, VERSION, join(folder, RECORD));
    if (earlier !== undefined && !isRecordOf(stored, settings))
      throw new InputError(
        `${folder} holds another simulation (${earlier.trim().slice(0, 120)}); give the same settings or another folder, or start again with "culture simulate --force"`,
      );
    if (earlier === undefined) await writeDurably(join(folder, RECORD), [Buffer.from(record)]);
    const incubator = new Incubator(folder, settings, log);
    const last = names
      .filter((name) => name.startsWith('simulated-'))
      .sort()
      .at(-1);
    incubator.started = last !== undefined;
    while (last !== undefined && simulatedName(incubator.hours + step) <= last) await incubator.grow();
    return incubator;
  }

  /** Removes a simulation with other settings. Real pictures and a server's history are never removed. */
  static async clearAnother(folder: string, settings: IncubatorSettings): Promise<void> {
    const stored = jsonFields(decodeText((await readIfThere(join(folder, RECORD))) ?? new Uint8Array()));
    refuseNewer(stored.version, VERSION, join(folder, RECORD));
    if (isRecordOf(stored, settings)) return;
    const names = (await readdir(folder)).filter(isFrameName);
    const kept = existsSync(join(folder, HOUSE_FOLDER)) ? HOUSE_FOLDER : names.find((name) => !PICTURE_NAME.test(name));
    if (kept) throw new InputError(`${folder} holds ${kept}, which is not a simulation's; give it a folder of its own`);
    // The record goes last, so that pictures which are left are never taken for the new simulation's.
    const paths = [...names, RECORD].map((name) => join(folder, name));
    await new ReplaceRule(true).check(paths.map((path) => ({ path })));
    for (const path of paths) await rm(path, { force: true });
  }

  get frames(): number {
    return this.started ? this.hours / this.settings.step + 1 : 0;
  }

  get hours(): number {
    return this.dish.hours;
  }

  get isFinished(): boolean {
    return this.hours + this.settings.step > (this.settings.lastHour ?? Infinity);
  }

  /** Grows the dish and writes its picture. Gives the file's name. */
  next(): Promise<string> {
    const work = async (): Promise<string> => {
      if (this.started) await this.grow();
      this.started = true;
      const { name, bytes } = frameFileOf(this.dish, nodeCodecs);
      const path = join(this.folder, name);
      await new ReplaceRule().check([{ path, digests: [digestOfParts([bytes])] }]);
      await writeDurably(path, [bytes]);
      return name;
    };
    // An action gets its hour between two frames, never during one, so that a replay meets it at the same point.
    return this.log ? this.log.turns(work) : work();
  }

  private async grow(): Promise<void> {
    const { size, step } = this.settings;
    for (const { action, pixel, strain, hour } of this.log?.actions ?? []) {
      const [x, y, radius] = pixel.map((value) => value / size);
      if (hour === this.hours) this.dish.act(action, { x, y, radius }, strain);
    }
    for (let hour = 0; hour < step; hour++) {
      this.dish.grow(1);
      await nextTurn();
    }
  }
}
