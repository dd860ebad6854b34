import * as z from 'zod';
import { InputError } from '../core/errors.js';
import { rangeOf } from '../core/grid.js';
import { hash } from '../core/hash.js';
import { hypot, lerp } from '../core/maths.js';
import { quantity, share, wholeNumber } from '../core/parameter.js';
import { blur } from '../core/resample.js';
import type { Source, SourceContext } from '../core/source.js';
import type { Window } from '../core/window.js';
import { defineSource } from '../graph/registry.js';
import { checksumOf } from './container.js';
import { coverMapSchema, openCoverMap } from './cover-maps.js';
import { generateMaps, latentOf } from './dcgan/generator.js';
import { SIDE } from './dcgan/shape.js';
import { applyTaps, cubic, series, type Taps, tapsAt } from './filters.js';
import { type DcganModel, decodeModel, readModelBytes, type SeamlessModel, SHIPPED_MODELS } from './model.js';
import { landformIndex } from './sampling.js';
import { EndlessGround, type LandformRegion } from './seamless/endless-ground.js';
import { sampleOnThreads } from './seamless/on-threads.js';

const landform = z.string().min(1);
const distance = quantity('m', -1e8, 1e8, 'A distance');

/** The fields of a recipe's `learned` source. */
export const learnedOptions = {
  landform: landform
    .meta({
      description:
        "One of the model's landforms, by default its first. The shipped ones are alps, hills, canyon, desert, tropical and glacial",
    })
    .optional(),
  model: z
    .string()
    .min(1)
    .meta({
      description: 'A shipped model (landforms, alps-dcgan), or a file from `verdure learn train`',
      control: 'file',
      pathPattern: `^(?!(${SHIPPED_MODELS.join('|')})$)`,
    })
    .default('landforms'),
  regions: z
    .array(
      z.strictObject({ landform: landform.meta({ description: 'The landform of this region' }), map: coverMapSchema }),
    )
    .max(7)
    .meta({ description: 'Other landforms, each laid over the earlier ones where its map directs' })
    .default([]),
  morph: z
    .strictObject({
      seed: wholeNumber(0, 0xffffffff, 'The seed of the other ground'),
      landform: landform.meta({ description: 'Its landform, if that differs too' }).optional(),
      amount: share('0 is this ground, and 1 the other').default(0.5),
    })
    .meta({ description: 'Makes ground that lies between this one and another' })
    .optional(),
  scale: quantity('', 0.01, 100, 'Shrinks or enlarges the land in all three directions, so slopes stay true').default(
    1,
  ),
  relief: quantity('', 0, 10, "Stretches heights about the landform's mean").default(1),
  meanHeight: quantity(
    'm',
    -10_000,
    10_000,
    "The height of the landform's mean; by default that of the real ground, times the scale",
  ).optional(),
  origin: z
    .tuple([distance, distance])
    .meta({ unit: 'm', description: 'Moves the world east and north over the endless ground' })
    .default([0, 0]),
  fineDetail: quantity(
    '',
    0,
    2,
    "The strength of relief that is finer than the model's cells, which repeats its finest level",
  ).default(0.6),
};

export type LearnedOptions = z.output<z.ZodObject<typeof learnedOptions>>;

/** In cells of the model. A wider world would take seconds to lay out even for a thumbnail. */
const VAST_WORLD = 16_000;

export interface LearnedSource extends Source {
  readonly landforms: readonly string[];
  /** World metres between the model's samples. */
  readonly cell: number;
  readonly meanHeight: number;
  /** Nearly all of the ground lies between these heights. */
  readonly heightRange: readonly [number, number];
}

interface Heights {
  readonly mean: number;
  readonly range: readonly [number, number];
  readonly fingerprints: readonly string[];
  /** In the model's metres. */
  sample(window: Window): Float32Array;
  sampleOn?: Source['sampleOn'];
}

