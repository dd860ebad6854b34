import { randomBytes } from 'node:crypto';
import { readdir, readFile, rm, stat } from 'node:fs/promises';
import type { Server } from 'node:http';
import type { AddressInfo } from 'node:net';
import { join, resolve } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { createAdaptorServer } from '@hono/node-server';
import { Hono } from 'hono';
import { cors } from 'hono/cors';
import { etag } from 'hono/etag';
import { HTTPException } from 'hono/http-exception';
import { checked } from '../core/checked.js';
import { InputError, messageOf } from '../core/errors.js';
import { type CultureOptions, cultureSchema } from '../culture/options.js';
import { type SimulationOptions, simulationSchema } from '../culture/simulation/dish.js';
import { lockFolder } from '../disk/folder-lock.js';
import { makeFolder, systemCodeOf } from '../node/files.js';
import { packageUrl } from '../node/package-url.js';
import { ActionLog } from './action-log.js';
import { frameFacts, type ServerContext } from './context.js';
import { readIfThere, UNFINISHED, writeDurably } from './durable.js';
import { HOUSE_FOLDER, House } from './house.js';
import { Incubator } from './incubator.js';
import { Intake } from './intake.js';
import { DEFAULT_UPLOAD_MEGABYTES, RATES } from './limits.js';
import type { FrameFacts } from './protocol.js';
import { addReadingRoutes } from './reading-routes.js';
import { VIEWER_PAGE, VIEWER_POLICY } from './viewer/markup.js';
import { addWritingRoutes, limited } from './writing-routes.js';

export interface ServeOptions {
  /** Default: 127.0.0.1. */
  readonly host?: string;
  /** 0 takes any that is free. */
  readonly port: number;
  /** By default both are made once, and kept in the folder. */
  readonly token?: string;
  readonly playerToken?: string;
  readonly uploadMegabytes?: number;
  readonly culture?: CultureOptions;
  /** Grows a simulated dish by `step` hours every `pace` milliseconds, until `hours`. */
  readonly simulation?: SimulationOptions & { readonly step: number; readonly pace: number; readonly hours: number };
  /** Milliseconds between looks at the folder. */
  readonly poll?: number;
  onFrame?(frame: FrameFacts): void;
  warn(message: string): void;
}

export interface RunningHouse {
  readonly url: string;
  readonly tokens: ServerContext['tokens'];
  close(): Promise<void>;
}

const LISTEN_FAULTS: Readonly<Record<string, string>> = {
  EADDRINUSE: 'the port is in use; choose another with --port',
  EACCES: 'the port needs privileges; choose one above 1023 with --port',
  EADDRNOTAVAIL: 'this computer has no such address',
  ENOTFOUND: 'this computer has no such address',
  EAI_AGAIN: 'this computer has no such address',
};
const UPLOAD_PATIENCE = 30 * 60_000;

async function tokenOf(given: string | undefined, path: string): Promise<string> {
  if (given !== undefined && !/^[!-~]{8,200}$/.test(given))
    throw new InputError('a token has 8 to 200 plain characters, and no spaces');
  const known = given ?? (await readIfThere(path))?.toString().trim();
  if (known) return known;
  const token = randomBytes(16).toString('hex');
  await writeDurably(path, [Buffer.from(`${token}\n`)], 0o600);
  return token;
}

export function createApp(serverContext: ServerContext): Hono {
  const app = new Hono();
  // Games and the studio are on other origins. No cookie is used, so a page gains nothing that it could not fetch itself.
  app.use(cors({ exposeHeaders: ['ETag', 'X-Frame', 'X-Simulated', 'Retry-After'], maxAge: 3600 }));
  app.use(limited(RATES.read, 'requests'), (c, next) => {
    c.header('Cache-Control', 'no-cache');
    c.header('X-Content-Type-Options', 'nosniff');
    return next();
  });
  app.get('/', (c) => c.html(VIEWER_PAGE, 200, { 'Content-Security-Policy': VIEWER_POLICY }));
  app.get('/viewer.js', etag(), async (c) =>
    c.body(await readFile(packageUrl('dist/growhouse/viewer.js'), 'utf8'), 200, {
      'Content-Type': 'text/javascript; charset=utf-8',
    }),
  );
  addReadingRoutes(app, serverContext);
  addWritingRoutes(app, serverContext);
  app.notFound((c) => c.json({ error: 'there is nothing here; /openapi.json describes what there is' }, 404));
  app.onError((error, c) => {
    if (error instanceof HTTPException) return c.json({ error: error.message }, error.status);
    if (systemCodeOf(error) !== 'ECONNRESET') serverContext.warn(`a request failed: ${messageOf(error)}`);
    return c.json({ error: 'the server failed; its log says why' }, 500);
  });
  return app;
}

