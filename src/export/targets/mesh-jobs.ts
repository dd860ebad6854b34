// The long, undivided work of the targets that have a mesh. As jobs, they run beside the growing of the plants.
// Their code is loaded on first use, so that a plain build does not pay for glTF's libraries.
import type { Job } from '../../core/pool.js';
import type { GroundGlb, GroundOrder } from './ground-glb.js';
import type { WorldGlb, WorldOrder } from './world-glb.js';

export const groundGlbJob: Job<GroundOrder, GroundGlb> = {
  name: 'ground.glb',
  run: async (order, codecs) => (await import('./ground-glb.js')).dressedGroundGlb(order, codecs),
};

export const worldGlbJob: Job<WorldOrder, WorldGlb> = {
  name: 'world.glb',
  run: async (order, codecs) => (await import('./world-glb.js')).worldGlb(order, codecs),
};
