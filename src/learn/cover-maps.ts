// Maps that say where a landform lies: 0 is none of it and 1 is nothing else.
import * as z from 'zod';
import { InputError } from '../core/errors.js';
import { bilinear, rangeOf } from '../core/grid.js';
import { hash, random } from '../core/hash.js';
import { hypot, lerp, smoothstep } from '../core/maths.js';
import { flag, quantity, share } from '../core/parameter.js';
import type { SourceContext } from '../core/source.js';
import { groundOptions, loadGround } from '../formats/ground.js';
import { checksumOf } from './container.js';

const coordinate = quantity('m', -1e8, 1e8, 'Distance from the south-west corner');
const place = (description: string): z.ZodTuple<[z.ZodNumber, z.ZodNumber], null> =>
  z.tuple([coordinate, coordinate]).meta({ unit: 'm', description });

export const coverMapSchema = z
  .discriminatedUnion('type', [
    z.strictObject({
      type: z.literal('file'),
      path: z.string().min(1).meta({
        description: 'A painted picture or an elevation file, stretched over the world; white or highest is full cover',
      }),
      channel: groundOptions.channel,
      invert: flag('Cover the dark or low parts instead').default(false),
    }),
    z.strictObject({
      type: z.literal('patches'),
      size: quantity('m', 10, 1e7, 'How far apart the patches are').default(20_000),
      cover: share('Roughly how much of the land they cover').default(0.5),
      softness: share('How gradual their edges are').default(0.4),
    }),
    z.strictObject({
      type: z.literal('gradient'),
      from: place('Where the cover begins'),
      to: place('Where it is complete'),
    }),
    z.strictObject({
      type: z.literal('circle'),
      at: place('The centre'),
      radius: quantity('m', 1, 1e8, 'Where the cover is half'),
      softness: share('How far the edge reaches each way, as a share of the radius').default(0.4),
    }),
  ])
  .meta({ description: 'Where the landform lies' });

export interface CoverMap {
  readonly fingerprint: string;
  cover(x: number, y: number): number;
}

function valueNoise(seed: number, x: number, y: number): number {
  const left = Math.floor(x);
  const top = Math.floor(y);
  const across = smoothstep(0, 1, x - left);
  const upper = lerp(random(seed, left, top), random(seed, left + 1, top), across);
  return lerp(
    upper,
    lerp(random(seed, left, top + 1), random(seed, left + 1, top + 1), across),
    smoothstep(0, 1, y - top),
  );
}

export async function openCoverMap(
  map: z.output<typeof coverMapSchema>,
  seed: number,
  context: SourceContext,
): Promise<CoverMap> {
  if (map.type === 'file') {
    const { path, channel } = map;
    const { grid } = await loadGround(
      { path, channel, heightRange: [0, 1], removeSpikes: false, smoothTerraces: false },
      context.host,
    );
    const [low, high] = rangeOf(grid.data);
    if (low === high)
      context.warn(`${path}: it is one shade all over, so its landform covers the whole world evenly`, 'file-assumed');
    const [across, down] = [(grid.columns - 1) / context.size[0], (grid.rows - 1) / context.size[1]];
    const painted = (x: number, y: number): number => bilinear(grid, x * across, grid.rows - 1 - y * down);
    return {
      fingerprint: `${grid.columns}:${checksumOf(grid.data)}`,
      cover: map.invert ? (x, y) => 1 - painted(x, y) : painted,
    };
  }
  if (map.type === 'circle') {
    const { at, radius, softness } = map;
    return {
      fingerprint: '',
      cover: (x, y) => 1 - smoothstep(radius * (1 - softness), radius * (1 + softness), hypot(x - at[0], y - at[1])),
    };
  }
  if (map.type === 'gradient') {
    const { from, to } = map;
    const [east, north] = [to[0] - from[0], to[1] - from[1]];
    if (east === 0 && north === 0)
      throw new InputError('A gradient\'s "from" and "to" are the same place. Move them apart.');
    return {
      fingerprint: '',
      cover: (x, y) => smoothstep(0, east * east + north * north, (x - from[0]) * east + (y - from[1]) * north),
    };
  }
  const { size, cover, softness } = map;
  const [first, second] = [hash(seed, 0), hash(seed, 1)];
  const edge = softness * Math.min(cover, 1 - cover);
  const patches = (x: number, y: number): number => {
    // Two turned lattices hide each other's squares; the S-curve spreads their sum about evenly from 0 to 1.
    const [u, v] = [(2 * x) / size, (2 * y) / size];
    const noise =
      0.7 * valueNoise(first, 0.8 * u + 0.6 * v, 0.8 * v - 0.6 * u) +
      0.3 * valueNoise(second, 2.1 * u - 0.6 * v, 2.1 * v + 0.6 * u);
    return 1 - smoothstep(cover - edge, cover + edge, 0.0005 + 0.999 * smoothstep(0.12, 0.88, noise));
  };
  return { fingerprint: '', cover: patches };
}
