import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { expect, test } from 'vitest';

test('a command whose reader has left ends well', async () => {
  const child = spawn(process.execPath, ['bin/verdure.cjs', 'build', '--help']);
  child.stdout.destroy();
  child.stderr.destroy();
  const [code] = await once(child, 'exit');
  expect(code).toBe(0);
});
