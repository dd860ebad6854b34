import type { Context } from 'hono';
import { streamSSE } from 'hono/streaming';
import { countIn, frameFacts, refusal, type ServerContext } from './context.js';
import { MOST_LISTENERS } from './limits.js';

const HEARTBEAT: number = 15_000;

/**
 * Each listener is only a place in the history, and is sent the next event when it has taken the last. So one that stalls
 * holds up no other and piles nothing up, and one that comes back gets what it missed.
 */
export function streamEvents(c: Context, { house, log, listeners }: ServerContext): Response {
  if (listeners.size >= MOST_LISTENERS) throw refusal(503, `at most ${MOST_LISTENERS} clients may listen at once`);
  const resumed = /^(\d{1,9})-(\d{1,9})$/.exec(c.req.header('Last-Event-ID') ?? '');
  let frames = Math.min(house.frames.length, resumed ? Number(resumed[1]) : countIn(c, 'frames', Infinity));
  let actions = Math.min(log.actions.length, resumed ? Number(resumed[2]) : countIn(c, 'actions', Infinity));
  c.header('X-Accel-Buffering', 'no');
  if (c.req.method === 'HEAD') return c.body(null, 200, { 'Content-Type': 'text/event-stream' });
  return streamSSE(c, async (stream) => {
    let wake = (): void => undefined;
    const listener = (): void => wake();
    listeners.add(listener);
    stream.onAbort(() => {
      listeners.delete(listener);
      wake();
    });
    const send = (event: string, data: unknown): Promise<void> =>
      stream.writeSSE({ event, data: JSON.stringify(data), id: `${frames}-${actions}` });
    await send('hello', { id: house.id, frames: house.frames.length, actions: log.actions.length });
    while (!stream.aborted) {
      const action = log.actions[actions];
      if (action && (action.frame <= frames || frames === house.frames.length))
        await send('action', log.actions[actions++]);
      else if (frames < house.frames.length) await send('frame', frameFacts(house.frames[frames++]));
      else {
        const quiet = await new Promise<boolean>((resolve) => {
          const timer = setTimeout(resolve, HEARTBEAT, true).unref();
          wake = (): void => {
            clearTimeout(timer);
            resolve(false);
          };
        });
        if (quiet) await stream.write(':\n\n');
      }
    }
  });
}
