import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it } from 'vitest';
import { crossDna } from '../../src/plants/breeding.js';
import { dnaFromBytes } from '../../src/plants/dna-binary.js';
import { scratchFolder, verdure } from '../support/programs.js';

const folder = scratchFolder();
const plant = (line: string) => verdure(['plant', ...line.split(' ')], folder);
const read = (name: string) => readFileSync(join(folder, name));

it('lists the species with their kinds', () => {
  const species = JSON.parse(plant('list --json').stdout);
  expect(species).toContainEqual(expect.objectContaining({ name: 'rose', kind: 'flower' }));
  expect(species).toContainEqual(expect.objectContaining({ name: 'spruce', kind: 'conifer' }));
});

it('crosses two species, and grows the same model from either form of the child', () => {
  for (const form of ['json', 'dna']) {
    expect(plant(`cross rose lily --seed 4 --out child.${form}`).status).toBe(0);
    expect(dnaFromBytes(read(`child.${form}`))).toEqual(crossDna('rose', 'lily', { seed: 4 }));
    const { stdout } = plant(
      `grow child.${form} --seed 2 --age 0.9 --season autumn --lod 1 --out models/${form}.glb --json`,
    );
    expect(JSON.parse(stdout)).toMatchObject({ name: 'rose-x-lily', path: `models/${form}.glb` });
  }
  expect(read('models/json.glb').toString('latin1', 0, 4)).toBe('glTF');
  expect(read('models/json.glb').equals(read('models/dna.glb'))).toBe(true);
});

it('writes out DNA to edit, and makes up new DNA', () => {
  plant('dna tulip --out tall.json');
  const dna = JSON.parse(read('tall.json').toString());
  dna.genes.stem.length = 3;
  writeFileSync(join(folder, 'tall.json'), JSON.stringify(dna));
  expect(plant('dna tulip --out tall.json')).toMatchObject({ status: 2, stderr: expect.stringContaining('--force') });
  expect(JSON.parse(plant('grow tall.json --lod 2 --out tall.glb --json').stdout).height).toBeGreaterThan(2.5);
  expect(plant('dna tulip --out tall.json --force').status).toBe(0);
  expect(JSON.parse(read('tall.json').toString()).genes.stem.length).not.toBe(3);
  expect(JSON.parse(plant('random conifer --out new.json --json').stdout).kind).toBe('conifer');
});

it.each([
  ['grow sunflwer --out no.glb', 'Did you mean "sunflower"?'],
  ['grow missing.json --out no.glb', 'missing.json: there is no such file'],
  ['grow broken.json --out no.glb', 'broken.json: gene petals.length must be'],
  ['grow oak --season fall --out no.glb', 'Did you mean "autumn"?'],
  ['grow oak --age 2 --out no.glb', 'from 0 to 1'],
  ['grow oak --out no.json', 'must end in .glb'],
  ['cross rose oak --out no.json', 'Flowers breed with flowers'],
])('refuses "%s" and writes nothing', (line, message) => {
  writeFileSync(join(folder, 'broken.json'), '{"genes": {"petals": {"length": "long"}}}');
  const { status, stderr, stdout } = plant(line);
  expect([status, stdout]).toEqual([2, '']);
  expect(stderr).toContain(message);
  expect(['no.glb', 'no.json'].some((name) => existsSync(join(folder, name)))).toBe(false);
});
