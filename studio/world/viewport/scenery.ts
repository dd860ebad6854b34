// The 3D view's settings. They redraw without generating again.
import { type Signal, signal } from '@preact/signals';
import { DEFAULT_SETTINGS, graphics } from 'verdure/internal';
import type { ControlMode } from 'verdure/three';
import { remembered } from '../../state/choices.js';

interface Scenery {
  readonly azimuth: number;
  readonly elevation: number;
  readonly haze: number;
  readonly plants: boolean;
  readonly shadows: boolean;
  readonly animate: boolean;
}

export const projection: Signal<'3d' | 'map'> = remembered('projection', ['3d', 'map'], () => '3d');
export const cameraMode: Signal<ControlMode> = signal('orbit');
export const scenery: Signal<Scenery> = signal({
  ...DEFAULT_SETTINGS.sun,
  haze: 1,
  plants: true,
  shadows: true,
  animate: graphics() === 'hardware' && !matchMedia('(prefers-reduced-motion: reduce)').matches,
});
