import { readdir, readFile } from 'node:fs/promises';
import { createServer, type Server } from 'node:http';
import type { AddressInfo } from 'node:net';
import { extname, join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { getRequestListener } from '@hono/node-server';
import { Hono, type MiddlewareHandler } from 'hono';
import { secureHeaders } from 'hono/secure-headers';
import { getMimeType } from 'hono/utils/mime';
import { InputError } from '../core/errors.js';
import { systemCodeOf } from '../node/files.js';
import { packageUrl } from '../node/package-url.js';
import { projectApi } from './api.js';
import { Project } from './project.js';
import { ServedPlugins } from './served-plugins.js';

export const STUDIO_FOLDER: string = fileURLToPath(packageUrl('dist/studio'));
const LOOPBACK = '127.0.0.1';
/** Browsers keep their storage by port, so the studio keeps to one where it can. */
const USUAL_PORT = 4747;
/** The bundler puts a hash of their content in these files' names, so the page and its workers can share one copy. */
const NAMED_BY_CONTENT = /^\/[\w-]+-[A-Z0-9]{8}\.(js|woff2)$/;

/** A worker takes its policy from its own script's headers, not from the page. Only one may reach a grow house. */
function policyOf(name: string): string {
  const hosts = name === 'house-worker.js' ? 'http: https:' : "'self' blob: data:";
  return `default-src 'self'; script-src 'self' 'wasm-unsafe-eval'; connect-src ${hosts}`;
}

export interface Studio {
  readonly url: string;
  close(): Promise<void>;
}

/** Refuses requests that another site makes, or that reach this port under another site's name. */
function ownPagesOnly(port: () => number): MiddlewareHandler {
  return async (c, next) => {
    const { host, origin, 'sec-fetch-site': site = 'none', 'sec-fetch-dest': destination } = c.req.header();
    const ownHosts = [LOOPBACK, 'localhost'].map((name) => new URL(`http://${name}:${port()}`).host);
    const isVisit = c.req.method === 'GET' && c.req.path === '/' && destination === 'document';
    if (!ownHosts.includes(host)) return c.text('The studio answers only as localhost.', 403);
    if ((origin !== undefined && origin !== `http://${host}`) || !(isVisit || ['none', 'same-origin'].includes(site)))
      return c.text('The studio answers only its own pages.', 403);
    await next();
    c.header(
      'Cache-Control',
      c.res.ok && NAMED_BY_CONTENT.test(c.req.path) ? 'max-age=31536000, immutable' : 'no-store',
    );
  };
}

async function pages(hasProject: boolean, plugins: ServedPlugins): Promise<Hono> {
  const names = (await readdir(STUDIO_FOLDER, { recursive: true })).filter((name) => extname(name));
  const byUrl = new Map(names.map((name) => [`/${name.replaceAll('\\', '/')}`, name]));
  const index = await readFile(join(STUDIO_FOLDER, 'index.html'), 'utf8');
  return new Hono()
    .get('/', async (c) =>
      c.html(index.replace('<html', `<html${hasProject ? ' data-project' : ''}${await plugins.attribute()}`)),
    )
    .get('/plugins/:digest', (c) => {
      const code = plugins.code.get(c.req.param('digest'));
      const headers = { 'Content-Type': 'text/javascript; charset=utf-8', 'Content-Security-Policy': policyOf('') };
      return code === undefined ? c.notFound() : c.body(code, 200, headers);
    })
    .get('/*', async (c) => {
      const name = byUrl.get(c.req.path);
      if (!name) return c.notFound();
      const type = getMimeType(name) ?? 'application/octet-stream';
      if (name.endsWith('.js')) c.header('Content-Security-Policy', policyOf(name));
      return c.body(await readFile(join(STUDIO_FOLDER, name)), 200, { 'Content-Type': type });
    });
}

function listen(server: Server, port: number): Promise<void> {
  return new Promise((resolve, reject) => server.once('error', reject).listen(port, LOOPBACK, resolve));
}

async function listenOnChoice(server: Server, port: number | undefined): Promise<void> {
  for (let offset = 0; ; offset++) {
    try {
      return await listen(server, port ?? (offset < 8 ? USUAL_PORT + offset : 0));
    } catch (error) {
      const reason = { EADDRINUSE: 'is in use', EACCES: 'is not allowed' }[systemCodeOf(error)];
      if (!reason || offset === 8) throw error;
      if (port !== undefined) throw new InputError(`port ${port} ${reason}; choose another with --port`);
    }
  }
}

/** Serves the studio on loopback. `recipe` is a recipe file, a preset or an elevation file. */
export async function serveStudio(
  recipe: string | undefined,
  port?: number,
  pluginPaths: readonly string[] = [],
): Promise<Studio> {
  const plugins = new ServedPlugins(pluginPaths);
  await plugins.read();
  const project = recipe === undefined ? undefined : await Project.open(recipe, plugins);
  const app = new Hono();
  const server = createServer(getRequestListener(app.fetch, { overrideGlobalObjects: false }));
  const ownPort = (): number => (server.address() as AddressInfo).port;
  const close = async (): Promise<void> => {
    server.close().closeAllConnections();
    await project?.close();
  };
  try {
    // The embedder policy lets the page share memory with its workers.
    app.use(secureHeaders({ crossOriginEmbedderPolicy: true, strictTransportSecurity: false, xFrameOptions: 'DENY' }));
    app.use(ownPagesOnly(ownPort));
    if (project) app.route('/api', projectApi(project));
    app.route('/', await pages(project !== undefined, plugins));
    await listenOnChoice(server, port);
  } catch (error) {
    await close();
    throw error;
  }
  return { url: `http://${(server.address() as AddressInfo).address}:${ownPort()}/`, close };
}
