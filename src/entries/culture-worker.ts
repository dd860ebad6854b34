import { parentPort } from 'node:worker_threads';
import { answer } from '../core/pool-worker.js';
import { plotJob } from '../culture/plot-job.js';
import { nodeCodecs } from '../node/codecs.js';

parentPort?.on('message', (request) =>
  answer(request, [plotJob], nodeCodecs, (reply, transfer) => parentPort?.postMessage(reply, transfer)),
);
