// Each line registers a step.
export { terrace } from '../../steps/terrace.js';
