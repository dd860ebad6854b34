import { spawn } from 'node:child_process';
import { statSync } from 'node:fs';
import { mkdtemp, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { delimiter, join } from 'node:path';
import { InputError } from '../../core/errors.js';

const NAMES = [
  'chromium',
  'chromium-browser',
  'google-chrome',
  'google-chrome-stable',
  'chrome',
  'microsoft-edge',
  'msedge',
];
/** On macOS and Windows, browsers are seldom on the PATH. */
const APPLICATIONS = ['Chromium', 'Google Chrome', 'Microsoft Edge'].map(
  (name) => `/Applications/${name}.app/Contents/MacOS/${name}`,
);
const PROGRAM_FILES = ['Google/Chrome/Application/chrome.exe', 'Microsoft/Edge/Application/msedge.exe'];
const FLAGS = [
  '--headless',
  // It quits when this pipe closes, so it cannot outlive a command that is killed.
  '--remote-debugging-pipe',
  '--enable-unsafe-swiftshader',
  // In software a frame can take longer than the watchdog allows.
  '--disable-gpu-watchdog',
  '--disable-dev-shm-usage',
  '--disable-quic',
  '--disable-background-networking',
  '--disable-component-update',
  '--disable-sync',
  '--no-first-run',
  '--no-proxy-server',
  '--password-store=basic',
  '--use-mock-keychain',
];

function isFile(path: string): boolean {
  try {
    return statSync(path).isFile();
  } catch {
    return false;
  }
}

export function findChromium({ VERDURE_CHROMIUM: chosen, ...env }: NodeJS.ProcessEnv = process.env): string {
  if (chosen && !isFile(chosen)) throw new InputError(`VERDURE_CHROMIUM names ${chosen}, but there is no such file`);
  const folders = (env.PATH ?? env.Path ?? '').split(delimiter).filter(Boolean);
  const roots = [env.ProgramFiles, env['ProgramFiles(x86)'], env.LOCALAPPDATA].filter((root) => root !== undefined);
  const found = [
    ...(chosen ? [chosen] : []),
    ...NAMES.flatMap((name) => folders.flatMap((folder) => [join(folder, name), join(folder, `${name}.exe`)])),
    ...APPLICATIONS,
    ...PROGRAM_FILES.flatMap((path) => roots.map((root) => join(root, path))),
  ].find(isFile);
  if (found) return found;
  throw new InputError(
    '--view needs Chromium, Chrome or Edge, and none is on the PATH. Install one, or give its path in VERDURE_CHROMIUM.',
  );
}

/** Keeps `url` open in a browser with no window and a profile of its own, until `work` is done. */
export async function whileOpen<Result>(program: string, url: string, work: Promise<Result>): Promise<Result> {
  const profile = await mkdtemp(join(tmpdir(), 'verdure-view-'));
  // Chromium will not start its sandbox as root.
  const flags = [...FLAGS, `--user-data-dir=${profile}`, ...(process.getuid?.() === 0 ? ['--no-sandbox'] : [])];
  const browser = spawn(program, [...flags, url], { stdio: ['ignore', 'ignore', 'pipe', 'pipe', 'pipe'] });
  let said = '';
  browser.stderr?.on('data', (text) => {
    said = (said + text).slice(-600);
  });
  const ended = new Promise<string>((resolve) => {
    browser.once('error', ({ message }) => resolve(message));
    browser.once('exit', (status, signal) => resolve(`it ended with ${signal ?? `status ${status}`}`));
  });
  const early = ended.then((reason) =>
    Promise.reject(new Error(`${program} drew no picture: ${reason}. ${said}`.trim())),
  );
  try {
    return await Promise.race([work, early]);
  } finally {
    browser.kill();
    const impatient = setTimeout(() => browser.kill('SIGKILL'), 3000);
    await ended;
    clearTimeout(impatient);
    for (const pipe of browser.stdio) pipe?.destroy();
    await rm(profile, { recursive: true, force: true, maxRetries: 8 }).catch(() => {});
  }
}
