// Writes a grid's rasters strip by strip, on the worker threads.
import type { Codecs } from '../../core/host.js';
import type { Job } from '../../core/pool.js';
import {
  COLOUR,
  encodePngStrip,
  GREY,
  type PngLayout,
  type PngStrip,
  pngHead,
  pngTail,
} from '../../formats/png-writer.js';
import type { Region } from '../../formats/raster.js';
import { layerFiles } from '../../materials/paint-layers.js';
import type { Terrain } from '../../world/terrain.js';
import type { Output } from '../output.js';
import type { ExportContext } from './export-context.js';
import { interleave, samplePart } from './sample-part.js';
import { encodeHeights, sixteenBits } from './surface.js';
import type { TargetGrid } from './target-grid.js';
import { controlWords } from './terrain3d.js';

/** What a target wants beside its paint layers. */
export interface Wanted {
  /** Heights as 16-bit codes that span the height range, and as a PNG of those. */
  readonly codes?: boolean;
  readonly heightPng?: boolean;
  readonly metres?: boolean;
  readonly colour?: boolean;
  readonly control?: boolean;
}

interface StripRequest {
  readonly terrain: Terrain;
  readonly targetGrid: TargetGrid;
  readonly strip: Region;
  /** All of the strip's rows but the last, which the next strip has too. */
  readonly rows: number;
  readonly wanted: Wanted;
}

interface Strip {
  readonly pngs: readonly PngStrip[];
  readonly pools: Float32Array;
  readonly codes?: Uint16Array;
  readonly metres?: Float32Array;
  readonly colour?: PngStrip;
  readonly roughness?: PngStrip;
  readonly control?: Uint32Array;
}

/** A part's rasters. Those that were not wanted are empty. */
export interface Rasters {
  readonly pools: Float32Array[];
  readonly codes: Uint16Array;
  readonly metres: Float32Array;
  readonly colour: PngStrip[];
  /** It comes with the colour, if the materials need it. */
  readonly roughness: PngStrip[];
  readonly control: Uint32Array;
}

const HEIGHT = { channels: 1, depth: 16 } as const;
const STRIP_SAMPLES = 600_000;
const BLOCK_ROWS = 64;

export const targetGridJob: Job<StripRequest, Strip> = {
  name: 'sheet',
  run({ terrain, targetGrid, strip, rows, wanted }: StripRequest, codecs: Codecs): Strip {
    const { heights, layers, pools, colours, roughness } = samplePart(terrain, targetGrid, strip);
    const count = strip.columns * rows;
    const png = (values: Uint8Array | Uint16Array, format: Omit<PngLayout, 'columns' | 'rows'>): PngStrip =>
      encodePngStrip(values.subarray(0, format.channels * count), { ...strip, ...format }, codecs);
    const codes = wanted.codes ? encodeHeights(heights, sixteenBits(terrain.heightRange)) : undefined;
    const rough = wanted.colour ? roughness() : undefined;
    return {
      roughness: rough && png(rough, GREY),
      pngs: [...layers.map((layer) => png(layer, GREY)), ...(codes && wanted.heightPng ? [png(codes, HEIGHT)] : [])],
      pools,
      codes,
      metres: wanted.metres ? heights : undefined,
      colour: wanted.colour ? png(interleave(colours()), COLOUR) : undefined,
      control: wanted.control ? controlWords(layers) : undefined,
    };
  },
};

async function openPng(
  output: Output,
  name: string,
  layout: PngLayout,
): Promise<{ add(strip: PngStrip): Promise<void>; finish(): Promise<void> }> {
  const file = await output.create(name);
  await file.write(pngHead(layout));
  const sums: Pick<PngStrip, 'adler' | 'length'>[] = [];
  return {
    add({ bytes, ...sum }: PngStrip): Promise<void> {
      sums.push(sum);
      return file.write(bytes);
    },
    finish: () => file.write(pngTail(sums)).then(() => file.close()),
  };
}

/** Writes `layers/*.png`, and `height.png` if wanted, under `folder`. `share` is this part's span of the progress. */
export async function writeGridRasters(
  { output, terrain, session, progress }: ExportContext,
  targetGrid: TargetGrid,
  part: Region,
  wanted: Wanted,
  folder: string = '',
  [from, to]: readonly [number, number] = [0, 1],
): Promise<Rasters> {
  const files = [];
  for (const name of layerFiles(terrain.materials))
    files.push(await openPng(output, `${folder}layers/${name}.png`, { ...part, ...GREY }));
  if (wanted.heightPng) files.push(await openPng(output, `${folder}height.png`, { ...part, ...HEIGHT }));
  const step = BLOCK_ROWS * Math.max(2, Math.floor(Math.min(STRIP_SAMPLES / part.columns, part.rows / 4) / BLOCK_ROWS));
  const requests = Array.from({ length: Math.ceil((part.rows - 1) / step) }, (_, index): StripRequest => {
    const left = part.rows - index * step;
    const strip = { ...part, row: part.row + index * step, rows: Math.min(step + 1, left) };
    return { terrain, targetGrid, strip, wanted, rows: strip.rows === left ? left : step };
  });
  const length = (isWanted: boolean | undefined): number => (isWanted ? part.columns * part.rows : 0);
  const rasters: Rasters = {
    pools: [],
    colour: [],
    roughness: [],
    codes: new Uint16Array(length(wanted.codes)),
    metres: new Float32Array(length(wanted.metres)),
    control: new Uint32Array(length(wanted.control)),
  };
  for await (const strip of session.pool.stream(targetGridJob, requests)) {
    await Promise.all(files.map((file, index) => file.add(strip.pngs[index])));
    for (const name of ['codes', 'metres', 'control'] as const)
      if (strip[name]) rasters[name].set(strip[name], rasters.pools.length * step * part.columns);
    for (const name of ['colour', 'roughness'] as const) if (strip[name]) rasters[name].push(strip[name]);
    progress(from + ((to - from) * rasters.pools.push(strip.pools)) / requests.length);
  }
  for (const file of files) await file.finish();
  return rasters;
}
