// The world lives here, so that making its windows never holds up a frame.
import { expose } from 'comlink';
import { type Area, generate, type LiveStroke, type Recipe, type World } from 'verdure';
import { growPlant } from 'verdure/plants';

let world: World;
let stroke: LiveStroke | undefined;

const api = {
  async open(recipe: Recipe): Promise<Pick<World, 'size' | 'seaLevel' | 'heightRange' | 'materials' | 'assets'>> {
    world = await generate(recipe);
    const { size, seaLevel, heightRange, materials, assets } = world;
    return { size, seaLevel, heightRange, materials, assets };
  },
  window: ((area) => world.window(area)) as World['window'],
  instances: ((area, options) => world.instances(area, options)) as World['instances'],
  grow: growPlant,

  press(x: number, y: number, action: 'raise' | 'lower'): void {
    stroke = world.sculpt({ brush: 'grow', points: [[x, y]], action, radius: 14, strength: 6 }, { held: true });
  },
  /** Each of these gives the area that it changed. */
  step: (count: number): Area | null => stroke?.step(count) ?? null,
  release(): Area | null {
    stroke?.finish();
    return stroke?.area ?? null;
  },
  undo: (): Area | null => world.undoStroke(),
};

export type WorldWorker = typeof api;
expose(api);
