// A plot's heights, from plain data alone, so that any thread gives the same bits.
import type { Job } from '../core/pool.js';
import { encodePng } from '../formats/png-writer.js';
import { roughened, stacked } from './embellish.js';
import { type CultureKernels, withCultureKernels } from './kernels.js';
import type { CultureSettings } from './options.js';
import { growthAt, luminanceAt, type Specimen } from './relief.js';
import type { DishWindow, PictureCrop } from './sampling.js';

export interface PlotWork {
  readonly picture: PictureCrop;
  readonly specimen: Specimen;
  readonly view: DishWindow;
  readonly settings: Pick<CultureSettings, 'mapping' | 'blur' | 'stack' | 'noise'>;
  /** Raises low ground this many times, and high ground less. */
  readonly lift: number;
  readonly seed: number;
}

export function heightsAt(
  kernels: CultureKernels,
  { picture, specimen, view, settings, lift, seed }: PlotWork,
): number {
  const { mapping, blur, stack, noise } = settings;
  const address =
    mapping === 'paper' ? luminanceAt(kernels, picture, view, blur) : growthAt(kernels, picture, specimen, view, blur);
  const data = kernels.f32(address, view.columns * view.rows);
  if (mapping === 'growth' && lift > 1)
    for (let i = 0; i < data.length; i++) data[i] *= lift / (1 + (lift - 1) * data[i]);
  if (stack + noise > 0) data.set(roughened(stacked({ ...view, data }, stack), view, noise, seed).data);
  return address;
}

/** Gives a 16-bit PNG. */
export const plotJob: Job<PlotWork, Uint8Array> = {
  name: 'culture plot',
  run: (work, codecs) =>
    withCultureKernels((kernels) => {
      const [address, count] = [heightsAt(kernels, work), work.view.columns * work.view.rows];
      kernels.call.toLevels(address, count, address);
      return encodePng(kernels.u16(address, count), { ...work.view, channels: 1, depth: 16 }, codecs);
    }),
};
