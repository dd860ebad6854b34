// One line for each step that a recipe can name.
export { terrace } from '../../terrain/terrace.js';
