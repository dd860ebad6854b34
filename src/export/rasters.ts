import { type Box, joined } from '../core/geometry.js';
import type { Codecs } from '../core/host.js';
import type { Job, Pool } from '../core/pool.js';
import { withKernels } from '../core/terrain-kernels.js';
import { boxOfWindow, stripsOf, type Window } from '../core/window.js';
import { utf8 } from '../formats/bytes.js';
import { encodePngStrip, type PngStrip } from '../formats/png-writer.js';
import { encodeTiffStrip, type TiffLayout } from '../formats/tiff-writer.js';
import { type Instances, instancesWithin, seatInstances } from '../scatter/instances.js';
import type { Cuts } from '../scatter/placer.js';
import { withoutMargin } from '../water/shaped-window.js';
import type { Terrain } from '../world/terrain.js';
import { paintWindow } from '../world/window/paint.js';
import { boxOfStrip } from '../world/window/placement.js';
import { shapeWindow } from '../world/window/window-pass.js';
import { INSTANCES_HEADER, instanceRows } from './instances-csv.js';
import { drawMap, MAP_FORMAT, type Scene } from './map-drawing.js';
import { groundInView } from './map-plants.js';
import { type MaskInputs, maskDrawer } from './masks/drawing.js';
import type { Output } from './output.js';
import { paintFiles } from './paint-files.js';
import { drawPlayRaster, playRasters } from './play-files.js';
import { startPng, startTiff, tiffOriginOf } from './raster-files.js';
import { threadPlacer } from './thread-placer.js';

interface MapPart {
  readonly scene: Scene;
  readonly window: Window;
}

interface StripRequest {
  readonly terrain: Terrain;
  readonly masks: MaskInputs;
  /** The part of the map that lies over this strip, and so shows the same instances. */
  readonly map: MapPart | null;
  readonly cuts: Cuts;
  readonly keepsInstances: boolean;
  /** The ground whose instances the strips share out. */
  readonly limits: Box;
  readonly strip: Window;
  readonly tiffs: readonly TiffLayout[];
}

/** In the order in which `writeRasters` opens the files. */
interface EncodedStrip {
  readonly tiffs: readonly Uint8Array[];
  readonly pngs: readonly PngStrip[];
  readonly map?: PngStrip;
  readonly rows: Uint8Array;
  /** The instances of each asset. */
  readonly counts: Uint32Array;
  readonly instances?: Instances;
}

/** A strip holds about this many samples, so memory does not grow with the output. */
const STRIP_SAMPLES = 1_100_000;
const LEAST_ROWS = 96;

/** There are `wanted` or more, to share among threads, unless they would be very thin. */
export function stripsFor(window: Window, wanted: number = 8): Window[] {
  return stripsOf(
    window,
    Math.min(
      Math.max(LEAST_ROWS, Math.floor(STRIP_SAMPLES / window.columns)),
      Math.max(LEAST_ROWS, Math.ceil(window.rows / wanted)),
    ),
  );
}

function toSixteenBits(heights: Float32Array, [low, high]: Terrain['heightRange']): Uint16Array {
  return withKernels((kernels) => {
    const address = kernels.put(heights);
    kernels.call.quantise(address, address, heights.length, low, high);
    return kernels.u16(address, heights.length).slice();
  });
}

/** The rows of a map that fall to a strip of `window`, if any do. */
function partOver(map: MapPart, window: Window, strip: Window): MapPart | null {
  const above = window.north - strip.north;
  const [first, end] = [above, above + strip.rows].map((row) => Math.round((row * map.window.rows) / window.rows));
  return end > first ? { ...map, window: { ...map.window, north: map.window.north - first, rows: end - first } } : null;
}