async function endlessHeights(model: SeamlessModel, options: LearnedOptions, context: SourceContext): Promise<Heights> {
  const { seed } = context;
  const first = landformIndex(model, options.landform);
  const { morph } = options;
  const second = landformIndex(model, morph?.landform ?? options.landform);
  const overlays: (LandformRegion & { fingerprint: string })[] = [];
  if (morph) overlays.push({ landform: second, seed: morph.seed, cover: () => morph.amount, fingerprint: '' });
  for (const [i, region] of options.regions.entries())
    overlays.push({
      landform: landformIndex(model, region.landform),
      ...(await openCoverMap(region.map, hash(seed, i, 1), context)),
    });
  const cell = model.cell * options.scale;
  const { origin, fineDetail } = options;
  const layout = {
    seed,
    landform: first,
    cell,
    origin,
    fineDetail,
    vast: Math.max(...context.size) > VAST_WORLD * cell,
  };
  const ground = new EndlessGround(model, { ...layout, overlays });
  const used = [first, ...overlays.map(({ landform }) => landform)].map((index) => model.landforms[index]);
  return {
    mean: lerp(model.landforms[first].meanHeight, model.landforms[second].meanHeight, morph?.amount ?? 0),
    range: rangeOf(
      used.flatMap(({ valleys, deviation }) => valleys.to.flatMap((to) => [to - deviation, to + deviation])),
    ),
    fingerprints: overlays.map(({ fingerprint }) => fingerprint),
    sample: (window) => ground.sample(window),
    sampleOn: overlays.length > 0 ? undefined : (pool, window) => sampleOnThreads(pool, model, layout, window),
  };
}

/** The paper's network makes one small map, which is stretched over the world and mirrored beyond it. */
function singleMapHeights(model: DcganModel, options: LearnedOptions, { seed, size, role }: SourceContext): Heights {
  if ((options.landform ?? options.morph?.landform) !== undefined || options.regions.length > 0)
    throw new InputError(
      `${options.model} is the paper's network, which has no landforms. Leave out "landform" and "regions", or use a seamless model.`,
    );
  const { seed: other = seed, amount = 0 } = options.morph ?? {};
  const to = latentOf(other);
  // A plain mean of two latent vectors is shorter than any that the network was trained on.
  const length = other === seed ? 1 : hypot(1 - amount, amount);
  const latent = latentOf(seed).map((from, i) => ((1 - amount) * from + amount * to[i]) / length);
  // Transposed convolutions leave a chequer pattern, which would become ripples on the ground.
  const map = blur(generateMaps(model, [latent])[0], 1);
  const last = SIDE - 1;
  const cell = role === 'example' ? model.cell * options.scale : Math.max(...size) / last;
  const taps = (positions: number[]): Taps =>
    tapsAt(
      positions.map((at) => last - Math.abs((Math.abs(at) % (2 * last)) - last)),
      SIDE,
      2,
      cubic,
    );
  const sample = ({ spacing, west, north, columns, rows }: Window): Float32Array => {
    const across = taps(series(columns, west).map((i) => (options.origin[0] + i * spacing) / cell));
    return applyTaps(
      map,
      across,
      taps(series(rows, north, -1).map((i) => last - (options.origin[1] + i * spacing) / cell)),
    ).data;
  };
  return { mean: model.meanHeight, range: rangeOf(map.data), fingerprints: [], sample };
}

export async function openLearned(options: LearnedOptions, context: SourceContext): Promise<LearnedSource> {
  const bytes = await readModelBytes(options.model, context.host.files);
  const model = decodeModel(bytes, options.model);
  const heights =
    model.network === 'seamless'
      ? await endlessHeights(model, options, context)
      : singleMapHeights(model, options, context);
  const gain = options.scale * options.relief;
  const meanHeight = options.meanHeight ?? heights.mean * options.scale;
  const shift = meanHeight - heights.mean * gain;
  const inWorld = (data: Float32Array): Float32Array => {
    for (let i = 0; i < data.length; i++) data[i] = data[i] * gain + shift;
    return data;
  };
  const { sampleOn } = heights;
  return {
    fingerprint: [checksumOf(bytes.subarray(0, -4)), ...heights.fingerprints].join(' '),
    credits: model.credits,
    landforms: model.network === 'seamless' ? model.landforms.map(({ name }) => name) : [],
    cell: model.cell * options.scale,
    meanHeight,
    heightRange: [heights.range[0] * gain + shift, heights.range[1] * gain + shift],
    sample: (window) => inWorld(heights.sample(window)),
    sampleOn: sampleOn && (async (pool, window) => inWorld(await sampleOn(pool, window))),
  };
}

export const learnedSource = defineSource({
  id: 'learned',
  description: 'Endless ground from a model trained on real land.',
  parameters: z.strictObject(learnedOptions),
  open: openLearned,
});
