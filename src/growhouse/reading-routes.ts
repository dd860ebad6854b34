// No part of a request is ever used as a path: plots and frames are looked up in the house's own lists.
import { createReadStream } from 'node:fs';
import { join } from 'node:path';
import { Readable } from 'node:stream';
import type { Context, Hono } from 'hono';
import { etag } from 'hono/etag';
import { getMimeType } from 'hono/utils/mime';
import { dishFacts } from '../culture/dishes.js';
import { type Plot, plotFacts } from '../culture/plots.js';
import { API_VERSION } from './client.js';
import { countIn, frameFacts, refusal, type ServerContext } from './context.js';
import { streamEvents } from './events.js';
import type { House, StoredFrame } from './house.js';
import { statusOf } from './intake.js';
import { openApiDocument } from './openapi.js';
import { PLOT_FILES } from './plot-files.js';
import type { HouseFacts } from './protocol.js';

const MOST_SKIPPED = 100;

function plotIn(c: Context, house: House): Plot {
  const plot = house.plots.find(({ id }) => id === c.req.param('plot'));
  if (!plot) throw refusal(404, 'there is no such plot; /api/house lists them');
  return plot;
}

function frameIn(c: Context, { frames }: House): StoredFrame {
  const given = c.req.param('frame') ?? '';
  const frame = given === 'latest' ? frames.at(-1) : /^\d{1,9}$/.test(given) ? frames[Number(given)] : undefined;
  if (!frame) throw refusal(404, `there is no such frame; there are ${frames.length}, numbered from 0`);
  return frame;
}

/** Sets the headers of a frame's file, and gives whether the client has it already. */
function isKnown(c: Context, house: House, { index }: StoredFrame, what: string): boolean {
  const tag = `"${house.id}-${index}-${what}"`;
  c.header('ETag', tag);
  c.header('X-Frame', String(index));
  c.header('X-Simulated', String(house.simulated));
  return (c.req.header('If-None-Match') ?? '').split(',').some((known) => known.trim().replace(/^W\//, '') === tag);
}

function houseFacts({ house, log, intake, incubator }: ServerContext): HouseFacts {
  return {
    version: API_VERSION,
    id: house.id,
    simulated: house.simulated || incubator !== undefined,
    finished: incubator?.isFinished ?? false,
    frames: house.frames.length,
    actions: log.actions.length,
    dishes: house.dishes.map(dishFacts),
    plots: house.plots.map(plotFacts),
    skipped: [...intake.skipped].slice(-MOST_SKIPPED).map(([name, cause]) => ({ name, cause })),
  };
}

export function addReadingRoutes(app: Hono, serverContext: ServerContext): void {
  const { house, log, folder } = serverContext;
  app.get('/openapi.json', etag(), (c) => c.json(openApiDocument(serverContext.uploadBytes)));
  app.get('/api/house', etag(), (c) => c.json(houseFacts(serverContext)));
  app.get('/api/frames', etag(), (c) => c.json(house.frames.slice(countIn(c, 'from', 0)).map(frameFacts)));
  app.get('/api/actions', etag(), (c) => c.json(log.actions.slice(countIn(c, 'from', 0))));
  app.get('/api/events', (c) => streamEvents(c, serverContext));

  app.get('/api/frames/:frame/original', async (c) => {
    const frame = frameIn(c, house);
    const path = join(folder, frame.name);
    const overwritten = house.frames.findLast(({ name }) => name === frame.name) !== frame;
    if (overwritten || (await statusOf(path))?.bytes !== frame.bytes)
      throw refusal(410, "the frame's file has been removed or replaced");
    if (isKnown(c, house, frame, 'original')) return c.body(null, 304);
    const headers = {
      'Content-Type': getMimeType(frame.name.toLowerCase()) ?? 'image/tiff',
      'Content-Length': String(frame.bytes),
    };
    if (c.req.method === 'HEAD') return c.body(null, 200, headers);
    return c.body(Readable.toWeb(createReadStream(path)) as ReadableStream, 200, headers);
  });

  app.get('/api/plots/:plot', etag(), (c) =>
    c.json({
      ...plotFacts(plotIn(c, house)),
      files: Object.keys(PLOT_FILES),
      history: house.frames.slice(countIn(c, 'from', 0)).map(frameFacts),
    }),
  );

  app.get('/api/plots/:plot/:frame/:file', async (c) => {
    const [{ id }, frame, name] = [plotIn(c, house), frameIn(c, house), c.req.param('file')];
    if (!Object.hasOwn(PLOT_FILES, name))
      throw refusal(404, `a plot's files are ${Object.keys(PLOT_FILES).join(', ')}`);
    if (isKnown(c, house, frame, `${id}-${name}`)) return c.body(null, 304);
    const bytes = await PLOT_FILES[name].make((part) => house.part(frame.index, `${id}/${part}`));
    return c.body(bytes as Uint8Array<ArrayBuffer>, 200, { 'Content-Type': PLOT_FILES[name].type });
  });
}
