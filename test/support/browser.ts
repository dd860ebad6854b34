import { createServer } from 'node:http';
import { build } from 'esbuild';
import { chromium, type Page } from 'playwright-core';

/** Only the last `--disable-features` counts, so this repeats those of Playwright's that the tests rely on. */
const DISABLED_FEATURES = [
  ...['HttpsUpgrades', 'MediaRouter', 'NetworkTimeServiceQuerying', 'OptimizationHints', 'PreconnectToSearch'],
  ...['AimEnabled', 'AvoidUnnecessaryBeforeUnloadCheckSync', 'DestroyProfileOnBrowserClose', 'LensOverlay'],
  ...['PaintHolding', 'ThirdPartyStoragePartitioning', 'AvoidCorsURLLoaderRestartOnRedirect'],
  // Each window would load its address bar's menus in a process of their own, which costs as much as a small page.
  ...['WebUIOmniboxPopup', 'WebUIOmniboxAimPopup', 'WebUIOmniboxFullPopup', 'SpareRendererForSitePerProcess'],
];

export const FLAGS = [
  `--disable-features=${DISABLED_FEATURES.join()}`,
  '--disable-quic',
  '--disable-background-networking',
  '--disable-component-update',
  '--enable-unsafe-swiftshader',
];

export interface Site {
  /** URL path to the source file bundled there; `/main.js` is loaded by the page. */
  scripts: Record<string, string>;
  /** URL path to bytes. */
  files?: Record<string, Uint8Array>;
  /** Whether the page may share memory with workers. */
  isolated?: boolean;
  /** Its content security policy. */
  policy?: string;
}

/** Serves a site on loopback, opens it in Chromium and runs `work`. An error in the page fails it. */
export async function inBrowser<Result>(executablePath: string, site: Site, work: (page: Page) => Promise<Result>) {
  const files: Record<string, Uint8Array | string> = {
    ...site.files,
    '/': '<!doctype html><link rel="icon" href="data:,"><body style="margin:0"><script type="module" src="/main.js"></script>',
  };
  for (const [path, source] of Object.entries(site.scripts)) {
    const bundle = await build({ entryPoints: [source], bundle: true, format: 'esm', write: false });
    files[path] = bundle.outputFiles[0].contents;
  }
  const isolation = { 'Cross-Origin-Opener-Policy': 'same-origin', 'Cross-Origin-Embedder-Policy': 'require-corp' };
  const server = createServer(({ url = '/' }, response) => {
    const type = url === '/' ? 'text/html' : url.endsWith('.js') ? 'text/javascript' : 'application/octet-stream';
    if (site.policy) response.setHeader('Content-Security-Policy', site.policy);
    response.writeHead(url in files ? 200 : 404, { 'Content-Type': type, ...(site.isolated ? isolation : {}) });
    response.end(files[url]);
  });
  await new Promise<void>((resolve) => server.listen(0, '127.0.0.1', resolve));
  const browser = await chromium.launch({ executablePath, args: FLAGS });
  try {
    const page = await browser.newPage();
    const failure = new Promise<never>((_, reject) => page.on('pageerror', reject));
    const opened = page.goto(`http://127.0.0.1:${(server.address() as { port: number }).port}/`);
    return await Promise.race([failure, opened.then(() => work(page))]);
  } finally {
    await browser.close();
    server.close();
  }
}
