// Installs what is missing and builds what is stale. It imports no package before the install.
import { spawnSync } from 'node:child_process';
import { existsSync, statSync } from 'node:fs';
import { fileURLToPath } from 'node:url';

process.chdir(fileURLToPath(new URL('..', import.meta.url)));

const installed = 'node_modules/.package-lock.json';
// An install runs this script too, and may write the lock file last.
const isInstalling = ['install', 'ci'].includes(process.env.npm_command ?? '');
if (!existsSync(installed) || (!isInstalling && statSync(installed).mtimeMs < statSync('package-lock.json').mtimeMs)) {
  console.error('Installing packages...');
  const command = 'npm install --include=dev --global=false --ignore-scripts';
  const { status } = spawnSync(command, { shell: true, stdio: ['ignore', 2, 2] });
  if (status !== 0) process.exit(1);
}

const { compileKernels } = await import('./compile-kernels.mjs');
const { embedPresets } = await import('./embed-presets.mjs');
const { compileSource } = await import('./compile-source.mjs');
const { bundleStudio } = await import('./bundle-studio.mjs');
const { bundlePages } = await import('./bundle-pages.mjs');
await compileKernels();
embedPresets();
await compileSource({ declarations: process.argv.includes('--package') });
await bundleStudio();
await bundlePages();
