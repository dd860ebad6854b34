import { answer } from '../core/pool-worker.js';
import { portableCodecs } from '../core/portable-codecs.js';
import { JOBS } from './generated/world-jobs.js';

// Only the world pass runs on a page's workers, so bundles need none of the file writers.
self.onmessage = ({ data }: MessageEvent): Promise<void> =>
  answer(data, JOBS, portableCodecs, (reply, transfer) => self.postMessage(reply, { transfer }));
