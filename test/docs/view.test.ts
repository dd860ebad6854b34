import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { inBrowser } from '../support/browser.js';
import { blocksIn, pageText } from '../support/manual.js';
import { findProgram, ROOT, scratchFolder } from '../support/programs.js';

const folder = scratchFolder();
const chromium = findProgram('chromium', 'google-chrome');
const quoted = (path: string) => JSON.stringify(join(ROOT, path));

test.skipIf(!chromium)("the 3D view's page has code that runs", async () => {
  const blocks = blocksIn(pageText('docs/view.md')).filter(({ language }) => language === 'js');
  const script = `
    import { ACESFilmicToneMapping, Object3D, PerspectiveCamera, Scene } from ${quoted('node_modules/three/build/three.module.js')};
    import { generate as real } from ${quoted('dist/entries/index.js')};
    import { Landscape, WorldView } from ${quoted('dist/entries/three.js')};
    document.body.innerHTML = '<canvas style="width: 16px; height: 16px"></canvas>';
    const provider = await real({ size: 2000, simulation: 65, scatter: { enabled: false } });
    const generate = async () => provider;
    const [scene, camera, player, seconds, x, y] = [new Scene(), new PerspectiveCamera(), new Object3D(), 0, 1000, 1000];
    ${blocks.map(({ code }) => code.replace(/^import .*/gm, '')).join('\nconst { renderer } = view;\n')}
    globalThis.result = { mode: view.controls.mode, isAdded: scene.children[0] === landscape };`;
  writeFileSync(join(folder, 'main.js'), script);
  const result = await inBrowser(chromium, { scripts: { '/main.js': join(folder, 'main.js') } }, async (page) =>
    (await page.waitForFunction('globalThis.result', null, { timeout: 0, polling: 100 })).jsonValue(),
  );
  expect(result).toEqual({ mode: 'walk', isAdded: true });
});
