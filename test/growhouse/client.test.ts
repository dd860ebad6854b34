import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { truncateSync } from 'node:fs';
import { connect } from 'node:net';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { expect, onTestFinished, test, vi } from 'vitest';
import { GrowHouse, LivePlot } from '../../src/entries/culture.js';
import { gapBetween, mean } from '../culture/support.js';
import { CLI, scratchFolder } from '../support/programs.js';
import { addFrames, CULTURE, frame, serve, until } from './support.js';

const root = scratchFolder();

test('a client reconnects, and gets each frame that it missed once and in order', async () => {
  const folder = join(root, 'away');
  addFrames(folder, 0, 1);
  const first = await serve(folder);
  await first.holds(2);
  const [heard, states] = [[], []];
  let fails = true;
  const onFrame = ({ index }) => {
    if (index === 3 && fails) {
      fails = false;
      throw new Error('a passing fault');
    }
    heard.push(index);
  };
  onTestFinished(
    first.house.listen({
      onFrame,
      onReset: () => heard.push('reset'),
      onStatus: (state) => states.push(state),
      retryDelay: 10,
    }),
  );
  await until(() => heard.length);
  await first.close();
  addFrames(folder, 2, 3, 4);
  const second = await serve(folder, { port: first.port });
  await until(() => heard.length === 4);
  expect([heard, states.slice(0, 2), states.at(-1)]).toEqual([[1, 2, 3, 4], ['connected', 'away'], 'connected']);
  await second.close();
  await serve(folder, { port: first.port, culture: { ...CULTURE, every: 4 } });
  await until(() => heard.length === 7);
  expect(heard.slice(4)).toEqual(['reset', 0, 1]);
});

test('a plain EventSource resumes by its last id', async () => {
  addFrames(join(root, 'resume'), 0, 1, 2);
  const server = await serve(join(root, 'resume'));
  await server.holds(3);
  let text = '';
  for await (const part of (await server.get('/api/events', { 'Last-Event-ID': '1-0' })).body) {
    text += Buffer.from(part);
    if (text.includes('id: 3-0')) break;
  }
  expect(text.match(/scan\d/g)).toEqual(['scan1', 'scan2']);
});

test('a live plot plays what grew since it was last seen, and eases from frame to frame', async () => {
  addFrames(join(root, 'ease'), 0, 3, 6);
  const { house, holds } = await serve(join(root, 'ease'));
  await holds(3);
  const HOUR = 3_600_000;
  const plot = new LivePlot(house, 'd1', { since: 1, ease: HOUR });
  onTestFinished(plot.close);
  await until(() => plot.frame === 2);
  const [before, after, now] = [await house.heights('d1', 1), await house.heights('d1', 2), performance.now()];
  expect([gapBetween(plot.heights(now), before) < 0.001, plot.moving]).toEqual([true, true]);
  expect(mean(plot.heights(now + HOUR / 2))).toBeCloseTo((mean(before) + mean(after)) / 2, 3);
  expect([gapBetween(plot.heights(now + HOUR), after), plot.moving]).toEqual([0, false]);
});

test("a live plot's frame can be saved before any has arrived, and resumed from", async () => {
  addFrames(join(root, 'early'), 0, 6);
  const { house, holds } = await serve(join(root, 'early'));
  await holds(2);
  const [resumed, fresh] = [new LivePlot(house, 'd1', { since: 1 }), new LivePlot(house, 'd1')];
  for (const plot of [resumed, fresh]) plot.close();
  expect([resumed.frame, fresh.frame]).toEqual([1, -1]);
  const seen = [];
  onTestFinished(new LivePlot(house, 'd1', { since: fresh.frame, onFrame: (index) => seen.push(index) }).close);
  await expect.poll(() => seen, { timeout: 30_000 }).toEqual([0, 1]);
});

