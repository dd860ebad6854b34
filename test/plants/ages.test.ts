import { validateBytes } from 'gltf-validator';
import { describe, expect, it } from 'vitest';
import { plantsToGlb } from '../../src/export/plant-gltf.js';
import { nodeCodecs } from '../../src/node/codecs.js';
import { growPlant, growWith } from '../../src/plants/model.js';
import { AGES, LOG_REACH } from '../../src/plants/options.js';
import { expectSound } from './support.js';

const along = ({ geometry }, axis) => geometry.positions.filter((_, at) => at % 3 === axis);

describe.each(['oak', 'birch', 'spruce', 'redwood'])('the ages of %s', (name) => {
  const painted = [[], [], []];
  const grown = (form, lod = 0, seed = 4) => growWith(name, { form, lod, seed }, painted[lod]);

  it('have their sizes, and only the living have leaves or sway', () => {
    const [mature, sapling, veteran, snag, log, stump] = ['mature', ...AGES].map((form) => grown(form));
    expect(sapling.height).toSatisfy((metres) => metres > 3 && metres < 6);
    expect(veteran.height).toBeGreaterThan(mature.height);
    expect(snag.height / mature.height).toSatisfy((share) => share > 0.2 && share < 0.75);
    expect(stump.height).toBeLessThan(0.12 * mature.height);
    for (const { materials, geometry } of [snag, log, stump]) {
      expect(materials).toEqual([mature.materials[0]]);
      expect(geometry.wind.every((weight) => weight === 0)).toBe(true);
    }
  });

  it.each([1, 20, 300])('include a log that lies along X, partly sunk: seed %i', (seed) => {
    const log = grown('log', 2, seed);
    for (const end of [-Math.min(...along(log, 0)), Math.max(...along(log, 0))])
      expect(end).toSatisfy((metres) => metres > 0.7 * LOG_REACH && metres < 1.1 * LOG_REACH);
    expect(Math.min(...along(log, 1))).toSatisfy((metres) => metres < 0 && metres > -0.4);
  });

  it('are sound at every level, and pass gltf-validator', async () => {
    const models = [0, 1, 2].flatMap((lod) => AGES.map((form) => grown(form, lod)));
    for (const { geometry } of models) expectSound(geometry, 90);
    const { issues } = await validateBytes(plantsToGlb(models, nodeCodecs));
    expect(issues.messages.filter(({ severity }) => severity < 2)).toEqual([]);
  });
});

it('a form changes only trees, and a misspelt one is refused', () => {
  for (const name of ['hazel', 'tulip', 'boulder'])
    expect(growPlant(name, { lod: 2, form: 'log' }).geometry).toEqual(growPlant(name, { lod: 2 }).geometry);
  expect(() => growPlant('oak', { form: 'stomp' })).toThrow(/form must be one of .*Did you mean "stump"/);
});
