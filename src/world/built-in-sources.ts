// Each line registers a source.
export { cultureSource } from '../culture/source.js';
export { fileSource } from '../landform/file-source.js';
export { noiseSource } from '../landform/noise-source.js';
export { flatSource, patchSource } from '../landform/shape-sources.js';
export { learnedSource } from '../learn/source.js';
