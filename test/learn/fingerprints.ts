import * as z from 'zod';
import { portableCodecs } from '../../src/core/portable-codecs.js';
import { checksumOf } from '../../src/learn/container.js';
import { learnedOptions, openLearned } from '../../src/learn/source.js';

/** Checksums of a few samples; it runs in Node and in a page. */
export async function fingerprints(asset) {
  const host = { files: { asset }, codecs: portableCodecs, cores: 1 };
  const mixed = { landform: 'canyon', regions: [{ landform: 'glacial', map: { type: 'patches', size: 5000 } }] };
  const found = [];
  for (const options of [{}, mixed, { model: 'alps-dcgan' }]) {
    const source = await openLearned(z.object(learnedOptions).parse(options), {
      seed: 9,
      size: [9000, 9000],
      role: 'base',
      host,
    });
    for (const spacing of [20, 70])
      found.push(checksumOf(source.sample({ spacing, west: -5, north: 120, columns: 129, rows: 129 })));
  }
  return found;
}

globalThis.fingerprints = fingerprints;
