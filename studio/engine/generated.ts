import type { World } from 'verdure';
import type { Plan, Scene, Session, WorldPass } from 'verdure/internal';

/** A world with the layers behind it, as a worker holds it. */
export interface HeldWorld {
  readonly plan: Plan;
  readonly pass: WorldPass;
  readonly world: World;
  readonly isDraft: boolean;
  /** What it was made with. Its one thread and its files are still of use. */
  readonly session: Session;
  /** The map's light, once a picture has needed it. */
  scene?: Scene;
}

export const STAGE_NAMES = [
  'base',
  'temperature',
  'wind',
  'moisture',
  'rain',
  'biomes',
  'refined',
  'eroded',
  'water',
  'assets',
] as const;
export type StageName = (typeof STAGE_NAMES)[number];

/** A stage, where units can walk, the bare relief, or the density of some assets by name. */
export type Subject = StageName | 'passable' | 'clay' | readonly string[];
