// Each line registers a source.
export { cultureSource } from '../../culture/source.js';
export { learnedSource } from '../../learn/source.js';
export { curveSource, polygonSource } from '../../terrain/drawn-sources.js';
export { fileSource } from '../../terrain/file-source.js';
export { noiseSource } from '../../terrain/noise-source.js';
export { flatSource, patchSource } from '../../terrain/shape-sources.js';
