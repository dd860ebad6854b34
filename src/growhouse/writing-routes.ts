import { createHash, timingSafeEqual } from 'node:crypto';
import { getConnInfo } from '@hono/node-server/conninfo';
import type { Context, Hono, MiddlewareHandler } from 'hono';
import { bodyLimit } from 'hono/body-limit';
import { checked } from '../core/checked.js';
import { InputError } from '../core/errors.js';
import { actionSchema } from '../culture/simulation/agar.js';
import { frameFacts, refusal, type ServerContext } from './context.js';
import type { Incubator } from './incubator.js';
import { NameTaken } from './intake.js';
import { MOST_ACTION_BYTES, MOST_ACTIONS, MOST_UPLOADS_AT_ONCE, RATES, RateLimit } from './limits.js';

/** Plain on every system, and none of the names that Windows keeps for devices. */
const UPLOAD_NAME = /^(?!(con|prn|aux|nul|com\d|lpt\d)\.)[a-z\d][\w.-]{0,99}\.(jpe?g|png|tiff?)$/i;

function holdBack(c: Context, limit: RateLimit, what: string, cost: number): void {
  const wait = limit.wait(getConnInfo(c).remote.address ?? '', cost);
  if (wait === 0) return;
  c.header('Retry-After', String(wait));
  throw refusal(429, `one address may make ${limit.perMinute} ${what} a minute`);
}

export function limited(perMinute: number, what: string): MiddlewareHandler {
  const limit = new RateLimit(perMinute);
  return (c, next) => {
    holdBack(c, limit, what, 1);
    return next();
  };
}

function isSameToken(given: string, token: string): boolean {
  const [first, second] = [given, token].map((text) => createHash('sha256').update(text).digest());
  return timingSafeEqual(first, second);
}

async function* atMost(
  body: ReadableStream<Uint8Array> | null,
  limit: number,
  tooLarge: Error,
): AsyncGenerator<Uint8Array> {
  let length = 0;
  const reader = body?.getReader();
  for (let part = await reader?.read(); part && !part.done; part = await reader?.read()) {
    length += part.value.length;
    if (length > limit) throw tooLarge;
    yield part.value;
  }
}

function hourToActIn({ hours, isFinished }: Incubator): number {
  if (!isFinished) return hours;
  throw refusal(
    409,
    `the simulation finished at hour ${hours}, so nothing would respond; start the server with more --hours to grow on`,
  );
}

export function addWritingRoutes(app: Hono, serverContext: ServerContext): void {
  const { house, intake, log, incubator, tokens, uploadBytes } = serverContext;
  const refused = new RateLimit(RATES.refused);
  const holding =
    (...allowed: string[]): MiddlewareHandler =>
    (c, next) => {
      holdBack(c, refused, 'requests with a wrong token', 0);
      const given = /^Bearer +(\S+)$/i.exec(c.req.header('Authorization') ?? '')?.[1] ?? '';
      if (allowed.some((token) => isSameToken(given, token))) return next();
      if (isSameToken(given, tokens.player)) throw refusal(403, "the players' token cannot upload");
      if (given) holdBack(c, refused, 'requests with a wrong token', 1);
      c.header('WWW-Authenticate', 'Bearer');
      throw refusal(
        401,
        'writing needs the header "Authorization: Bearer TOKEN", with a token that the server printed',
      );
    };

  let uploads = 0;
  app.post('/api/frames', holding(tokens.keeper), limited(RATES.upload, 'uploads'), async (c) => {
    const tooLarge = refusal(413, `an upload may hold at most ${uploadBytes / 1e6} MB`);
    const name = c.req.query('name');
    if (incubator) throw refusal(409, 'this dish is simulated, and takes no pictures');
    if (Number(c.req.header('Content-Length')) > uploadBytes) throw tooLarge;
    if (c.req.header('Content-Type')?.startsWith('multipart/'))
      throw refusal(415, 'send the picture itself as the body, as "curl --data-binary @FILE" does');
    if (name !== undefined && !UPLOAD_NAME.test(name))
      throw refusal(400, 'a name has letters, digits, dots, dashes and underscores, and ends in .jpg, .png or .tif');
    if (uploads >= MOST_UPLOADS_AT_ONCE) {
      c.header('Retry-After', '5');
      throw refusal(429, `at most ${MOST_UPLOADS_AT_ONCE} uploads may be under way at once`);
    }
    uploads++;
    try {
      const { frame, isNew } = await intake.upload(atMost(c.req.raw.body, uploadBytes, tooLarge), name);
      return c.json(frameFacts(frame), isNew ? 201 : 200);
    } catch (error) {
      throw error instanceof InputError ? refusal(error instanceof NameTaken ? 409 : 422, error.message) : error;
    } finally {
      uploads--;
    }
  });

  const small = bodyLimit({
    maxSize: MOST_ACTION_BYTES,
    onError: (c) => c.json({ error: `an action may hold at most ${MOST_ACTION_BYTES} bytes` }, 413),
  });
  app.post(
    '/api/actions',
    holding(tokens.keeper, tokens.player),
    limited(RATES.action, 'actions'),
    small,
    async (c) => {
      const body = await c.req.json().catch(() => Promise.reject(refusal(400, 'the body must be JSON')));
      if (log.actions.length >= MOST_ACTIONS) throw refusal(409, `a dish takes at most ${MOST_ACTIONS} actions`);
      try {
        const action = await log.add(checked(actionSchema, body), house, incubator && (() => hourToActIn(incubator)));
        for (const listener of serverContext.listeners) listener();
        return c.json(action, 201);
      } catch (error) {
        throw error instanceof InputError ? refusal(422, error.message) : error;
      }
    },
  );
}
