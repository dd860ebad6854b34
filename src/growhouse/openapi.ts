import * as z from 'zod';
import { MAX_PIXELS } from '../culture/pictures/header.js';
import { actionSchema } from '../culture/simulation/agar.js';
import { API_VERSION } from './client.js';
import { MOST_LISTENERS, RATES } from './limits.js';
import { PLOT_FILES } from './plot-files.js';
import { frameSchema, houseSchema, loggedActionSchema, plotSchema } from './protocol.js';

const SCHEMAS = {
  House: houseSchema,
  Frame: frameSchema,
  Plot: plotSchema.extend({ files: z.array(z.string()), history: z.array(frameSchema) }),
  Action: actionSchema,
  LoggedAction: loggedActionSchema,
  Error: z.object({ error: z.string() }),
};
const PICTURES = ['image/jpeg', 'image/png', 'image/tiff'];
const UNCHANGED = { 304: { description: 'The ETag in If-None-Match is still current.' } };

function json(description: string, name: keyof typeof SCHEMAS, many: boolean = false): object {
  const one = { $ref: `#/components/schemas/${name}` };
  return { description, content: { 'application/json': { schema: many ? { type: 'array', items: one } : one } } };
}

function bytes(description: string, types: readonly string[]): object {
  return { description, content: Object.fromEntries(types.map((type) => [type, {}])) };
}

function errors(causes: Record<number, string>): object {
  const all = { 429: 'A rate limit is passed; see Retry-After.', ...causes };
  return Object.fromEntries(Object.entries(all).map(([status, cause]) => [status, json(cause, 'Error')]));
}

function parameter(
  place: 'path' | 'query' | 'header',
  name: string,
  description: string,
  schema: object = { type: 'string' },
): object {
  return { name, in: place, required: place === 'path', description, schema };
}

function reading(
  operationId: string,
  summary: string,
  parameters: object[],
  result: object,
  causes: Record<number, string> = {},
): object {
  return { get: { operationId, summary, parameters, responses: { 200: result, ...UNCHANGED, ...errors(causes) } } };
}

export function openApiDocument(uploadBytes: number): object {
  const count = { type: 'integer', minimum: 0 };
  const from = parameter('query', 'from', 'The first index to give.', count);
  const [plot, frame] = [
    parameter('path', 'plot', 'As /api/house lists them.'),
    parameter('path', 'frame', 'An index, or "latest".'),
  ];
  const files = Object.entries(PLOT_FILES);
  const file = parameter('path', 'file', files.map(([name, { description }]) => `${name}: ${description}`).join('\n'), {
    type: 'string',
    enum: Object.keys(PLOT_FILES),
  });
  const miscounted = { 400: 'A count is not a whole number.' };
  const writing = { 401: 'The token is missing or wrong.' };
  const upload = {
    operationId: 'uploadFrame',
    summary: "Adds a frame. It needs the keeper's token. Once answered, the frame outlasts any crash.",
    security: [{ token: [] }],
    parameters: [
      parameter('query', 'name', "The file's name in the folder. With one, an upload can safely be sent again."),
    ],
    requestBody: {
      ...bytes(`At most ${uploadBytes / 1e6} MB and ${MAX_PIXELS / 1e6} million pixels.`, PICTURES),
      required: true,
    },
    responses: {
      200: json('The same picture has that name already.', 'Frame'),
      201: json('Accepted.', 'Frame'),
      ...errors({
        ...writing,
        400: 'The name is not plain.',
        403: "It is the players' token.",
        409: 'Another picture has the name, or the dish is simulated.',
        413: 'Too large.',
        415: 'It is a form.',
        422: 'Damaged, too many pixels, or of another size than the others.',
      }),
    },
  };
  const act = {
    operationId: 'act',
    summary:
      'Seeds, feeds, warms, lights or poisons a spot. A simulation responds; for a real dish it is logged and announced.',
    security: [{ token: [] }],
    requestBody: { ...json('What to do, and where.', 'Action'), required: true },
    responses: {
      201: json('Logged.', 'LoggedAction'),
      ...errors({
        ...writing,
        400: 'Not JSON.',
        409: 'The log is full, or the simulation has finished.',
        413: 'Too large.',
        422: 'Not a valid action.',
      }),
    },
  };
  const events = {
    operationId: 'listen',
    summary:
      'Server-sent events: "hello" with the id and counts of the house, then "frame" (a Frame) and "action" (a LoggedAction).',
    parameters: [
      parameter('query', 'frames', 'How many frames the client has; the rest are sent first. Default: all.', count),
      parameter('query', 'actions', 'The same for actions.', count),
      parameter('header', 'Last-Event-ID', 'Resumes after that event.'),
    ],
    responses: {
      200: bytes('The stream.', ['text/event-stream']),
      ...errors({ ...miscounted, 503: `${MOST_LISTENERS} are listening already.` }),
    },
  };
  const missing = { 404: 'There is no such plot, frame or file.' };
  return {
    openapi: '3.1.0',
    info: {
      title: 'Verdure grow house',
      version: String(API_VERSION),
      description: `Terrain from growing cultures. Each minute, one address may make ${RATES.read} requests, ${RATES.upload} uploads and ${RATES.action} actions.`,
    },
    paths: {
      '/api/house': reading('getHouse', 'The dishes and their plots.', [], json('The house.', 'House')),
      '/api/frames': {
        ...reading('listFrames', 'Every frame so far.', [from], json('In order.', 'Frame', true), miscounted),
        post: upload,
      },
      '/api/frames/{frame}/original': reading(
        'getOriginal',
        'The whole picture, as it came.',
        [frame],
        bytes('Its file.', PICTURES),
        { ...missing, 410: 'The file is gone.' },
      ),
      '/api/plots/{plot}': reading('getPlot', 'A plot and its history.', [plot, from], json('The plot.', 'Plot'), {
        ...miscounted,
        ...missing,
      }),
      '/api/plots/{plot}/{frame}/{file}': reading(
        'getPlotFile',
        'A plot in one frame, raw or processed. X-Frame gives the index, and X-Simulated the origin.',
        [plot, frame, file],
        bytes('The file.', [...new Set(files.map(([, { type }]) => type))]),
        missing,
      ),
      '/api/actions': {
        ...reading('listActions', 'Every action so far.', [from], json('In order.', 'LoggedAction', true), miscounted),
        post: act,
      },
      '/api/events': { get: events },
    },
    components: {
      securitySchemes: { token: { type: 'http', scheme: 'bearer' } },
      schemas: Object.fromEntries(
        Object.entries(SCHEMAS).map(([name, schema]) => [name, z.toJSONSchema(schema, { io: 'input' })]),
      ),
    },
  };
}
