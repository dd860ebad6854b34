import { join } from 'node:path';
import { expect, it } from 'vitest';
import { SHIPPED_MODELS } from '../../src/learn/model.js';
import { nodeFiles } from '../../src/node/files.js';
import { inBrowser } from '../support/browser.js';
import { findProgram, ROOT } from '../support/programs.js';
import { fingerprints } from './fingerprints.js';

const chromium = findProgram('chromium', 'chromium-browser', 'google-chrome');

it.skipIf(!chromium)(
  'samples the same bits in a browser as in Node',
  async () => {
    const { asset } = nodeFiles();
    const files = {};
    for (const name of SHIPPED_MODELS) files[`/models/${name}.model`] = await asset(`models/${name}.model`);
    const found = await inBrowser(
      chromium,
      { scripts: { '/main.js': join(ROOT, 'test/learn/fingerprints.ts') }, files },
      (page) =>
        page.evaluate(() =>
          globalThis.fingerprints(async (name) => new Uint8Array(await (await fetch(name)).arrayBuffer())),
        ),
    );
    expect(new Set(found).size).toBe(6);
    expect(found).toEqual(await fingerprints(asset));
  },
  90_000,
);
