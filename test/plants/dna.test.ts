import { createHash } from 'node:crypto';
import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { InputError } from '../../src/core/errors.js';
import { parseDna, writeDnaJson } from '../../src/plants/dna.js';
import { dnaFromBytes, writeDnaBytes } from '../../src/plants/dna-binary.js';
import { HABITATS } from '../../src/plants/dna-schema.js';
import { PATTERNS } from '../../src/plants/genes/gene.js';
import { genesOf, KINDS } from '../../src/plants/genes/genome.js';
import { makeSeed } from '../../src/plants/seed.js';
import { speciesDna } from '../../src/plants/species.js';
import { anyDna, edited, NAMES } from './support.js';

describe('the two forms of DNA', () => {
  it.each(['flower', 'conifer', 'rock'] as const)('keep any %s exactly', (kind) => {
    const name = fc
      .string({ unit: 'grapheme', minLength: 1, maxLength: 8 })
      .filter((text) => text.length <= 80 && !/\p{Cc}/u.test(text));
    const survives = fc.property(fc.oneof(anyDna(kind, 'usual'), anyDna(kind, 'limits')), name, (unnamed, name) => {
      const dna = { ...unnamed, name };
      expect(parseDna(writeDnaJson(dna))).toEqual(dna);
      expect(parseDna(writeDnaJson(dna, { everyGene: true }))).toEqual(dna);
      expect(dnaFromBytes(writeDnaBytes(dna))).toEqual(dna);
    });
    fc.assert(survives, { numRuns: 25, seed: 1 });
  });

  it('keep a name of the most bytes', () => {
    const dna = parseDna({ name: `${'🌸'.repeat(63)}abc` });
    expect(dnaFromBytes(writeDnaBytes(dna))).toEqual(dna);
  });

  it('keep every species', () => {
    for (const dna of NAMES.map(speciesDna)) {
      expect(dnaFromBytes(writeDnaBytes(dna))).toEqual(dna);
      expect(parseDna(writeDnaJson(dna))).toEqual(dna);
    }
  });

  it('fit 350 genes and the longest name in 3,000 bytes', () => {
    expect(genesOf('flower').length).toBeGreaterThanOrEqual(350);
    for (const kind of KINDS)
      expect(writeDnaBytes(parseDna({ kind, name: '花'.repeat(80) })).length).toBeLessThan(3000);
  });

  // Stored files depend on this order and on the defaults. A change needs a new version and a reader for the old one.
  it('have not drifted within version 1', () => {
    const loci = KINDS.map((kind) =>
      genesOf(kind).map((gene) => [gene.part, gene.name, gene.grows, gene.value, gene.start, gene.startShare]),
    );
    const layout = JSON.stringify([KINDS, HABITATS, PATTERNS, loci]);
    expect(createHash('sha256').update(layout).digest('hex').slice(0, 16)).toBe('cebe89d0c5e85ad8');
  });

  it('read JSON as editors save it', () => {
    const tulip = speciesDna('tulip');
    const text = `\uFEFF${writeDnaJson(tulip).replaceAll('\n', '\r\n')}`;
    expect(dnaFromBytes(Buffer.from(text))).toEqual(tulip);
    expect(dnaFromBytes(Buffer.from(text, 'utf16le'))).toEqual(tulip);
  });

  it('give a single value its usual start', () => {
    const { genes } = parseDna({ genes: { stem: { length: 2, colour: '#F80' }, petals: { angle: 90, curl: [1, 2] } } });
    expect(genes.stem).toMatchObject({ length: [0.08, 2], colour: ['#ff8800', '#ff8800'] });
    expect(genes.petals).toMatchObject({ angle: [35, 90], curl: [1, 2] });
  });
});

describe('bad DNA', () => {
  it.each([
    [{ genes: { petals: { count: 2.5 } } }, /gene petals\.count must be a whole number from 0 to 4000, not 2\.5/],
    [{ genes: { petals: { colour: 'red' } } }, /gene petals\.colour must be a colour.*not "red"/],
    [{ genes: { stem: { length: [1, -2] } } }, /gene stem\.length must be a number from 0 to 7\.85 m.*not \[1,-2\]/],
    [{ genes: { stem: { length: Number.NaN } } }, /stem\.length.*not NaN/],
    [{ genes: { petals: { pattern: 'tartan' } } }, /petals\.pattern must be one of plain/],
    [{ genes: { petals: { color: '#fff' } } }, /no gene "petals\.color".*Did you mean "colour"/],
    [{ genes: { petal: {} } }, /no part "petal".*Did you mean "petals"/],
    [{ genes: { stem: 3 } }, /stem must be an object/],
    [{ stem: {} }, /unknown key "stem"/],
    [{ name: '🌸'.repeat(64) }, /"name" must be text.* at most 255 bytes/],
    [{ name: 'rose\u001b[2J' }, /"name" must be text.* control character/],
    [{ name: '' }, /"name" must be text of 1 to 80/],
    [{ kind: 'tree' }, /"kind" must be one of flower, broadleaf/],
    [{ version: 2, novelty: true }, /version 2 is newer/],
    ['{"genes": ', /not valid JSON/],
    ['{\n"kind": "rock",\n}', /not valid JSON: .* on line 3/],
    ['[]', /must be an object/],
  ])('%j is refused with its cause', (input, message) => {
    expect(() => parseDna(input)).toThrow(InputError);
    expect(() => parseDna(input)).toThrow(message);
  });

  it('in binary is refused when cut, changed or newer', () => {
    const bytes = writeDnaBytes(speciesDna('rose'));
    for (const length of [4, 5, 8, 100, bytes.length - 1])
      expect(() => dnaFromBytes(bytes.slice(0, length))).toThrow(/damaged/);
    expect(() => dnaFromBytes(bytes.with(200, bytes[200] ^ 1))).toThrow(/damaged/);
    expect(() => dnaFromBytes(bytes.with(4, 2))).toThrow(/version 2 is newer/);
  });

  it('that would pass the triangle limit is refused when the seed is made', () => {
    const monster = edited('rose', { 'petals.count': 4000, 'inflorescence.count': 8000 });
    expect(() => makeSeed(monster)).toThrow(
      /limit is 250000\. Lower inflorescence\.count \(8000\), petals\.count \(4000\)/,
    );
    expect(() => makeSeed(edited('oak', { 'foliage.count': 400000 }))).toThrow(/foliage\.count/);
  });

  it('is caught when it was edited after it was read', () => {
    const dna = speciesDna('rose');
    dna.genes.petals.count = -3;
    expect(() => makeSeed(dna)).toThrow(/gene petals\.count/);
    expect(() => writeDnaBytes(dna)).toThrow(/gene petals\.count/);
  });

  it('names the nearest species', () => {
    expect(() => speciesDna('sunflwer')).toThrow('Did you mean "sunflower"?');
    expect(() => speciesDna('constructor')).toThrow(InputError);
    expect(speciesDna('Scots Pine').name).toBe('scots-pine');
  });
});
