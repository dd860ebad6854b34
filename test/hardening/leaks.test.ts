import { execFile } from 'node:child_process';
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { expect, test } from 'vitest';
import { ROOT, scratchFolder } from '../support/programs.js';

const folder = scratchFolder();

test('a hundred builds in one process, failed and stopped ones among them, leave nothing behind', async () => {
  const args = ['--expose-gc', '--no-opt', '--single-threaded-gc', join(ROOT, 'test/hardening/many-builds.mjs'), '100'];
  const env = { ...process.env, VERDURE_CACHE: join(folder, 'cache') };
  const { stdout } = await promisify(execFile)(process.execPath, args, { cwd: folder, env });
  const { growth, leaked } = JSON.parse(stdout);
  expect(growth).toMatchObject({ worlds: 0, threads: 0, files: 0, handles: 0, listeners: 0, warnings: 0 });
  // Over eighty builds, the arrays may grow by less than half of one world's. The heap also gains compiled code.
  expect(growth.arrays).toBeLessThan(leaked.arrays / 2);
  expect(growth.heap).toBeLessThan(2e6);

  expect(leaked).toMatchObject({ worlds: 1, threads: 1, handles: 1, listeners: 1 });
  expect(leaked.files > 0).toBe(existsSync('/dev/fd'));
});
