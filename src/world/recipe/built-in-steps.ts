// Each line registers a step.

export { crater } from '../../steps/crater.js';
export { curve } from '../../steps/curve.js';
export { flatten } from '../../steps/flatten.js';
export { formula } from '../../steps/formula.js';
export { lake } from '../../steps/lake.js';
export { layer } from '../../steps/layer.js';
export { sharpen } from '../../steps/sharpen.js';
export { smooth } from '../../steps/smooth.js';
export { stamps } from '../../steps/stamps.js';
export { terrace } from '../../steps/terrace.js';
export { warp } from '../../steps/warp.js';
