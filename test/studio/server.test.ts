import { spawn } from 'node:child_process';
import { once } from 'node:events';
import {
  chmodSync,
  lstatSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  rmSync,
  statSync,
  symlinkSync,
  writeFileSync,
} from 'node:fs';
import { request } from 'node:http';
import { join } from 'node:path';
import { afterAll, beforeAll, describe, expect, it, onTestFinished } from 'vitest';
import { type Studio, serveStudio } from '../../src/studio-server/server.js';
import { CLI, scratchFolder, verdure } from '../support/programs.js';

const root = scratchFolder();
const folder = join(root, 'project');
const hasLinks = process.platform !== 'win32';
const RECIPE = 'base: { type: file, path: ../data/named.asc }\n';

/** Asks the test's own server, with the headers that a browser would send. */
function ask({ url }: Studio, path: string, { method = 'GET', headers = {}, body = '' } = {}) {
  return new Promise<{ status: number; text: string }>((resolve, reject) => {
    request(url, { path, method, headers }, async (response) =>
      resolve({ status: response.statusCode, text: Buffer.concat(await response.toArray()).toString() }),
    )
      .on('error', reject)
      .end(body);
  });
}

const json = async (...given: Parameters<typeof ask>) => JSON.parse((await ask(...given)).text);
async function save(studio: Studio, text: string, known?: string) {
  const revision = known ?? (await json(studio, '/api/recipe')).revision;
  return json(studio, '/api/recipe', { method: 'PUT', body: JSON.stringify({ text, revision }) });
}

async function serve(recipe: string) {
  const studio = await serveStudio(recipe, 0);
  onTestFinished(studio.close);
  return studio;
}

describe('the server', () => {
  let studio: Studio;
  const read = (path: string) => ask(studio, `/api/file?${new URLSearchParams({ path, offset: '0', length: '99' })}`);
  const upload = (path: string, body: string) =>
    json(studio, `/api/file?${new URLSearchParams({ path })}`, { method: 'POST', body });

  beforeAll(async () => {
    for (const name of ['project/inner', 'data']) mkdirSync(join(root, name), { recursive: true });
    const names = [
      'project/beside.png',
      'project/.hidden',
      'project/inner/deep.png',
      'data/named.asc',
      'data/named.prj',
      'data/other.asc',
    ];
    for (const name of names) writeFileSync(join(root, name), `content of ${name}`);
    if (hasLinks) symlinkSync(join(root, 'data'), join(folder, 'link'));
    if (hasLinks) symlinkSync(join(root, 'data/other.asc'), join(folder, 'link.asc'));
    writeFileSync(join(folder, 'world.yaml'), RECIPE);
    studio = await serveStudio(join(folder, 'world.yaml'), 0);
  });
  afterAll(() => studio.close());

  it('listens on loopback, and serves only the app', async () => {
    expect(new URL(studio.url).hostname).toBe('127.0.0.1');
    expect((await ask(studio, '/')).text).toContain('<html data-project');
    expect((await ask(studio, '/main.js')).status).toBe(200);
    for (const path of ['/../cli/main.js', '/..%2fcli%2fmain.js', '/world.yaml', '/assets'])
      expect((await ask(studio, path)).status).toBe(404);
  });

  it.each([
    { host: 'elsewhere.test' },
    { host: 'localhost:1' },
    { origin: 'http://elsewhere.test' },
    { origin: 'null' },
    { 'sec-fetch-site': 'cross-site' },
    { 'sec-fetch-site': 'same-site', 'sec-fetch-dest': 'document' },
  ])('refuses a request with %j', async (headers) => {
    expect((await ask(studio, '/api/recipe', { headers })).status).toBe(403);
    const body = JSON.stringify({ text: 'seed: 2', revision: (await json(studio, '/api/recipe')).revision });
    expect((await ask(studio, '/api/recipe', { method: 'PUT', headers, body })).status).toBe(403);
    expect(readFileSync(join(folder, 'world.yaml'), 'utf8')).toBe(RECIPE);
  });

  it('answers as localhost, and lets another site link to its page', async () => {
    const host = `localhost:${new URL(studio.url).port}`;
    expect((await json(studio, '/api/recipe', { headers: { host, origin: `http://${host}` } })).text).toBe(RECIPE);
    const headers = { 'sec-fetch-site': 'cross-site', 'sec-fetch-dest': 'document' };
    expect((await ask(studio, '/', { headers })).status).toBe(200);
  });

  it('reads the files beside the recipe, those that it names and their sidecars, and no others', async () => {
    for (const path of ['beside.png', '../data/named.asc', '..\\data\\named.prj'])
      expect((await read(path)).text).toMatch(/^content of/);
    const links = hasLinks ? ['link.asc', 'link/other.asc'] : [];
    for (const path of [
      '.hidden',
      'inner/deep.png',
      '../data/other.asc',
      join(root, 'data/other.asc'),
      '../data',
      ...links,
    ]) {
      expect(await read(path), path).toMatchObject({ status: 400, text: expect.stringContaining('reads only') });
      expect((await json(studio, `/api/status?${new URLSearchParams({ path })}`)).refused).toContain('reads only');
    }
  });

  it('saves a recipe that names more only if that lies in its folder', async () => {
    for (const path of ['../data/other.asc', '..', '.hidden', ...(hasLinks ? ['link/other.asc'] : [])])
      expect((await save(studio, `base: { type: file, path: "${path}" }`)).refused).toContain("in the recipe's folder");
    expect((await save(studio, 'sede: 1')).refused).toContain('Did you mean "seed"');
    expect(readFileSync(join(folder, 'world.yaml'), 'utf8')).toBe(RECIPE);
    await save(studio, 'base: { type: file, path: inner/deep.png }');
    expect((await read('inner/deep.png')).status).toBe(200);
    expect((await save(studio, RECIPE)).revision).toBeTruthy();
  });

  it('adds files beside the recipe, and replaces none', async () => {
    expect(await upload('new.png', 'new')).toEqual({ stored: true });
    expect(await upload('new.png', 'new')).toEqual({ stored: true });
    for (const path of ['new.png', 'world.yaml']) expect(await upload(path, 'other')).toEqual({ stored: false });
    for (const path of [
      '../out.png',
      '.profile',
      'a/b/c.png',
      join(root, 'out.png'),
      ...(hasLinks ? ['link/out.png'] : []),
    ])
      expect((await upload(path, 'x')).refused).toContain('writes only');
    expect(readFileSync(join(folder, 'new.png'), 'utf8')).toBe('new');
    expect(readdirSync(root, { recursive: true }).filter((name) => /out\.png|\.tmp$/.test(String(name)))).toEqual([]);
  });

  it('answers a malformed request with its fault', async () => {
    expect((await ask(studio, '/api/file?path=beside.png&offset=-1&length=1')).status).toBe(400);
    expect((await ask(studio, '/api/recipe', { method: 'PUT', body: '{' })).status).toBe(400);
  });
});

