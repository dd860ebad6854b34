import { readFileSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { extname, join } from 'node:path';
import {
  type Browser,
  type BrowserContext,
  type BrowserContextOptions,
  chromium,
  type Locator,
  type Page,
} from 'playwright-core';
import { afterAll, afterEach, beforeEach, expect } from 'vitest';
import { STUDIO_FOLDER, serveStudio } from '../../src/studio-server/server.js';
import { FLAGS } from '../support/browser.js';
import { findProgram } from '../support/programs.js';

export const CHROMIUM = findProgram('chromium', 'chromium-browser', 'google-chrome');
export const SIZE = 2000;
export const TINY = `# A tiny island.
seed: 3 # a good one
size: ${SIZE}
simulation: 65
resolution: 65
scatter: { enabled: false }
`;
/** For tests that need some world but no particular one. It takes half as long to make. */
export const PLAIN = `${TINY}erosion: { enabled: false }\n`;
export const PATIENCE = { timeout: Number(process.env.VERDURE_TEST_PATIENCE ?? 120_000), interval: 30 };

/** No page lives long enough to earn back the time of the best compiler. */
const LIGHT_COMPILER = '--js-flags=--no-turbofan';
const TYPES = { '.html': 'text/html', '.js': 'text/javascript', '.css': 'text/css', '.svg': 'image/svg+xml' };

export type Point = readonly [number, number];

/** An Esri grid 320 m a side, with its summit in the middle. */
export function hillFile(summit: number) {
  const rows = Array.from({ length: 33 }, (_, y) =>
    Array.from({ length: 33 }, (_, x) => summit - Math.abs(x - 16) - Math.abs(y - 16)).join(' '),
  );
  return `ncols 33\nnrows 33\nxllcenter 5000\nyllcenter 5000\ncellsize 10\n${rows.join('\n')}\n`;
}

/** A plain file server, with the studio under a sub-path and none of the headers that its own server adds. */
export async function staticHost() {
  const server = createServer(({ url = '' }, response) => {
    const name = url.replace(/^\/tools\/verdure\//, '') || 'index.html';
    try {
      const content = readFileSync(join(STUDIO_FOLDER, name));
      const type = TYPES[extname(name)] ?? 'application/octet-stream';
      response.writeHead(200, { 'Content-Type': type, 'Cache-Control': 'max-age=600' }).end(content);
    } catch {
      response.writeHead(url === '/favicon.ico' ? 204 : 404).end();
    }
  });
  await new Promise<void>((resolve) => server.listen(0, '127.0.0.1', resolve));
  const url = `http://127.0.0.1:${(server.address() as { port: number }).port}/tools/verdure/`;
  return { url, close: async () => server.close().closeAllConnections() };
}

/** `verdure studio` on a new recipe file. */
export function fileHost(path: string, text = TINY) {
  writeFileSync(path, text);
  return serveStudio(path, 0);
}

/** The studio in a page, with the acts of a user. */
export class Studio {
  constructor(readonly page: Page) {}

  button(name: string, within: Locator | Page = this.page) {
    return within.getByRole('button', { name, exact: true }).first();
  }

  click(name: string) {
    return this.button(name).click();
  }

  async stage(name: string) {
    await this.button(name, this.page.getByRole('navigation', { name: 'Stages' })).click();
    await this.ready();
  }

  async type(label: string, text: string) {
    await this.page.getByRole('textbox', { name: label, exact: true }).first().fill(text);
    await this.page.keyboard.press('Enter');
  }

  /** Waits until the true world of the recipe is on the screen. */
  async ready() {
    await this.page.evaluate(() => new Promise((resolve) => setTimeout(resolve)));
    await this.page.locator('.stage[aria-busy=false]').waitFor();
  }

  recipe(): Promise<string> {
    return this.page.evaluate('studio.recipe()');
  }

  /** The bits of the heights on show, at the recipe's resolution. */
  heights(size = SIZE): Promise<number[]> {
    const area = JSON.stringify({ x: 0, y: 0, width: size, height: size });
    return this.page.evaluate(`studio.window(${area}).then(({ heights }) => [...new Uint32Array(heights.buffer)])`);
  }

  /** The height at the middle of a `hillFile`. */
  summit(): Promise<number> {
    return this.page.evaluate(
      'studio.window({ x: 160, y: 160, width: 0, height: 0 }).then(({ heights }) => Math.round(heights[0]))',
    );
  }

  /** Does something that changes the recipe, and waits for its world. */
  async change(act: () => Promise<unknown>) {
    const before = await this.recipe();
    await act();
    await expect.poll(() => this.recipe(), PATIENCE).not.toBe(before);
    await this.ready();
  }

  /** A point of the view, as shares of its height from its middle. */
  async at(right: number, down: number): Promise<Point> {
    const { x, y, width, height } = await this.page.locator('canvas.screen').boundingBox();
    return [x + width / 2 + right * height, y + height / 2 + down * height];
  }

  async pointer(kind: 'mouse' | 'touch') {
    const { mouse } = this.page;
    if (kind === 'mouse') {
      const move = ([x, y]: Point) => mouse.move(x, y);
      return { move, down: (at: Point) => move(at).then(() => mouse.down()), up: () => mouse.up() };
    }
    const session = await this.page.context().newCDPSession(this.page);
    const touch = (type: 'touchStart' | 'touchMove' | 'touchEnd', points: Point[]) =>
      session.send('Input.dispatchTouchEvent', { type, touchPoints: points.map(([x, y], id) => ({ x, y, id })) });
    return {
      down: (...at: Point[]) => touch('touchStart', at),
      move: (...to: Point[]) => touch('touchMove', to),
      up: () => touch('touchEnd', []),
    };
  }

  /** Takes a button at its middle, and drags it by so many pixels. `meanwhile` runs before it is let go. */
  async drag(name: string | Locator, right: number, down: number, meanwhile?: () => Promise<unknown>) {
    const { x, y, width, height } = await (typeof name === 'string' ? this.button(name) : name).boundingBox();
    const { mouse } = this.page;
    await mouse.move(x + width / 2, y + height / 2);
    await mouse.down();
    await mouse.move(x + width / 2 + right, y + height / 2 + down);
    await meanwhile?.();
    await mouse.up();
  }

  async drop(files: Record<string, string | Uint8Array>) {
    const listed = Object.entries(files).map(([name, content]) => [name, [...Buffer.from(content)]] as const);
    await this.page.evaluate((all) => {
      const dataTransfer = new DataTransfer();
      for (const [name, bytes] of all) dataTransfer.items.add(new File([Uint8Array.from(bytes)], name));
      document.body.dispatchEvent(new DragEvent('drop', { dataTransfer, bubbles: true, cancelable: true }));
    }, listed);
  }

  /** The top bar's word on saving. */
  status() {
    return this.page.locator('.save-state > span').innerText();
  }

  saved() {
    return this.page.locator('.save-state.saved').waitFor();
  }

  worldName() {
    return this.button('Worlds').innerText();
  }

  async reload() {
    await this.page.reload();
    await this.ready();
  }

  /** Another tab of the same browser. */
  async tab(url = this.page.url()) {
    const other = new Studio(await this.page.context().newPage());
    await other.page.goto(url);
    await other.ready();
    return other;
  }

  /** Clicks a button in a world's row of the list of worlds, which it opens if need be. */
  async onWorld(name: string, button = `Open ${name}`) {
    if (!(await this.page.getByRole('dialog', { name: 'Worlds' }).isVisible())) await this.click('Worlds');
    await this.button(button, this.page.getByRole('listitem', { name, exact: true })).click();
  }

  async open(name: string) {
    await this.onWorld(name);
    await this.page.getByRole('dialog').waitFor({ state: 'hidden' });
    await this.ready();
  }

  get editor() {
    return this.page.getByRole('textbox', { name: 'Recipe text' });
  }

  async typed() {
    await this.click('Recipe');
    await this.editor.waitFor();
    return (await this.editor.locator('.cm-line').allTextContents()).join('\n');
  }

  /** Replaces the text in the Recipe tab, and does not apply it. */
  async write(text: string) {
    await this.click('Recipe');
    await this.editor.click();
    await this.page.keyboard.press('Control+a');
    await this.page.keyboard.insertText(text);
    await expect.poll(() => this.typed(), PATIENCE).toBe(text);
    await this.editor.focus();
  }

  /** A short stroke of the Grow brush. */
  async stroke(right = 0, down = 0) {
    await this.button('Grow').click();
    await this.change(async () => this.page.mouse.click(...(await this.at(right, down))));
  }

  /** The text of the next error on show, which is then dismissed. */
  async error() {
    const notice = this.page.locator('.notice.error').first();
    const text = await notice.innerText();
    await this.button('Dismiss', notice).click();
    return text;
  }

  async download(button: string) {
    const [file] = await Promise.all([this.page.waitForEvent('download'), this.click(button)]);
    return { name: file.suggestedFilename(), bytes: readFileSync(await file.path()) };
  }
}

interface Visit extends BrowserContextOptions {
  /** What the browser's storage holds at first. The map is the default, as WebGL in software is slow. */
  stored?: Record<string, string>;
  /** Runs in the page before the studio does. */
  script?: () => void;
  /** False for another page of the same host, or where the first world is of no interest. */
  isStudio?: boolean;
}

/** One Chromium for a file's tests. Each fails on a console error, or on a request to any other address. */
export function studioBrowser() {
  let browser: Promise<Browser> | undefined;
  const hosts: { close(): Promise<void> }[] = [];
  const faults: string[] = [];
  const allowed: RegExp[] = [];
  /** The pages that a test opened end with it. Those of a whole suite stay. */
  let ofTest: BrowserContext[] | undefined;
  beforeEach(() => {
    ofTest = [];
  });
  afterEach(async () => {
    const [patterns, contexts] = [allowed.splice(0), ofTest ?? []];
    ofTest = undefined;
    await Promise.all(contexts.map((context) => context.close()));
    expect(faults.splice(0).filter((fault) => !patterns.some((pattern) => pattern.test(fault)))).toEqual([]);
  });
  afterAll(async () => {
    await (await browser)?.close();
    for (const host of hosts) await host.close();
  });
  const visit = async (
    host: { url: string; close(): Promise<void> },
    { stored, script, isStudio = true, ...options }: Visit = {},
  ) => {
    browser ??= chromium.launch({ executablePath: CHROMIUM, args: [...FLAGS, LIGHT_COMPILER] });
    hosts.push(host);
    const { origin } = new URL(host.url);
    const localStorage = Object.entries({ projection: 'map', ...stored }).map(([key, value]) => ({
      name: `verdure.${key}`,
      value,
    }));
    const storageState = { cookies: [], origins: [{ origin, localStorage }] };
    const context = await (await browser).newContext({
      viewport: { width: 1280, height: 720 },
      storageState,
      // Chromium paints in software here, so fewer pixels make every test quicker.
      deviceScaleFactor: 0.3,
      ...options,
    });
    ofTest?.push(context);
    context.setDefaultTimeout(PATIENCE.timeout);
    context.on('console', (message) => message.type() === 'error' && faults.push(message.text()));
    context.on('weberror', (error) => faults.push(String(error.error().stack)));
    context.on('request', (request) => new URL(request.url()).origin === origin || faults.push(request.url()));
    if (script) await context.addInitScript(script);
    const studio = new Studio(await context.newPage());
    await studio.page.goto(host.url);
    if (isStudio) await studio.ready();
    return studio;
  };
  /** `allow` lets the test under way log such errors. */
  return Object.assign(visit, { allow: (pattern: RegExp) => allowed.push(pattern) });
}
