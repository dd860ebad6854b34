import { answer } from '../core/pool-worker.js';
import { portableCodecs } from '../core/portable-codecs.js';
import { noiseJob } from '../landform/noise-source.js';
import { learnedJob } from '../learn/seamless/on-threads.js';

// Only the world pass runs on a page's workers, so bundles need none of the file writers.
self.onmessage = ({ data }: MessageEvent): Promise<void> =>
  answer(data, [noiseJob, learnedJob], portableCodecs, (reply, transfer) => self.postMessage(reply, { transfer }));