describe('saving', () => {
  it.each([
    ['CRLF and a mark', (text: string) => Buffer.from(`\uFEFF${text.replaceAll('\n', '\r\n')}`)],
    ['UTF-16', (text: string) => Buffer.from(`\uFEFF${text}`, 'utf16le')],
  ])('keeps %s', async (name, encode) => {
    const path = join(root, `${name}.yaml`);
    writeFileSync(path, encode('# é\nseed: 1\n'));
    const studio = await serve(path);
    const { text, revision } = await json(studio, '/api/recipe');
    await save(studio, text.replace('1', '2'), revision);
    expect(readFileSync(path)).toEqual(encode('# é\nseed: 2\n'));
  });

  it('leaves a file that changed since it was read', async () => {
    const path = join(root, 'raced.yaml');
    writeFileSync(path, 'seed: 1\n');
    const studio = await serve(path);
    const { revision } = await json(studio, '/api/recipe');
    writeFileSync(path, 'seed: 2\n');
    expect(await save(studio, 'seed: 3\n', revision)).toEqual({ revision: null });
    expect(readFileSync(path, 'utf8')).toBe('seed: 2\n');
  });

  it('takes nothing that was meant for another recipe, even one with the same bytes', async () => {
    const [first, second] = ['first.yaml', 'second.yaml'].map((name) => join(root, name));
    for (const path of [first, second]) writeFileSync(path, 'seed: 1\n');
    const { id, revision } = await json(await serve(first), '/api/recipe');
    const studio = await serve(second);
    expect(await save(studio, 'seed: 3\n', revision)).toEqual({ revision: null });
    expect(readFileSync(second, 'utf8')).toBe('seed: 1\n');
    expect((await json(studio, `/api/status?path=first.yaml&project=${id}`)).error).toContain('something else');
    expect((await json(await serve(first), '/api/recipe')).id).toBe(id);
  });

  it('remembers the last good text of a file that breaks or goes, and writes a missing one only knowingly', async () => {
    const path = join(root, 'breaking.yaml');
    writeFileSync(path, 'seed: 5\n');
    const studio = await serve(path);
    writeFileSync(path, 'sede: 5\n');
    const { revision, ...broken } = await json(studio, '/api/recipe');
    expect(broken).toMatchObject({ text: 'sede: 5\n', lastGood: 'seed: 5\n' });
    rmSync(path);
    expect(await json(studio, '/api/recipe')).toMatchObject({ isMissing: true, lastGood: 'seed: 5\n' });
    expect(await save(studio, 'seed: 6\n', revision)).toEqual({ revision: null });
    await save(studio, 'seed: 6\n');
    expect(readFileSync(path, 'utf8')).toBe('seed: 6\n');
  });

  it.skipIf(!hasLinks)('writes through a link, and keeps the mode', async () => {
    const [target, link] = ['target.yaml', 'linked.yaml'].map((name) => join(root, name));
    writeFileSync(target, 'seed: 1\n');
    chmodSync(target, 0o640);
    symlinkSync(target, link);
    await save(await serve(link), 'seed: 2\n');
    expect([readFileSync(target, 'utf8'), statSync(target).mode & 0o777, lstatSync(link).isSymbolicLink()]).toEqual([
      'seed: 2\n',
      0o640,
      true,
    ]);
  });

  it('neither saves nor reads files for a preset', async () => {
    const studio = await serve('alpine');
    expect(await json(studio, '/api/recipe')).toMatchObject({ name: 'alpine', saves: false });
    expect((await save(studio, 'seed: 2')).refused).toContain('not started on a recipe file');
    expect((await json(studio, '/api/status?path=package.json')).refused).toContain('no such file');
  });
});

describe('verdure studio', () => {
  it('prints its address, refuses a port in use, and stops when asked', async () => {
    const child = spawn(process.execPath, [CLI, 'studio', '--port', '0', '--json'], { cwd: root });
    onTestFinished(() => void child.kill());
    const { url } = JSON.parse(String((await once(child.stdout, 'data'))[0]));
    expect(await (await fetch(url)).text()).toContain('<html lang');
    expect(verdure(['studio', '--port', new URL(url).port], root)).toMatchObject({
      status: 2,
      stderr: expect.stringContaining('is in use'),
    });
    child.kill('SIGTERM');
    expect((await once(child, 'exit'))[0] ?? 0).toBe(0);
  });

  it('refuses a recipe that is missing', () => {
    expect(verdure(['studio', 'nothing.yaml'], root)).toMatchObject({
      status: 2,
      stderr: expect.stringContaining('no such file'),
    });
  });
});
