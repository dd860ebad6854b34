import type { Area } from 'verdure';
import type { Window } from 'verdure/internal';
import type { ViewStats } from 'verdure/three';
import type { Subject } from '../../engine/generated.js';
import type { Shown } from '../../state/generation.js';

export interface MapPoint {
  readonly x: number;
  readonly y: number;
}

export type Pointer = Pick<PointerEvent, 'clientX' | 'clientY'>;

export interface Tint {
  readonly window: Window;
  /** RGBA, north first. */
  readonly pixels: Uint8Array;
}

export interface Ring extends MapPoint {
  readonly radius: number;
  readonly colour: string;
}

/** A way to look at the world: the map, or the 3D view. Places are in the world's metres. */
export interface Viewport {
  /** Resolves when the world is on the screen. The one before stays until then. */
  show(world: Shown, stage: Subject): Promise<void>;
  /** Draws again where a brush has changed the ground. */
  refresh(area: Area): void;
  pick(clientX: number, clientY: number): MapPoint | null;
  /** Takes a place with the pointer, and gives where the pointer then carries it, even beyond the map's edge. */
  grip(place: MapPoint, down: Pointer): (now: Pointer) => MapPoint | null;
  /** Where a place is on the canvas, in CSS pixels; null if it lies behind the eye. */
  project(place: MapPoint): MapPoint | null;
  /** The ground in the middle of the view, and about how many metres of it are in sight. */
  focus(): MapPoint & { readonly span: number };
  /** Lays colour over the ground: pictures of `tintWindows`, whose alpha is their strength. */
  setTints(pictures: readonly Tint[]): void;
  setRing(ring: Ring | null): void;
  setMarkers(xy: Float32Array | null): void;
  /** Leaves the left button and one finger to a tool. */
  setToolInHand(isInHand: boolean): void;
  overview(): void;
  /** A PNG of the view. */
  snapshot(): Promise<Blob | null>;
  /** For a view that goes on loading after `show`. */
  settled?(): Promise<ViewStats>;
  dispose(): void;
}
