import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { readFile } from 'node:fs/promises';
import type { Server } from 'node:http';
import type { AddressInfo } from 'node:net';
import { serve } from '@hono/node-server';
import { Hono } from 'hono';
import { wrapPayload } from '../../core/payload.js';
import { packageUrl } from '../../node/package-url.js';
import type { World } from '../../world/world.js';
import { findChromium, whileOpen } from './chromium.js';

export interface Shot {
  readonly width: number;
  readonly height: number;
  /** As for the view's `set`. They carry over to later shots. */
  readonly settings?: object;
  /** Default: the whole world. */
  readonly pose?: Readonly<Record<'x' | 'y' | 'z' | 'heading' | 'pitch', number>>;
  /** Whether the eye stands on the ground, whatever the pose's z. */
  readonly walk?: boolean;
}

export interface Screenshot {
  readonly png: Uint8Array;
  readonly triangles: number;
  readonly calls: number;
}

export interface ScreenshotRequest {
  readonly facts: Pick<World, 'size' | 'seaLevel' | 'heightRange' | 'materials' | 'assets' | 'season'>;
  readonly shots: readonly Shot[];
}

/** The page is given up after this many milliseconds without a word. */
const SILENCE = 600_000;
const PAGE =
  '<!doctype html><link rel="icon" href="data:,"><body style="margin:0"><script type="module" src="page.js"></script>';

/** Draws a world with the 3D view, in Chromium. The page is served on loopback, under a path that only it is told. */
export async function drawPictures(world: World, shots: readonly Shot[], signal?: AbortSignal): Promise<Screenshot[]> {
  const program = findChromium();
  const script = await readFile(packageUrl('dist/view-page.js'), 'utf8');
  const { size, seaLevel, heightRange, materials, assets, season } = world;
  const pictures: Screenshot[] = [];
  const base = `/${randomUUID()}/`;
  const app = new Hono().basePath(base);
  let watchdog: NodeJS.Timeout | undefined;
  const done = new Promise<Screenshot[]>((resolve, reject) => {
    const fail = (cause: string): void => reject(new Error(`the view could not be drawn: ${cause}`));
    const calls = {
      commission: () => ({ facts: { size, seaLevel, heightRange, materials, assets, season }, shots }),
      window: world.window,
      instances: world.instances,
      failed: fail,
    };
    watchdog = setTimeout(() => fail(`${program} stopped answering`), SILENCE);
    signal?.addEventListener('abort', () => reject(signal.reason), { once: true });
    app.onError((error, context) => context.text(error.message, 500));
    app.get('page', (context) => context.html(PAGE));
    app.get('page.js', (context) => context.body(script, 200, { 'Content-Type': 'text/javascript' }));
    app.post('picture', async ({ req }) => {
      const { triangles, calls } = JSON.parse(req.query('stats') ?? '{}');
      if (pictures.push({ png: new Uint8Array(await req.arrayBuffer()), triangles, calls }) === shots.length)
        resolve(pictures);
      return new Response();
    });
    for (const [name, answer] of Object.entries(calls)) {
      app.post(name, async ({ req }) => {
        watchdog?.refresh();
        return new Response(
          wrapPayload((answer as (...parameters: unknown[]) => unknown)(...(await req.json())) ?? null),
        );
      });
    }
  });
  // It may be aborted before anything waits for it.
  done.catch(() => undefined);
  const server = serve({ fetch: app.fetch, hostname: '127.0.0.1', port: 0, overrideGlobalObjects: false }) as Server;
  try {
    await once(server, 'listening');
    signal?.throwIfAborted();
    return await whileOpen(program, `http://127.0.0.1:${(server.address() as AddressInfo).port}${base}page`, done);
  } finally {
    clearTimeout(watchdog);
    server.close();
    server.closeAllConnections();
  }
}
