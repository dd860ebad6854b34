// Tries the last commit as its users will meet it: `npm run check:release [clone|tarball|git]...`.
import assert from 'node:assert/strict';
import { execSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdirSync, mkdtempSync, readFileSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { createInterface } from 'node:readline';
import { pathToFileURL } from 'node:url';
import { chromium } from 'playwright-core';
import { findChromium } from '../src/build/view/chromium.js';

const scratch = mkdtempSync(join(tmpdir(), 'verdure release '));
// What `npm run` adds would hand this checkout's settings to the other installs.
const inherited = Object.entries(process.env).filter(
  ([name]) => !/^npm_(?!config_(registry|cache|userconfig)$)/.test(name),
);
const env = { ...Object.fromEntries(inherited), VERDURE_CACHE: join(scratch, 'cache') };

const TYPED_USE = `
import { generate, type Recipe } from 'verdure';
import { GrowHouse } from 'verdure/culture';
import { build } from 'verdure/node';
import { growPlant } from 'verdure/plants';
import { WorldView } from 'verdure/three';

const recipe: Recipe = { size: 2000, base: { type: 'learned', landform: 'alps' } };
// @ts-expect-error A height is a number, so the types have not fallen back to any.
const height: string = (await generate(recipe)).at(0, 0).height;
// @ts-expect-error There is no such season.
await build({ season: 'monsoon' }, { out: 'out' });
await new WorldView(document.createElement('canvas')).setWorld(await generate('valley'));
console.log(height, growPlant('oak').height, new GrowHouse('').facts());
`;

function run(command: string, cwd: string): string {
  console.log(`$ ${command}`);
  return execSync(command, { cwd, env, encoding: 'utf8', stdio: ['ignore', 'pipe', 'inherit'] });
}

/** Waits until the studio has made and drawn its world. */
async function tryStudio(command: string, cwd: string): Promise<void> {
  console.log(`$ ${command}`);
  const server = spawn(`${command} --port 0 --json`, {
    cwd,
    env,
    shell: true,
    detached: true,
    stdio: ['ignore', 'pipe', 2],
  });
  const browser = await chromium.launch({
    executablePath: findChromium(),
    args: ['--enable-unsafe-swiftshader', '--disable-background-networking'],
  });
  try {
    const [line] = await once(createInterface(server.stdout as NodeJS.ReadableStream), 'line');
    const page = await browser.newPage({ viewport: { width: 900, height: 600 } });
    const failure = new Promise((_, reject) => page.on('pageerror', reject));
    await page.goto(JSON.parse(line).url);
    await Promise.race([failure, page.waitForSelector('.stage[aria-busy=false]', { timeout: 900_000 })]);
  } finally {
    await browser.close();
    // The whole group, as npm starts the server through a shell.
    if (process.platform === 'win32') run(`taskkill /t /f /pid ${server.pid}`, cwd);
    else process.kill(-(server.pid as number));
  }
}

async function tryInstall(name: string, specifier: string): Promise<void> {
  const project = join(scratch, name);
  mkdirSync(project);
  writeFileSync(join(project, 'package.json'), '{ "type": "module" }');
  run(`npm install "${specifier}" three @types/three`, project);
  writeFileSync(
    join(project, 'small.yaml'),
    'size: 2000\nsimulation: 129\nresolution: 129\nscatter: { enabled: false }\n',
  );
  const built = JSON.parse(
    run(
      'npx verdure build showcase --out out --set simulation=129 --resolution 129 --set scatter.enabled=false --json',
      project,
    ),
  );
  assert(statSync(built.map).size > 5000 && built.heightRange[1] > 500);
  for (const model of ['landforms', 'alps-dcgan']) {
    run(`npx verdure learn sample --model ${model} --resolution 64 --out ${model}.tif`, project);
    const { min, max } = JSON.parse(run(`npx verdure inspect ${model}.tif --json`, project));
    assert(max - min > 100);
  }
  await tryStudio('npx verdure studio small.yaml', project);
  writeFileSync(join(project, 'use.ts'), TYPED_USE);
  for (const module of ['nodenext', 'preserve --skipLibCheck'])
    run(
      `node "${resolve('node_modules/typescript/bin/tsc')}" --noEmit --strict --target es2022 --module ${module} use.ts`,
      project,
    );
}

/** Each gets a clone in which nothing has been installed or built. */
const WAYS: Record<string, (clone: string) => Promise<void>> = {
  async clone(clone: string): Promise<void> {
    assert.match(run('npm start', clone), /The map is .*map\.png/);
    writeFileSync(join(clone, 'out/small.yaml'), 'simulation: 129\nscatter: { enabled: false }\n');
    await tryStudio('npm run --silent studio -- out/small.yaml', clone);
  },
  async tarball(clone: string): Promise<void> {
    const tarball = join(clone, run('npm pack --silent', clone).trim());
    const { size } = statSync(tarball);
    console.log(`The tarball has ${(size / 1e6).toFixed(1)} MB.`);
    assert(size < 20e6);
    console.log(run(`npx publint run --strict "${tarball}"`, '.'));
    await tryInstall('from tarball', tarball);
    const { packages } = JSON.parse(readFileSync(join(scratch, 'from tarball/package-lock.json'), 'utf8'));
    assert.deepEqual(
      Object.keys(packages).filter((path) => packages[path].hasInstallScript),
      [],
    );
  },
  git: (clone: string) => tryInstall('from git', `git+${pathToFileURL(clone)}`),
};

try {
  for (const name of process.argv.length > 2 ? process.argv.slice(2) : Object.keys(WAYS)) {
    const clone = join(scratch, name);
    run(`git clone --quiet . "${clone}"`, '.');
    await WAYS[name](clone);
    console.log(`Passed: ${name}`);
  }
} finally {
  rmSync(scratch, { recursive: true, force: true });
}
