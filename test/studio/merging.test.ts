import { readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { serveStudio } from '../../src/studio-server/server.js';
import { parseRecipe } from '../../src/world/recipe/text.js';
import { scratchFolder } from '../support/programs.js';
import { readDatabases, writeDatabases } from './indexed-db.js';
import { CHROMIUM, fileHost, PATIENCE, PLAIN, type Studio, staticHost, studioBrowser } from './support.js';

const folder = scratchFolder();
const visit = studioBrowser();
const SITES =
  'sites:\n  - { name: camp, at: [900, 1000], radius: 30 }\n  - { name: port, at: [1100, 1000], radius: 30 }\n';

async function onFile(name: string, text = PLAIN) {
  const path = join(folder, name);
  const host = await fileHost(path, text);
  const read = () => readFileSync(path, 'utf8');
  return {
    path,
    host,
    read,
    studio: await visit(host),
    onDisk: () => expect.poll(() => parseRecipe(read()), PATIENCE),
  };
}

const fault = (studio: Studio) =>
  expect.poll(() => studio.page.locator('.recipe-panel .fault').allInnerTexts(), PATIENCE);
const status = (studio: Studio) => expect.poll(() => studio.status(), PATIENCE);

describe.skipIf(!CHROMIUM)('the studio and its recipe file', () => {
  it('keep a misspelt file’s text and the last good world, also in a browser that never saw it', async () => {
    const { studio, host, path, read, onDisk } = await onFile('misspelt.yaml');
    const heights = await studio.heights();
    const broken = `${PLAIN}sealevl: 3 # higher\n`;
    writeFileSync(path, broken);
    await studio.reload();
    const stranger = await visit(host);
    for (const one of [studio, stranger]) {
      expect([await one.recipe(), await one.heights(), await one.typed()]).toEqual([PLAIN, heights, broken]);
      await status(one).toMatch(/^Not saved: misspelt.yaml:8: sealevl/);
      await fault(one).toEqual([expect.stringMatching(/^Line 8: sealevl: unknown key. Did you mean "seaLevel"/)]);
    }
    await stranger.page.close();
    expect(read()).toBe(broken);
    await studio.stroke();
    await studio.write(broken.replace('sealevl', 'seaLevel'));
    await studio.click('Apply');
    await studio.saved();
    await onDisk().toMatchObject({ seaLevel: 3, strokes: { length: 1 } });
    expect(read()).toContain('# higher');
  });

  it('merge a stroke that was drawn while the file was broken, over a reload', async () => {
    const { studio, path, read, onDisk } = await onFile('broken.yaml');
    writeFileSync(path, `${PLAIN}climate: {\n`);
    await status(studio).toMatch(/^Not saved/);
    await studio.stroke();
    await status(studio).toMatch(/your edits are kept in this browser/);
    await studio.reload();
    writeFileSync(path, `${PLAIN}# Windy.\nclimate: { wind: { from: 90 } }\n`);
    await onDisk().toMatchObject({ climate: { wind: { from: 90 } }, strokes: { length: 1 } });
    await studio.saved();
    expect([await studio.recipe(), read().includes('# Windy.\nclimate')]).toEqual([read(), true]);
  });

  it('ask about a true clash, and write nothing until it is settled', async () => {
    const { studio, path, read, onDisk } = await onFile('clash.yaml');
    writeFileSync(path, '[');
    await status(studio).toMatch(/^Not saved/);
    await studio.change(() => studio.type('Seed', '5'));
    await studio.change(() => studio.type('Sea level', '2'));
    const outside = `${PLAIN.replace('seed: 3', 'seed: 6')}season: winter\n`;
    writeFileSync(path, outside);
    expect(await studio.page.locator('.clash').innerText()).toMatch(/^seed\s+The studio\s+5\s+clash.yaml\s+6$/);
    await studio.click('Later');
    expect([read(), await studio.status()]).toEqual([outside, expect.stringMatching(/^Not saved/)]);
    for (const name of ['Choose', 'The studio', 'Merge']) await studio.click(name);
    await onDisk().toMatchObject({ seed: 5, seaLevel: 2, season: 'winter' });

    await studio.saved();
    rmSync(path);
    await studio.click('Write it again');
    await studio.saved();
    expect(read()).toBe(await studio.recipe());
  });

  it('stay alike under quick edits in two tabs', async () => {
    const { studio, read, onDisk } = await onFile('tabs.yaml');
    const other = await studio.tab();
    const typing = async (one: Studio, label: string) => {
      for (let value = 11; value <= 16; value++) await one.type(label, String(value));
    };
    await Promise.all([typing(studio, 'Seed'), typing(other, 'Sea level')]);
    await onDisk().toMatchObject({ seed: 16, seaLevel: 16 });
    for (const one of [studio, other]) {
      await expect.poll(() => one.recipe(), PATIENCE).toBe(read());
      await one.saved();
    }
  });

  it('keep an edit to a world with a lock while the server is stopped, and show it afterwards', async () => {
    const text = `${PLAIN}locks:\n  - { at: [800, 800], size: [300, 300], seed: 3 }\n`;
    const { studio, host, path, onDisk } = await onFile('outage.yaml', text);
    const heights = await studio.heights();
    visit.allow(/ERR_(CONNECTION|INCOMPLETE)/);
    await host.close();
    await studio.type('Seed', '44');
    await studio.page.getByText('Your edits will show then').waitFor();
    const restarted = await serveStudio(path, Number(new URL(host.url).port));
    await onDisk().toMatchObject({ seed: 44 });
    await expect.poll(() => studio.heights(), PATIENCE).not.toEqual(heights);
    await studio.page.close();
    await restarted.close();
  });

  it('share one stream of events among tabs, so that none lacks a connection', async () => {
    const { studio, path } = await onFile('streams.yaml');
    const streams: string[] = [];
    studio.page.context().on('request', (request) => request.url().endsWith('/events') && streams.push(request.url()));
    const other = await studio.tab();
    await studio.change(() =>
      studio.drop({ 'own.yaml': `${PLAIN}seaLevel: 1\n` }).then(() => studio.click('New world')),
    );
    await other.change(async () => writeFileSync(path, `${PLAIN}seaLevel: 2\n`));
    expect(streams).toEqual([]);
    await studio.page.close();
    await other.change(async () => writeFileSync(path, `${PLAIN}seaLevel: 3\n`));
  });

  it('leave the file alone when the browser holds a text of it that can no longer be read', async () => {
    const { studio, host, read } = await onFile('outdated.yaml');
    await studio.saved();
    const stored = JSON.stringify(await readDatabases(studio.page)).replaceAll('seed: 3', 'formerKey: 3');
    await studio.page.close();
    const later = await visit({ ...host, url: `${host.url}api/recipe` }, { isStudio: false });
    visit.allow(/404/);
    await writeDatabases(later.page, JSON.parse(stored));
    await later.page.goto(host.url);
    await later.saved();
    expect([read(), await later.recipe(), await later.status()]).toEqual([PLAIN, PLAIN, 'Saved to outdated.yaml']);
  });

  it('keep a JSON file as JSON when a YAML recipe replaces it', async () => {
    const { studio, read } = await onFile(
      'world.json',
      JSON.stringify({ simulation: 65, scatter: { enabled: false } }),
    );
    await studio.drop({ 'other.yaml': PLAIN });
    await studio.change(() => studio.click('Replace'));
    await studio.saved();
    expect(JSON.parse(read())).toMatchObject({ seed: 3, resolution: 65 });
  });

  it('never write one project over another when the server is started again', async () => {
    const { studio, host, path, read, onDisk } = await onFile('first.yaml');
    const [second, port] = [join(folder, 'second.yaml'), Number(new URL(host.url).port)];
    const text = PLAIN.replace('seed: 3', 'seed: 99');
    writeFileSync(second, text);
    for (const seed of ['4', '5', '6']) await studio.change(() => studio.type('Seed', seed));
    await studio.saved();
    visit.allow(/ERR_(CONNECTION|INCOMPLETE)/);
    await host.close();
    const restarted = await serveStudio(second, port);
    await status(studio).toMatch(/now has second.yaml open/);
    for (let twice = 0; twice < 2; twice++) await studio.change(() => studio.click('Undo'));
    await studio.change(() => studio.click('Open second.yaml'));
    await status(studio).toBe('Saved to second.yaml');
    expect([await studio.button('Undo').isDisabled(), readFileSync(second, 'utf8')]).toEqual([true, text]);
    expect(read()).toContain('seed: 6');
    await restarted.close();
    const again = await serveStudio(path, port);
    await studio.reload();
    await onDisk().toMatchObject({ seed: 4 });
    await studio.page.close();
    await again.close();
  });
});

describe.skipIf(!CHROMIUM)('typed text', () => {
  it('merges with what was done while it had a fault, and outlives a reload', async () => {
    const { studio, read, onDisk } = await onFile('typed.yaml');
    await studio.write(`${PLAIN}season: autum # golden\n`);
    await studio.click('Apply');
    await fault(studio).toEqual([expect.stringMatching(/^Line 8: season: .*Did you mean "autumn"/)]);
    await studio.page.locator('.cm-lint-marker-error').waitFor();
    await studio.stroke();
    await studio.click('Setup');
    await studio.change(() => studio.type('Seed', '9'));
    await status(studio).toBe('Saved to typed.yaml, and the typed text in this browser');
    await studio.reload();
    expect(await studio.typed()).toBe(`${PLAIN}season: autum # golden\n`);
    await studio.write(`${PLAIN}season: autumn # golden\n`);
    await studio.change(() => studio.page.keyboard.press('Control+Enter'));
    await onDisk().toMatchObject({ season: 'autumn', seed: 9, strokes: { length: 1 } });
    expect([await studio.typed(), read().includes('autumn # golden')]).toEqual([read(), true]);
  });

  it('stays, with the fault at its line, when it names a site, a biome or a file wrongly', async () => {
    const { studio, read } = await onFile('names.yaml');
    const heights = await studio.heights();
    const slips = [
      [`${SITES}roads:\n  - { between: [camp, prot] }\n`, 12, 'prot'],
      ['seaLevel: 1\nsketch:\n  - { paint: biome, biome: desret, points: [[900, 900]] }\n', 10, 'desret'],
      ['seaLevel: 1\nbase:\n  type: file\n  path: nothing.tif\n', 11, 'nothing.tif'],
    ] as const;
    for (const [lines, line, name] of slips) {
      await studio.write(PLAIN + lines);
      await studio.click('Apply');
      await fault(studio).toEqual([expect.stringMatching(`^Line ${line}: .*${name}`)]);
      await studio.ready();
      await studio.saved();
      expect([await studio.typed(), read(), await studio.heights()]).toEqual([PLAIN + lines, PLAIN, heights]);
    }
    await studio.click('Discard');
    expect(await studio.typed()).toBe(PLAIN);
    await studio.click('Undo');
    expect(await studio.typed()).toBe(PLAIN + slips[2][0]);
  });

  it('shows the last good world for a file that is valid but makes none, and leaves the file', async () => {
    const { studio, path, read } = await onFile('hopeless.yaml');
    const heights = await studio.heights();
    await studio.saved();
    const text = `${PLAIN}base: { type: file, path: nothing.tif }\n`;
    writeFileSync(path, text);
    await studio.page.getByText('This recipe makes no world').waitFor();
    await studio.reload();
    expect([await studio.heights(), await studio.typed(), read()]).toEqual([heights, text, text]);
    await fault(studio).toEqual([expect.stringMatching(/^Line 8: /)]);
  });

  it('has line numbers and completes from the schema, takes no shortcut’s keys, and asks about a clash', async () => {
    const studio = await visit(await staticHost(), { stored: { recipe: PLAIN } });
    const { keyboard } = studio.page;
    await studio.write(`${PLAIN}`.replace('seed: 3', 'seed: 4'));
    for (const [letters, option] of [
      ['seas', 'season'],
      ['win', 'winter'],
    ]) {
      await keyboard.type(letters);
      await studio.page.getByRole('option', { name: new RegExp(`^${option}`) }).click();
    }
    expect(await studio.typed()).toMatch(/\nseason: winter$/);
    expect(await studio.page.locator('.cm-lineNumbers').innerText()).toMatch(/1\s+2\s+3\s+4\s+5\s+6\s+7\s+8$/);
    await studio.editor.focus();
    for (const line of ['', 'climate:']) await keyboard.insertText(line).then(() => keyboard.press('Enter'));
    expect(await studio.typed()).toMatch(/\nclimate:\n {2}$/);
    await studio.click('Setup');
    await studio.change(() => studio.type('Seed', '5'));
    for (const name of ['Recipe', 'Apply', 'The text']) await studio.click(name);
    await studio.change(() => studio.click('Merge'));
    expect(parseRecipe(await studio.recipe())).toMatchObject({ seed: 4, season: 'winter' });
  });
});
