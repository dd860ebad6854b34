import fc from 'fast-check';
import { expect, it } from 'vitest';
import { InputError } from '../../src/core/errors.js';
import { pack } from '../../src/learn/container.js';
import { decodeModel, encodeModel, readModelBytes, SHIPPED_MODELS } from '../../src/learn/model.js';
import { host } from './support.js';

const bytes = new Uint8Array(await readModelBytes('landforms', host.files));
const model = decodeModel(bytes, 'm');

it('ships under 10 MB of weights, each with its credits and training record', async () => {
  const files = await Promise.all(SHIPPED_MODELS.map((name) => readModelBytes(name, host.files)));
  expect(files[0].length + files[1].length).toBeLessThan(10e6);
  for (const file of files) {
    const { credits, training } = decodeModel(file, 'm');
    expect(credits).toContain('AW3D30 (JAXA)');
    expect(training.images).toBe(training.steps * training.settings.batch);
  }
});

it('reads back what it writes', () => {
  expect(decodeModel(encodeModel(model), 'm')).toEqual(model);
});

it('refuses a file with any byte changed, or cut anywhere', () => {
  const place = fc.oneof(fc.nat(40), fc.nat(bytes.length - 1));
  const property = fc.property(place, fc.integer({ min: 1, max: 255 }), (at, flip) => {
    expect(() => decodeModel(bytes.with(at, bytes[at] ^ flip), 'm')).toThrow(InputError);
    expect(() => decodeModel(bytes.subarray(0, at), 'm')).toThrow(InputError);
  });
  fc.assert(property, { seed: 1, numRuns: 150 });
});

it('says what is wrong with a foreign, newer or unsound file', () => {
  const refusal = (given) => expect(() => decodeModel(given, 'm'));
  refusal(new TextEncoder().encode('PK\x03\x04 a zip of some other weights')).toThrow(/m: it is not a Verdure model/);
  refusal(bytes.with(Buffer.from(bytes).indexOf('"version":1') + 10, 50)).toThrow(/version 2.*Upgrade Verdure/);
  refusal(pack('checkpoint', {}, {})).toThrow(/a checkpoint, not a model/);
  refusal(encodeModel({ ...model, width: 64 })).toThrow(/damaged; g0.weights should hold/);
  refusal(encodeModel({ ...model, landforms: [] })).toThrow(/header is incomplete/);
  refusal(
    encodeModel({ ...model, weights: { ...model.weights, depth: model.weights.depth.with(0, Number.NaN) } }),
  ).toThrow(/not numbers/);
});
