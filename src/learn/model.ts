import * as z from 'zod';
import { InputError } from '../core/errors.js';
import { withFile } from '../core/files.js';
import type { Files } from '../core/host.js';
import { CONTAINER_LIMIT, damaged, pack, unpack } from './container.js';
import { LATENT, LAYERS, layerChannels, SEED_SIDE, TAPS } from './dcgan/shape.js';
import type { Arrays } from './graph/onnx.js';
import { HIDDEN_LAYERS, LEVELS, layerShapes } from './seamless/shape.js';
import { QUANTILES } from './seamless/valley-field.js';
import { settingsSchema } from './training/settings.js';

/** The models that ship with the package. */
export const SHIPPED_MODELS = ['landforms', 'alps-dcgan'] as const;

const positive = z.number().positive();
const knots = z.array(z.number()).length(QUANTILES.length);
const common = {
  cell: settingsSchema.shape.cell,
  width: settingsSchema.shape.width,
  credits: z.array(z.string()).optional(),
  // Only a record, so a later release may add settings to it.
  training: z
    .object({ settings: z.object(settingsSchema.shape), files: z.array(z.string()), steps: z.int(), images: z.int() })
    .optional(),
};
const landform = z.object({
  name: z.string(),
  meanHeight: z.number(),
  deviation: positive,
  rise: z.array(positive).length(LEVELS + 1),
  detail: z.array(positive).length(LEVELS),
  valleys: z.object({
    concavity: z.number().min(0).max(2),
    hillside: z.number().min(0).max(100),
    contrast: z.number().min(0).max(2),
    from: knots,
    to: knots,
  }),
});
const headerSchema = z.discriminatedUnion('network', [
  z.object({ network: z.literal('seamless'), ...common, landforms: z.array(landform).min(1) }),
  // Its output runs from -1 to 1, for `meanHeight` less and plus `halfRange`.
  z.object({ network: z.literal('dcgan'), ...common, meanHeight: z.number(), halfRange: positive }),
]);

type Header = z.output<typeof headerSchema>;
export type Model = Header & { readonly weights: Arrays };
export type SeamlessModel = Extract<Model, { network: 'seamless' }>;
export type DcganModel = Extract<Model, { network: 'dcgan' }>;

function weightCounts(header: Header): [string, number][] {
  const layer = (index: number, weights: number, channels: number | undefined): [string, number][] => [
    [`g${index}.weights`, weights],
    ...(channels ? ['scale', 'shift'] : []).map((name): [string, number] => [`g${index}.${name}`, channels as number]),
  ];
  if (header.network === 'seamless') {
    const conditioned = LEVELS * header.landforms.length * header.width;
    const layers = layerShapes(header.width).flatMap(({ inputs, outputs }, i) =>
      layer(i, 9 * inputs * outputs, i < HIDDEN_LAYERS ? conditioned : undefined),
    );
    return [['depth', LEVELS * header.landforms.length], ...layers];
  }
  return layerChannels(header.width).flatMap((channels, i, all) =>
    layer(
      i,
      channels * (i === 0 ? LATENT * SEED_SIDE * SEED_SIDE : TAPS * all[i - 1]),
      i < LAYERS ? channels : undefined,
    ),
  );
}

export function encodeModel({ weights, ...header }: Model): Uint8Array {
  return pack('model', header, weights);
}

export function decodeModel(bytes: Uint8Array, name: string): Model {
  const { content, arrays } = unpack(bytes, name, 'model', headerSchema);
  for (const [key, count] of weightCounts(content))
    if (arrays[key]?.length !== count) throw damaged(name, 'model', `${key} should hold ${count} weights`);
  return { ...content, weights: arrays };
}

export async function readBytes(path: string, files: Files): Promise<Uint8Array> {
  return withFile(files, path, async (source) => {
    if (source.length > CONTAINER_LIMIT)
      throw new InputError(`${path}: it is over 1 GB, which no Verdure model or checkpoint is.`);
    return source.read(0, source.length);
  });
}

/** `name` is one of `SHIPPED_MODELS`, or a path. Presets use the default model, so it travels with the code. */
export async function readModelBytes(name: string, files: Files): Promise<Uint8Array> {
  if (name === 'landforms') {
    const text = atob((await import('../core/generated/default-model.js')).base64);
    return new Uint8Array(text.length).map((_, i) => text.charCodeAt(i));
  }
  return SHIPPED_MODELS.some((shipped) => shipped === name)
    ? files.asset(`models/${name}.model`)
    : readBytes(name, files);
}

export async function loadModel(name: string, files: Files): Promise<Model> {
  return decodeModel(await readModelBytes(name, files), name);
}
