import { smoothstep } from '../core/maths.js';
import { refuseUnknown } from '../core/options.js';
import { describePlant, type PlantDescription } from './description.js';
import type { Dna } from './dna-schema.js';
import { buildGeometry } from './geometry.js';
import { currentInfo, type PlantInfo } from './info.js';
import type { PlantGeometry } from './mesh/buffers.js';
import { GROW_KEYS, type GrowOptions } from './model.js';
import { checkNumber, checkSeason, type MeshDetail, type Season } from './options.js';
import { makeSeed, type Seed } from './seed.js';
import { advanceState, CALM, PlantState, type Wind } from './state.js';
import { materialOf, type PlantMaterial, paintingOf, type TexturePainter } from './textures.js';

/** How a living plant starts. */
export interface PlantingOptions extends Omit<GrowOptions, 'lod' | 'age'> {
  /** Left out, the plant starts as a seed under the ground. */
  readonly age?: number;
  readonly lod?: MeshDetail;
}

/** The growth, as a share of the whole, after which organs are sized anew: too little to see as a step. */
const AGE_STEP = 1 / 1000;
/** Colouring a texture costs more, and shows less. */
const COLOUR_STEP = 1 / 100;
/** The share of germination that the sprout takes to come out of the ground. */
const SPROUTING = 0.6;

interface Painted {
  readonly paintings: readonly TexturePainter[];
  readonly materials: readonly PlantMaterial[];
  readonly inks: string[];
  age: number;
}

/**
 * A plant that grows, sways, thirsts and wilts. Call `update` each frame, then draw `geometry` and `materials`.
 *
 * @example
 * ```ts
 * import { LivingPlant } from 'verdure/plants';
 *
 * const plant = new LivingPlant('tulip', { seed: 2 });
 * plant.water();
 * plant.update(1 / 60);
 * ```
 */
export class LivingPlant {
  readonly seed: Seed;
  readonly state: PlantState;
  /** Its arrays are rewritten in place, and keep their lengths for life. */
  readonly geometry: PlantGeometry;
  /** Rises whenever the pixels of `materials` change. */
  textureVersion = 0;
  private info: PlantInfo;
  private painted: Painted | undefined;
  private readonly description: PlantDescription;
  private readonly life: { readonly germination: number; readonly duration: number };

  constructor(plant: string | Dna, options: PlantingOptions = {}) {
    refuseUnknown('a living plant', options, GROW_KEYS);
    const { seed = 1, age, season = 'summer', lod = 0 } = options;
    // A copy, so that later edits to the caller's DNA do not reach a plant that is already growing.
    this.seed = makeSeed(structuredClone(plant), seed);
    const { body } = this.seed;
    const life = body.genome === 'rock' ? { germination: 1, duration: 1 } : body.parts.life.end;
    this.life = { germination: life.germination, duration: life.duration };
    this.state = new PlantState(seed);
    // Wind weights are written once, and are meant for the full-grown plant.
    this.info = currentInfo(this.seed, { season, lod });
    this.description = describePlant(this.info, this.state);
    this.geometry = buildGeometry(this.description);
    if (age !== undefined || body.genome === 'rock') this.age = age ?? 1;
    else this.rebuild();
  }

  /** From 0 to 1. Setting it scrubs growth to that moment. */
  get age(): number {
    const { germination, duration } = this.life;
    return this.state.grown >= germination + duration ? 1 : Math.max(0, (this.state.grown - germination) / duration);
  }

  set age(age: number) {
    this.state.grown = this.life.germination + checkNumber('age', age, 0, 1) * this.life.duration;
    this.regrow(this.season);
    this.rebuild();
  }

  get season(): Season {
    return this.info.season;
  }

  set season(season: Season) {
    if (checkSeason(season) === this.season) return;
    this.regrow(season);
    this.rebuild();
    this.painted = undefined;
    this.textureVersion++;
  }

  get lod(): MeshDetail {
    return this.info.lod;
  }

  /** One for each of the geometry's groups. They are painted on first use, and coloured again as colours grow. */
  get materials(): readonly PlantMaterial[] {
    const { age, season, lod } = this.info;
    if (!this.painted) {
      const paintings = this.geometry.groups.map(({ material }) => paintingOf(this.seed.dna, material, season, lod));
      const materials = paintings.map((painting) => materialOf(painting, age));
      this.painted = { paintings, materials, inks: paintings.map((painting) => painting.inks(age).join()), age };
    }
    if (Math.abs(this.painted.age - age) >= COLOUR_STEP || (age === 1 && this.painted.age < 1))
      this.recolour(this.painted);
    return this.painted.materials;
  }

  /** Fills it with water, so that it grows on and stands up again. */
  water(): void {
    this.state.water = 1;
  }

  /** Moves life on by any number of seconds and rebuilds the mesh. A plant that has stopped growing allocates nothing. */
  update(seconds: number, wind: Wind = CALM): void {
    if (this.info.rock) return;
    advanceState(this.state, this.info, seconds, wind);
    this.rebuild();
  }

  private rebuild(): void {
    const { state, life } = this;
    if (this.info.age < 1 || state.grown < life.germination + life.duration) {
      if (this.age === 1 || Math.abs(this.age - this.info.age) >= AGE_STEP) this.regrow(this.season);
      state.emerged = smoothstep(1 - SPROUTING, 1, state.grown / life.germination);
    } else {
      state.emerged = 1;
    }
    buildGeometry(describePlant(this.info, state, this.description), this.geometry);
  }

  private regrow(season: Season): void {
    this.info = currentInfo(this.seed, { age: this.age, season, lod: this.info.lod });
  }

  private recolour(painted: Painted): void {
    painted.age = this.info.age;
    for (const [group, painting] of painted.paintings.entries()) {
      const inks = painting.inks(painted.age);
      if (inks.join() === painted.inks[group]) continue;
      painted.inks[group] = inks.join();
      painting.canvas.colour(inks, painted.materials[group].texture.pixels);
      this.textureVersion++;
    }
  }
}
