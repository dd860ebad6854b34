// Each line registers a step.
export { terrace } from '../../terrain/terrace.js';
