import { parentPort } from 'node:worker_threads';
import { answer } from '../core/pool-worker.js';
import { nodeCodecs } from '../node/codecs.js';
import { sealedTileJob } from '../tiling/tile-seal.js';
import { JOBS } from './generated/build-jobs.js';

parentPort?.on('message', (request) =>
  answer(request, [...JOBS, sealedTileJob], nodeCodecs, (reply, transfer) => parentPort?.postMessage(reply, transfer)),
);
