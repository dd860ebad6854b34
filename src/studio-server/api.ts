import { type Context, Hono } from 'hono';
import { bodyLimit } from 'hono/body-limit';
import { streamSSE } from 'hono/streaming';
import * as z from 'zod';
import { checked } from '../core/checked.js';
import { InputError, MissingFileError, messageOf } from '../core/errors.js';
import { LOCK_EXTENSION } from '../level/schema.js';
import { MAX_RECIPE_BYTES } from '../world/recipe/text.js';
import { LARGEST_READ, LARGEST_UPLOAD } from './limits.js';
import type { Project } from './project.js';

const saveSchema = z.object({ text: z.string(), revision: z.string() });
const pathSchema = z.object({ path: z.string().min(1).max(4096) });
const readSchema = pathSchema.extend({
  offset: z.coerce.number().int().min(0),
  length: z.coerce.number().int().min(0).max(LARGEST_READ),
});
const lockSchema = z.object({
  path: pathSchema.shape.path.endsWith(LOCK_EXTENSION),
  replaces: z.coerce.number().int().optional(),
});

function limitedTo(maxSize: number): ReturnType<typeof bodyLimit> {
  return bodyLimit({ maxSize, onError: (c: Context) => c.json({ error: `it is over ${maxSize} bytes` }, 413) });
}

/** Browsers log every failed request, so outcomes that are a normal part of editing come as `{ refused }` with 200. */
async function orRefusal<Result>(work: Promise<Result>): Promise<Result | { refused: string; isMissing: boolean }> {
  return work.catch((error) =>
    error instanceof InputError
      ? { refused: error.message, isMissing: error instanceof MissingFileError }
      : Promise.reject(error),
  );
}

export function projectApi(project: Project): Hono {
  return new Hono()
    .onError((error, c) => c.json({ error: messageOf(error) }, error instanceof InputError ? 400 : 500))
    .use(async (c, next) => {
      // A page may outlive the server that it was opened on, and must not reach the files of the next one.
      if ((c.req.query('project') ?? project.id) === project.id) return next();
      throw new InputError('The studio’s server has been started on something else, and lacks this world’s files.');
    })
    .get('/recipe', async (c) => c.json(await orRefusal(project.state())))
    .put('/recipe', limitedTo(4 * MAX_RECIPE_BYTES), async (c) => {
      const { text, revision } = checked(saveSchema, await c.req.json().catch(() => undefined));
      return c.json(await orRefusal(project.save(text, revision).then((saved) => ({ revision: saved ?? null }))));
    })
    .get('/status', async (c) => c.json(await orRefusal(project.status(checked(pathSchema, c.req.query()).path))))
    .get('/file', async (c) => {
      const { path, offset, length } = checked(readSchema, c.req.query());
      const bytes = (await project.read(path, offset, length)) as Uint8Array<ArrayBuffer>;
      return c.body(bytes, 200, { 'Content-Type': 'application/octet-stream' });
    })
    .post('/file', limitedTo(LARGEST_UPLOAD), async (c) => {
      const content = (c.req.raw.body ?? []) as AsyncIterable<Uint8Array>;
      const stored = project.add(checked(pathSchema, c.req.query()).path, content);
      return c.json(await orRefusal(stored.then((isStored) => ({ stored: isStored }))));
    })
    .put('/lock', limitedTo(LARGEST_UPLOAD), async (c) => {
      const { path, replaces } = checked(lockSchema, c.req.query());
      const stored = project.storeLock(path, new Uint8Array(await c.req.arrayBuffer()), replaces);
      return c.json(await orRefusal(stored.then((isStored) => ({ stored: isStored }))));
    })
    .get('/events', (c) =>
      streamSSE(c, async (stream) => {
        const tell = (data: string): void => void stream.writeSSE({ data });
        project.on('change', tell);
        // A page that connects again may have missed a change.
        tell('recipe');
        await new Promise<void>((resolve) => stream.onAbort(resolve));
        project.off('change', tell);
      }),
    );
}
