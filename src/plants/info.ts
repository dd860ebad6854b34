import { type Keys, refuseUnknown } from '../core/options.js';
import { checkLod, checkNumber, checkSeason, type MeshDetail, type Season } from './options.js';
import { branchingAnatomy } from './organs/branching.js';
import { deadAnatomy } from './organs/deadwood.js';
import { flowerAnatomy } from './organs/flower.js';
import type { Anatomy } from './organs/organ.js';
import { rockAnatomy } from './organs/rock.js';
import type { Seed } from './seed.js';

/** The moment of life that `currentInfo` describes. */
export interface InfoOptions {
  /** From 0, a sprout, to 1, full grown (the default). */
  readonly age?: number;
  readonly season?: Season;
  readonly lod?: MeshDetail;
}

const INFO_KEYS: Keys<InfoOptions> = { age: true, season: true, lod: true };

/** A plant at one moment of its life: every organ's size and pose, with no ranges left. */
export interface PlantInfo {
  /** @internal */
  readonly organs: Anatomy['organs'];
  /** @internal */
  readonly sprays?: Anatomy['sprays'];
  /** @internal */
  readonly rock?: Anatomy['rock'];
  readonly seed: Seed;
  readonly age: number;
  readonly season: Season;
  readonly lod: MeshDetail;
}

/**
 * Stage 3. Only sizes and poses follow age and season, so one mesh serves a plant for life.
 *
 * @example
 * ```ts
 * import { currentInfo, describePlant, makeSeed } from 'verdure/plants';
 *
 * const halfGrown = currentInfo(makeSeed('tulip'), { age: 0.5 });
 * describePlant(halfGrown);
 * ```
 */
export function currentInfo(seed: Seed, options: InfoOptions = {}): PlantInfo {
  refuseUnknown('currentInfo', options, INFO_KEYS);
  const { age = 1, season = 'summer', lod = 0 } = options;
  const moment = [seed.number, checkNumber('age', age, 0, 1), checkSeason(season), checkLod(lod, 2)] as const;
  const { body } = seed;
  const { organs, sprays, rock } =
    body.genome === 'flower'
      ? flowerAnatomy(body.parts, ...moment)
      : body.genome === 'branching'
        ? body.dead
          ? deadAnatomy(body.parts, seed.number, body.dead, moment[3])
          : branchingAnatomy(body.parts, ...moment, body.shaded)
        : rockAnatomy(body.parts, ...moment);
  return { organs, sprays, rock, seed, age, season, lod };
}
