import type { Job, Pool } from '../../core/pool.js';
import { stripsOf, type Window } from '../../core/window.js';
import type { SeamlessModel } from '../model.js';
import { EndlessGround, type LandformLayout } from './endless-ground.js';

/** A layout of one landform, which is plain data. */
type PlainLayout = Omit<LandformLayout, 'overlays'>;

/** Each strip pays for its own coarse levels, so thinner ones gain nothing. */
const LEAST_ROWS = 256;

export const learnedJob: Job<{ model: SeamlessModel; layout: PlainLayout; window: Window }, Float32Array> = {
  name: 'learned',
  run: ({ model, layout, window }) => new EndlessGround(model, { ...layout, overlays: [] }).sample(window),
};

export async function sampleOnThreads(
  pool: Pool,
  model: SeamlessModel,
  layout: PlainLayout,
  window: Window,
): Promise<Float32Array> {
  const heights = new Float32Array(window.columns * window.rows);
  const fill = async (strip: Window): Promise<void> =>
    heights.set(
      await pool.run(learnedJob, { model, layout, window: strip }),
      (window.north - strip.north) * window.columns,
    );
  await Promise.all(stripsOf(window, Math.max(LEAST_ROWS, Math.ceil(window.rows / pool.threads))).map(fill));
  return heights;
}
