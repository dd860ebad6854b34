import '../no-eval.js';
import { answer } from '../../src/core/pool-worker.js';
import { portableCodecs } from '../../src/core/portable-codecs.js';
import { JOBS } from '../../src/entries/generated/build-jobs.js';

self.onmessage = ({ data }: MessageEvent): Promise<void> =>
  answer(data, JOBS, portableCodecs, (reply, transfer) => self.postMessage(reply, { transfer }));
