// Each line registers a file's masks.
export { deposits, flow, soilDepth, soilType, wear, wetness } from './process-masks.js';
export { curvature, normals, occlusion, slope, walkable } from './shape-masks.js';