async function openServerContext(folder: string, options: ServeOptions): Promise<ServerContext> {
  const { simulation, warn, uploadMegabytes = DEFAULT_UPLOAD_MEGABYTES } = options;
  const own = join(folder, HOUSE_FOLDER);
  for (const name of await readdir(own)) if (name.endsWith(UNFINISHED)) await rm(join(own, name), { force: true });
  const settings = checked(cultureSchema, options.culture ?? {});
  const tokens = {
    keeper: await tokenOf(options.token, join(own, 'token')),
    player: await tokenOf(options.playerToken, join(own, 'player-token')),
  };
  const [house, log, listeners] = [
    await House.open(folder, settings),
    await ActionLog.open(join(own, 'actions.jsonl')),
    new Set<() => void>(),
  ];
  const onFrame = (frame: FrameFacts): void => {
    for (const listener of listeners) listener();
    options.onFrame?.(frameFacts(frame));
  };
  const dish =
    simulation &&
    checked(simulationSchema, { seed: simulation.seed, size: simulation.size, spores: simulation.spores });
  const taken = house.frames.map(({ name }) => name);
  const incubator =
    simulation &&
    dish &&
    (await Incubator.open(folder, { ...dish, step: simulation.step, lastHour: simulation.hours }, log, taken));
  const intake = new Intake(folder, house, settings, { onFrame, warn });
  return { folder, house, intake, log, incubator, tokens, listeners, warn, uploadBytes: uploadMegabytes * 1e6 };
}

function listen(serverContext: ServerContext, host: string, port: number): Promise<Server> {
  const server = createAdaptorServer({ fetch: createApp(serverContext).fetch, overrideGlobalObjects: false }) as Server;
  server.requestTimeout = UPLOAD_PATIENCE;
  return new Promise((succeed, fail) => {
    server.once('error', (error) =>
      fail(
        LISTEN_FAULTS[systemCodeOf(error)]
          ? new InputError(`${host}:${port}: ${LISTEN_FAULTS[systemCodeOf(error)]}`)
          : error,
      ),
    );
    server.listen({ host, port, backlog: 2048 }, () => succeed(server));
  });
}

/** Feeds the house until the signal comes. A fault is told once, and the work is tried again. */
async function tend(
  { intake, incubator, warn }: ServerContext,
  { simulation, poll = 500 }: ServeOptions,
  signal: AbortSignal,
): Promise<void> {
  let told = '';
  while (!signal.aborted) {
    const start = Date.now();
    const growing = simulation && incubator && !incubator.isFinished;
    try {
      await intake.sweep(growing ? await incubator.next() : undefined);
      told = '';
    } catch (error) {
      if (messageOf(error) !== told) warn(`frames are waiting: ${messageOf(error)}`);
      told = messageOf(error);
    }
    await sleep(growing ? Math.max(1, start + simulation.pace - Date.now()) : poll, undefined, { signal }).catch(
      () => undefined,
    );
  }
}

/** Serves the plots of the pictures that are in a folder, or come to it. */
export async function serveGrowHouse(given: string, options: ServeOptions): Promise<RunningHouse> {
  const { host = '127.0.0.1', port } = options;
  const folder = resolve(given);
  if ((await stat(folder).catch(() => undefined))?.isFile())
    throw new InputError(`${given}: it is a file; the server needs a folder`);
  await makeFolder(join(given, HOUSE_FOLDER));
  const unlock = await lockFolder(folder, 'server');
  try {
    const serverContext = await openServerContext(folder, options);
    const server = await listen(serverContext, host, port);
    const stop = new AbortController();
    const tending = tend(serverContext, options, stop.signal);
    const close = async (): Promise<void> => {
      stop.abort();
      const closed = new Promise((done) => server.close(done));
      server.closeAllConnections();
      await Promise.all([closed, serverContext.intake.stop(), tending]);
      await unlock();
    };
    return {
      url: `http://${host.includes(':') ? `[${host}]` : host}:${(server.address() as AddressInfo).port}`,
      tokens: serverContext.tokens,
      close,
    };
  } catch (error) {
    await unlock();
    throw error;
  }
}
