import { Vector3 } from 'three';
import type { Material } from '../materials/material.js';
import type { Dna } from '../plants/dna-schema.js';
import type { GrowOptions, PlantModel } from '../plants/model.js';
import type { Season } from '../plants/options.js';
import type { Variant } from '../scatter/variants.js';
import type { Area } from '../world/area.js';
import type { HeightWindow, WorldWindow } from '../world/world.js';

/** Only the heights are needed. Ground without `layers` is painted by its slope. */
export type ProvidedWindow = HeightWindow & Partial<WorldWindow>;

/** One with neither `variants` nor a `model` is drawn as a stand-in of its class. */
export interface ProvidedAsset {
  readonly name: string;
  readonly class: string;
  readonly groundCover?: boolean;
  /** Radii in metres: of its base, and of its shade. */
  readonly footprint?: number;
  readonly crown?: number;
  /** A GLB file. */
  readonly model?: Uint8Array;
  /** What `growPlant` takes. */
  readonly variants: readonly Variant[];
}

/** The view seats each instance on the ground that it draws, so it needs no heights. */
export interface ProvidedInstances {
  readonly count: number;
  readonly asset: ArrayLike<number>;
  readonly variant: ArrayLike<number>;
  readonly x: ArrayLike<number>;
  readonly y: ArrayLike<number>;
  readonly yaw: ArrayLike<number>;
  readonly scale: ArrayLike<number>;
}

/** What the view draws. A `World` is one; so is a stand-in for a world that lives in a worker. */
export interface WorldProvider {
  /** Left out for endless ground. */
  readonly size?: readonly [number, number];
  readonly seaLevel?: number;
  /** The plants take it on when the world is shown. */
  readonly season?: Season;
  readonly heightRange: readonly [number, number];
  window(area: Area & { readonly spacing: number }): ProvidedWindow | Promise<ProvidedWindow>;
  /** What the windows' `layers` look like. Default: the eight usual ones. */
  readonly materials?: readonly Material[];
  readonly assets?: readonly ProvidedAsset[];
  instances?(area: Area, options: { classes: string[]; full: boolean }): ProvidedInstances | Promise<ProvidedInstances>;
  /** `growPlant` on another thread. Without it, plants are grown on this one, one at a time. */
  grow?(plant: string | Dna, options: GrowOptions): Promise<PlantModel>;
}

/** Metres east, north and up. */
export interface Place {
  readonly x: number;
  readonly y: number;
  readonly z: number;
}

export type Rectangle = Pick<Area, 'x' | 'y' | 'width' | 'height'>;

/**
 * A place in three.js's frame, where Y is up and north is -Z.
 *
 * @example
 * ```ts
 * import { PerspectiveCamera } from 'three';
 * import { toScene } from 'verdure/three';
 *
 * toScene(1000, 2000, 150, new PerspectiveCamera().position); // east, north and up
 * ```
 */
export function toScene(x: number, y: number, z: number, into: Vector3 = new Vector3()): Vector3 {
  return into.set(x, z, -y);
}

/**
 * The place of a point in three.js's frame.
 *
 * @example
 * ```ts
 * import { Vector3 } from 'three';
 * import { fromScene } from 'verdure/three';
 *
 * console.log(fromScene(new Vector3(1000, 150, -2000))); // { x: 1000, y: 2000, z: 150 }
 * ```
 */
export function fromScene({ x, y, z }: Vector3): Place {
  return { x, y: -z, z: y };
}

export function rectanglesOverlap(a: Rectangle, b: Rectangle, margin: number = 0): boolean {
  return (
    a.x - margin <= b.x + b.width &&
    b.x - margin <= a.x + a.width &&
    a.y - margin <= b.y + b.height &&
    b.y - margin <= a.y + a.height
  );
}
