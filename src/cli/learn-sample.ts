import * as z from 'zod';
import { InputError } from '../core/errors.js';
import { rangeOf } from '../core/grid.js';
import { Pool } from '../core/pool.js';
import { sampleSource } from '../core/source.js';
import { OutputFiles } from '../disk/output-files.js';
import { encodeTiffParts } from '../formats/tiff-writer.js';
import { companionsOf, SOFTWARE } from '../formats/write-ground.js';
import { SIDE } from '../learn/dcgan/shape.js';
import { loadModel } from '../learn/model.js';
import { encodeContactSheet, shade } from '../learn/pictures.js';
import { learnedOptions, openLearned } from '../learn/source.js';
import { nodeCodecs } from '../node/codecs.js';
import { nodeHost } from '../node/host.js';
import { printJson, warn } from './terminal.js';

interface SampleOptions {
  readonly out: string;
  readonly model: string;
  readonly landform?: string;
  readonly seed: number;
  readonly resolution?: number;
  readonly size?: number;
  readonly preview?: string;
  readonly force?: boolean;
  readonly json?: boolean;
}

/** Fewer samples a side are done before threads could start. */
const THREADED_FROM = 800;

export async function sample(options: SampleOptions): Promise<void> {
  const { out, preview, seed } = options;
  if (!/\.tiff?$/i.test(out))
    throw new InputError(`${out}: the name must end in .tif. "verdure convert" makes other formats from it.`);
  if (preview !== undefined && !/\.png$/i.test(preview)) throw new InputError(`${preview}: the name must end in .png.`);
  if (options.model === '' || options.landform === '') throw new InputError('--model and --landform need a name.');
  const output = new OutputFiles(options.force);
  const host = nodeHost('.', output.reads);
  const model = await loadModel(options.model, host.files);
  // What an earlier file left beside this one would misplace it.
  const leftovers = companionsOf(out);
  await output.check([out, ...leftovers, ...(preview ? [preview] : [])]);
  const resolution = options.resolution ?? (model.network === 'dcgan' ? SIDE : 1025);
  const size = options.size ?? model.cell * ((model.network === 'dcgan' ? SIDE : resolution) - 1);
  const spacing = size / (resolution - 1);
  const chosen = z.object(learnedOptions).parse({ model: options.model, landform: options.landform });
  const source = await openLearned(chosen, { seed, size: [size, size], seaLevel: 0, role: 'base', host, warn });
  const sides = { columns: resolution, rows: resolution };
  const pool = new Pool(host, source.sampleOn && resolution > THREADED_FROM ? Math.min(host.cores, 8) : 1);
  const grid = await sampleSource(source, { ...sides, spacing, west: 0, north: resolution - 1 }, pool).finally(() =>
    pool.close(),
  );

  const layout = {
    ...sides,
    rowsPerStrip: 64,
    compression: 'none',
    west: 0,
    north: size,
    cellSize: [spacing, spacing],
    credit: source.credits?.join('; ') || undefined,
    software: SOFTWARE,
  } as const;
  await output.write([
    { path: out, content: encodeTiffParts(grid, layout, nodeCodecs) },
    ...leftovers.map((path) => ({ path, content: null })),
    ...(preview ? [{ path: preview, content: encodeContactSheet([[shade(grid, spacing)]], nodeCodecs) }] : []),
  ]);
  const [min, max] = rangeOf(grid.data);
  if (options.json) printJson({ out, resolution, cellSize: spacing, min, max, credits: source.credits ?? [] });
  else
    console.log(
      `Wrote ${out}: ${resolution} x ${resolution} samples, ${Number(spacing.toPrecision(4))} m apart, from ${min.toFixed(0)} to ${max.toFixed(0)} m high.`,
    );
}