test('unknown options and impossible values are refused before any request', () => {
  const fetched = vi.spyOn(globalThis, 'fetch').mockRejectedValue(new Error('no server'));
  onTestFinished(() => fetched.mockRestore());
  const house = new GrowHouse('house.invalid');
  expect(() => house.listen({ onframe() {} })).toThrow('listen has no option "onframe". Did you mean "onFrame"?');
  expect(() => house.listen(() => undefined)).toThrow('as an object');
  expect(() => house.listen({ frames: -1 })).toThrow('frames must be a whole number from 0, but is -1');
  expect(() => new LivePlot(house, 'd1', { easing: 5 })).toThrow('LivePlot has no option "easing"');
  expect(() => new LivePlot(house, 'd1', { since: Number.NaN })).toThrow('since must be a whole number');
  expect(() => new LivePlot(house, 'd1', { ease: '2s' })).toThrow('ease must be a number');
  expect(() => new GrowHouse('house.invalid', { token: 'abcdefgh' })).toThrow('each as a string');
  expect(fetched).not.toHaveBeenCalled();
  const unsaved = new LivePlot(house, 'd1', { since: null });
  unsaved.close();
  expect(unsaved.frame).toBe(-1);
});

test('clients that have stalled hold up no other', async () => {
  const folder = join(root, 'stalled');
  addFrames(folder, 0);
  // Bytes after a PNG's end do no harm, and are more than a socket holds.
  truncateSync(join(folder, 'scan0.png'), 15_000_000);
  const server = await serve(folder);
  await server.holds(1);
  for (const path of ['events?frames=0', 'frames/0/original']) {
    const socket = connect(server.port, '127.0.0.1').on('error', () => undefined);
    socket.pause().write(`GET /api/${path} HTTP/1.1\r\nHost: localhost\r\n\r\n`);
    onTestFinished(() => void socket.destroy());
  }
  const plots = Array.from({ length: 12 }, () => new LivePlot(server.house, 'd1'));
  for (const plot of plots) onTestFinished(plot.close);
  await server.house.upload(frame(4));
  await until(() => plots.every((plot) => plot.frame === 1));
  expect(plots.map((plot) => mean(plot.heights(Infinity)) > 0.01)).not.toContain(false);
});

test('a server that is killed at any moment keeps each accepted frame, and misses none', async () => {
  const folder = join(root, 'killed');
  const [accepted, names] = [[], []];
  for (const [round, delay] of [0, 15, 60].entries()) {
    const child = spawn(process.execPath, [
      CLI,
      'culture',
      'serve',
      folder,
      '--port',
      '0',
      '--json',
      '--samples',
      '64',
      '--plot-size',
      '48',
    ]);
    onTestFinished(() => void child.kill('SIGKILL'));
    const { url, token } = JSON.parse(await once(child.stdout, 'data'));
    const house = new GrowHouse(url, token);
    const upload = (index) => house.upload(frame(index), `scan${index}.png`).then((facts) => accepted.push(facts));
    await upload(3 * round);
    const doomed = upload(3 * round + 1).catch(() => undefined);
    await sleep(delay);
    child.kill('SIGKILL');
    await Promise.all([once(child, 'exit'), doomed]);
    addFrames(folder, 3 * round + 1, 3 * round + 2);
    for (const index of [0, 1, 2]) names.push(`scan${3 * round + index}.png`);
  }
  addFrames(join(root, 'undisturbed'), ...names.keys());
  const [server, undisturbed] = [await serve(folder), await serve(join(root, 'undisturbed'))];
  await Promise.all([server.holds(9), undisturbed.holds(9)]);
  const frames = await (await server.get('/api/frames')).json();
  expect(frames.map(({ name }) => name)).toEqual(names);
  for (const { index, name } of accepted) expect(frames[index].name).toBe(name);
  for (const index of names.keys())
    expect(gapBetween(await server.house.heights('d1', index), await undisturbed.house.heights('d1', index))).toBe(0);
});
