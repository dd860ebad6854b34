import { BUILT_IN } from '../../src/world/recipe/built-in.js';

export const TARGETS = BUILT_IN.targets.map(({ id }) => id);
export const MASKS = BUILT_IN.masks.map(({ id }) => id);
