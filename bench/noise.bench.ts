import * as z from 'zod';
import { Pool } from '../src/core/pool.js';
import { sampleSource } from '../src/core/source.js';
import { windowOver } from '../src/core/window.js';
import { nodeHost } from '../src/node/host.js';
import { noiseOptions } from '../src/terrain/noise-options.js';
import { openNoise } from '../src/terrain/noise-source.js';
import { type Benchmark, medianTimes } from './measure.js';
import { OCTAVES, simplexHeightmap } from './simplex-peer.js';

const SIDE = 2049;
/** A round is so short that five would measure the machine's other users. */
const THREAD_ROUNDS = 25;

export const run: Benchmark = async (report): Promise<void> => {
  const host = nodeHost();
  const size = [8000, 8000] as const;
  const options = z.object(noiseOptions).parse({ octaves: OCTAVES, warp: 0 });
  const source = openNoise(options, { seed: 1, size, seaLevel: 0, role: 'layer', host, warn: console.warn });
  const pools = [1, 2].map((threads) => new Pool(host, threads));
  const ours = pools.map((pool) => (): Promise<unknown> => sampleSource(source, windowOver(size, SIDE), pool));
  await medianTimes(ours, 3);
  // The threads race apart from the peer, whose garbage would be collected on the second core meanwhile.
  const [alone, two] = await medianTimes(ours, THREAD_ROUNDS);
  const [peer, one] = await medianTimes([(): unknown => simplexHeightmap(SIDE), ours[0]]);
  await Promise.all(pools.map((pool) => pool.close()));
  report({
    name: `${OCTAVES} octaves at ${SIDE}², one thread, against simplex-noise`,
    value: peer / one,
    unit: 'x',
    atLeast: 6.5,
    detail: `${one.toFixed(0)} ms, ${peer.toFixed(0)} ms`,
  });
  report({
    name: 'Two threads against one',
    value: alone / two,
    unit: 'x',
    atLeast: 1.7,
    detail: `${two.toFixed(0)} ms, ${alone.toFixed(0)} ms`,
  });
};
