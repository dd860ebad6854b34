// The network runs here, on each window that the view asks for.
import { expose } from 'comlink';
import { type Area, type LearnedGround, type LearnedRecipe, learnedGround } from 'verdure';
import { growPlant } from 'verdure/plants';
import { paintedWindow, plantsIn } from './cover.js';

let ground: LearnedGround;

const api = {
  async open(recipe: LearnedRecipe): Promise<LearnedGround['heightRange']> {
    ground = await learnedGround(recipe);
    return ground.heightRange;
  },
  window: (area: Area): ReturnType<typeof paintedWindow> => paintedWindow(ground, area),
  instances: (area: Area, classes: string[]): ReturnType<typeof plantsIn> => plantsIn(ground, area, classes),
  grow: growPlant,
};

export type GroundWorker = typeof api;
expose(api);
