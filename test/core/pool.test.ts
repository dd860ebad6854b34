import { expect, it } from 'vitest';
import { Pool } from '../../src/core/pool.js';
import { answer } from '../../src/core/pool-worker.js';

const wait = { name: 'wait', run: (ms) => new Promise((resolve) => setTimeout(resolve, ms, ms)) };

/** Workers that run on this thread, and note what they are given. */
function poolOf(threads) {
  const given = [];
  const startWorker = () => {
    const own = given[given.push([]) - 1];
    let reply = (_message) => undefined;
    return {
      listen: (onMessage) => {
        reply = onMessage;
      },
      post(request) {
        own.push(request.input);
        answer(request, [wait], {}, reply);
      },
      close: async () => undefined,
    };
  };
  return { pool: new Pool({ startWorker }, threads), given };
}

it('hands background jobs out at once, to half of the workers, and gives each its own result', async () => {
  const { pool, given } = poolOf(4);
  const results = [30, 20, 10, 1].map((ms) => pool.run(wait, ms, true));
  results.push(pool.run(wait, 2));
  expect(given).toEqual([[2], [], [30, 10], [20, 1]]);
  expect(await Promise.all(results)).toEqual([30, 20, 10, 1, 2]);
});

it('rejects every job, given out or waiting, when it is closed', async () => {
  const { pool } = poolOf(2);
  const results = Promise.allSettled([true, true, false, false].map((isBackground) => pool.run(wait, 5, isBackground)));
  await pool.close();
  expect((await results).map(({ status }) => status)).toEqual(Array(4).fill('rejected'));
});
