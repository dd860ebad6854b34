import * as z from 'zod';
import { InputError, refuseNewer } from '../core/errors.js';
import { quantity, share, wholeNumber } from '../core/parameter.js';
import { parseJson } from '../core/text.js';
import { parseDna, writeDnaJson } from './dna.js';
import type { Dna } from './dna-schema.js';
import { LivingPlant, type PlantingOptions } from './living-plant.js';
import { checkNumber, SEASONS } from './options.js';
import { CALM, type Wind } from './state.js';

const GARDEN_VERSION = 1;
const MOST_PLANTS = 1000;
const FURTHEST = 1e6;
const LATEST = 1e15;

const gardenSchema = z.strictObject({
  version: z.literal(GARDEN_VERSION),
  savedAt: quantity('ms', 0, LATEST, 'When it was saved, counted from 1970'),
  plants: z
    .array(
      z.strictObject({
        x: quantity('m', -FURTHEST, FURTHEST, 'Place along X'),
        z: quantity('m', -FURTHEST, FURTHEST, 'Place along Z'),
        seed: wholeNumber(0, 0xffffffff, 'Which individual'),
        season: z.enum(SEASONS),
        lod: z.literal([0, 1, 2]),
        grown: quantity('s', 0, 1e15, 'Watered life since planting'),
        water: share('Water left'),
        wilt: share('How far it has wilted'),
        dna: z.unknown(),
      }),
    )
    .max(MOST_PLANTS),
});

/** A plant in a garden. */
export interface Planting {
  readonly plant: LivingPlant;
  /** Its place on the ground, in metres. */
  readonly x: number;
  readonly z: number;
}

/**
 * Living plants that are saved together, and that live on while the garden is closed.
 *
 * @example
 * ```ts
 * import { Garden } from 'verdure/plants';
 *
 * const garden = new Garden();
 * garden.plant('tulip', 0, 0, { seed: 2 });
 * garden.update(1 / 60, { x: 3, z: 0 });
 * console.log(Garden.load(garden.save()).plantings.length);
 * ```
 */
export class Garden {
  private readonly beds: Planting[] = [];

  /** Opens a saved garden, and lets it catch up with `now`: plants grow while their water lasts, then wilt. */
  static load(text: string, now: number = Date.now()): Garden {
    checkNumber('now', now, 0, LATEST);
    const data = parseJson(text, 'garden');
    refuseNewer((data as { version?: unknown } | null)?.version, GARDEN_VERSION, 'garden');
    const saved = gardenSchema.safeParse(data);
    if (!saved.success) {
      const [{ path, message }] = saved.error.issues;
      throw new InputError(`garden: ${path.length > 0 ? `${path.join('.')}: ` : ''}${message}`);
    }
    const garden = new Garden();
    for (const [index, { x, z, dna, grown, water, wilt, ...options }] of saved.data.plants.entries()) {
      const { state } = garden.plant(parseDna(dna, `garden: plant ${index}`), x, z, options).plant;
      Object.assign(state, { grown, water, wilt });
    }
    // A clock that was put back must not undo growth.
    garden.update(Math.max(0, now - saved.data.savedAt) / 1000);
    return garden;
  }

  get plantings(): readonly Planting[] {
    return this.beds;
  }

  /** Sows a species or DNA at a place in metres. A garden holds at most 1,000 plants. */
  plant(plant: string | Dna, x: number, z: number, options: PlantingOptions = {}): Planting {
    if (this.beds.length >= MOST_PLANTS) throw new InputError(`A garden holds at most ${MOST_PLANTS} plants.`);
    const place = { x: checkNumber('x', x, -FURTHEST, FURTHEST), z: checkNumber('z', z, -FURTHEST, FURTHEST) };
    const planting = { plant: new LivingPlant(plant, options), ...place };
    this.beds.push(planting);
    return planting;
  }

  remove(planting: Planting): void {
    const index = this.beds.indexOf(planting);
    if (index >= 0) this.beds.splice(index, 1);
  }

  water(): void {
    for (const { plant } of this.beds) plant.water();
  }

  update(seconds: number, wind: Wind = CALM): void {
    for (let index = 0; index < this.beds.length; index++) this.beds[index].plant.update(seconds, wind);
  }

  /** The garden as JSON text. `now` is in milliseconds, as `Date.now()` gives it. */
  save(now: number = Date.now()): string {
    const plants = this.beds.map(({ plant, x, z }) => {
      const { seed, season, lod, state } = plant;
      const { grown, water, wilt } = state;
      return { x, z, seed: seed.number, season, lod, grown, water, wilt, dna: JSON.parse(writeDnaJson(seed.dna)) };
    });
    return JSON.stringify({ version: GARDEN_VERSION, savedAt: checkNumber('now', now, 0, LATEST), plants });
  }
}
