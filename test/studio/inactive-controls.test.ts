import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { parse } from 'yaml';
import { gridText } from '../support/grid-text.js';
import { scratchFolder } from '../support/programs.js';
import { CHROMIUM, fileHost, PATIENCE, studioBrowser, TINY } from './support.js';

const folder = scratchFolder();
const visit = studioBrowser();

describe.skipIf(!CHROMIUM)('a control that would have no effect', () => {
  it('is greyed out with the reason, can be reset, and comes back with its stage', async () => {
    writeFileSync(join(folder, 'hills.asc'), gridText(40, 40, 50));
    const text = `${TINY}base: { type: file, path: hills.asc }\nerosion: { glaciers: 2 }\n`;
    const studio = await visit(await fileHost(join(folder, 'world.yaml'), text));
    const isDisabled = (name: string) =>
      expect.poll(() => studio.page.getByRole('textbox', { name, exact: true }).isDisabled(), PATIENCE);
    const notes = () => studio.page.locator('.note.idle').allInnerTexts();
    await studio.stage('Eroded');
    await isDisabled('Glaciers').toBe(true);
    expect(await studio.page.getByRole('slider', { name: 'Hardness' }).inputValue()).toBe('500');
    await isDisabled('Scale').toBe(false);
    expect(await notes()).toContain('Greyed out, since erosion is off under a file base; set erosion.enabled to true.');

    await studio.change(() => studio.click('Reset Glaciers'));
    expect(parse(await studio.recipe()).erosion?.glaciers).toBeUndefined();
    await studio.change(() => studio.page.getByRole('switch', { name: 'Enabled' }).first().click());
    await isDisabled('Glaciers').toBe(false);
    expect(await notes()).toEqual([]);
  });
});
