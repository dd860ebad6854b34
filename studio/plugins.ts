export { BUILT_IN as registry } from '../src/world/recipe/built-in.js';
