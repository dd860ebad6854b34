import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { onTestFinished, vi } from 'vitest';
import { GrowHouse } from '../../src/growhouse/client.js';
import { serveGrowHouse } from '../../src/growhouse/server.js';
import { coloniesOf, pngOf, scanOf } from '../culture/support.js';

export const CULTURE = { samples: 64, plotSize: 48 };
const made = new Map<number, Uint8Array>();

/** A small dish, blank in frame 0, whose colonies then grow. */
export function frame(index: number) {
  const colonies = index ? coloniesOf(5, 0.05 + 0.02 * index) : [];
  if (!made.has(index))
    made.set(index, pngOf(scanOf({ size: [112, 112], dishes: [[56, 56, 50]], colonies, seed: index })));
  return made.get(index);
}

export function addFrames(folder: string, ...indices: number[]) {
  mkdirSync(folder, { recursive: true });
  for (const index of indices) writeFileSync(join(folder, `scan${index}.png`), frame(index));
}

export function until<Result>(check: () => Result | Promise<Result>) {
  return vi.waitUntil(check, { timeout: 150_000, interval: 20 });
}

/** A server on loopback, which stops with the test. */
export async function serve(folder: string, options = {}) {
  const warnings: string[] = [];
  const server = await serveGrowHouse(folder, {
    port: 0,
    poll: 20,
    culture: CULTURE,
    warn: (text) => warnings.push(text),
    ...options,
  });
  let closing: Promise<void>;
  const close = () => {
    closing ??= server.close();
    return closing;
  };
  onTestFinished(close);
  const house = new GrowHouse(server.url, server.tokens.keeper);
  return {
    ...server,
    close,
    house,
    warnings,
    port: Number(new URL(server.url).port),
    get: (path: string, headers = {}) => fetch(server.url + path, { headers }),
    post: (path: string, body, token = server.tokens.keeper, more = {}) =>
      fetch(server.url + path, { method: 'POST', body, headers: { Authorization: `Bearer ${token}` }, ...more }),
    holds: (count: number) => until(async () => (await house.facts()).frames >= count),
  };
}
