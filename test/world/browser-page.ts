import { generate } from '../../src/entries/index.js';
import { digestOf, HILL, MIXED_RECIPE } from './window-digest.js';

const files = { 'hill.asc': new Blob([HILL]) };
globalThis.result = generate(MIXED_RECIPE, { threads: 2, files }).then(digestOf);
