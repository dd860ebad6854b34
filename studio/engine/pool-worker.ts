import '../no-eval.js';
import { answer, JOBS, portableCodecs } from 'verdure/internal';

self.onmessage = ({ data }: MessageEvent): Promise<void> =>
  answer(data, JOBS, portableCodecs, (reply, transfer) => self.postMessage(reply, { transfer }));