export const rasterJob: Job<StripRequest, EncodedStrip> = {
  name: 'rasters',
  run({ terrain, masks, map, cuts, keepsInstances, limits, strip, tiffs }: StripRequest, codecs: Codecs): EncodedStrip {
    const shaped = shapeWindow(terrain, strip);
    const painted = paintWindow(terrain, shaped);
    const [heights, water] = [shaped.heights, shaped.water].map((values) => withoutMargin(values, shaped.window));
    const { rules } = terrain.scatter;
    const own = boxOfStrip(strip, limits);
    const inView = map ? groundInView(map.window, map.scene.markers, rules) : own;
    const shown = threadPlacer(terrain).place(joined(own, inView), cuts);
    const instances = instancesWithin(shown, own);
    seatInstances(instances, rules.assets, shaped.window, shaped.heights);
    const counts = new Uint32Array(rules.assets.length);
    for (let i = 0; i < instances.count; i++) counts[instances.asset[i]]++;
    const drawMask = maskDrawer(terrain, masks, shaped);
    const drawPart = ({ scene, window }: MapPart): PngStrip => {
      const ground = window.spacing === strip.spacing ? shaped : shapeWindow(terrain, window);
      const paint = ground === shaped ? painted : paintWindow(terrain, ground);
      return encodePngStrip(drawMap(terrain, scene, ground, paint, shown), { ...window, ...MAP_FORMAT }, codecs);
    };
    return {
      map: map ? drawPart(map) : undefined,
      rows: instanceRows(instances, rules),
      counts,
      instances: keepsInstances ? instances : undefined,
      tiffs: [heights, water].map((values, index) => encodeTiffStrip(values, tiffs[index], codecs)),
      pngs: [
        encodePngStrip(toSixteenBits(heights, terrain.heightRange), { ...strip, channels: 1, depth: 16 }, codecs),
        encodePngStrip(painted.biomes, { ...strip, channels: 1, depth: 8 }, codecs),
        ...paintFiles(terrain).map((file) =>
          encodePngStrip(file.draw(terrain, shaped, painted), { ...strip, ...file }, codecs),
        ),
        ...playRasters(terrain).map((name) =>
          encodePngStrip(drawPlayRaster(name, terrain, shaped), { ...strip, channels: 1, depth: 8 }, codecs),
        ),
        ...masks.orders.map((mask) => encodePngStrip(drawMask(mask), { ...strip, ...mask }, codecs)),
      ],
    };
  },
};

/**
 * Writes every full-size raster, the instances and any map in one pass, and gives each asset's count.
 * It adds each strip's instances to `kept`. `progress` may throw to cancel.
 */
export async function writeRasters(
  output: Output,
  window: Window,
  strips: readonly Window[],
  inputs: Pick<StripRequest, 'terrain' | 'masks' | 'map' | 'cuts'>,
  pool: Pick<Pool, 'stream'>,
  progress: (share: number) => void,
  kept?: Instances[],
): Promise<number[]> {
  const common = { columns: window.columns, rows: window.rows, rowsPerStrip: strips[0].rows, ...tiffOriginOf(window) };
  // Heights hardly compress, and water is mostly the same value.
  const tiffs: TiffLayout[] = [
    { ...common, compression: 'none' },
    { ...common, compression: 'deflate', nodata: Number.NaN },
  ];
  const tiffFiles = [await startTiff(output, 'height', tiffs[0]), await startTiff(output, 'water', tiffs[1])];
  const pngFiles = [await startPng(output, 'height', window, { channels: 1, depth: 16 })];
  pngFiles.push(await startPng(output, 'biome', window, { channels: 1, depth: 8 }));
  for (const file of paintFiles(inputs.terrain)) pngFiles.push(await startPng(output, file.name, window, file));
  for (const name of playRasters(inputs.terrain))
    pngFiles.push(await startPng(output, name, window, { channels: 1, depth: 8 }));
  for (const mask of inputs.masks.orders) pngFiles.push(await startPng(output, `masks/${mask.id}`, window, mask));
  const { map } = inputs;
  const mapFile = map && (await startPng(output, 'map', map.window, MAP_FORMAT));

  const table = await output.create('instances.csv');
  await table.write(utf8(INSTANCES_HEADER));
  let counts = inputs.terrain.scatter.rules.assets.map(() => 0);
  let done = 0;
  for await (const encoded of pool.stream(
    rasterJob,
    strips.map((strip) => ({
      ...inputs,
      map: map && partOver(map, window, strip),
      keepsInstances: kept !== undefined,
      limits: boxOfWindow(window),
      strip,
      tiffs,
    })),
  )) {
    await Promise.all([
      ...tiffFiles.map((file, index) => file.add(encoded.tiffs[index])),
      ...pngFiles.map((file, index) => file.add(encoded.pngs[index])),
      encoded.map && mapFile?.add(encoded.map),
      table.write(encoded.rows),
    ]);
    counts = counts.map((count, asset) => count + encoded.counts[asset]);
    if (encoded.instances) kept?.push(encoded.instances);
    progress(++done / strips.length);
  }
  for (const file of [...tiffFiles, ...pngFiles]) await file.finish();
  await mapFile?.finish();
  await table.close();
  return counts;
}
