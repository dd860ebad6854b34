import { answer } from '../core/pool.js';
import { portableCodecs } from '../core/portable-codecs.js';
import { JOBS } from '../export/build.js';

self.onmessage = ({ data }: MessageEvent): void =>
  answer(data, JOBS, portableCodecs, (reply, transfer) => self.postMessage(reply, { transfer }));
