// Reads samples and instances back out of a build's folder, tiled or not.
import { sha256 } from '@noble/hashes/sha2.js';
import { bytesToHex } from '@noble/hashes/utils.js';
import * as z from 'zod';
import { csvText } from '../../core/csv.js';
import { InputError, MissingFileError, refuseNewer } from '../../core/errors.js';
import { blaming, withFile } from '../../core/files.js';
import { type Box, shared } from '../../core/geometry.js';
import type { ByteSource, Codecs, Files } from '../../core/host.js';
import { jsonFields } from '../../core/text.js';
import { boxOfWindow, partIn, rowStart, stripsOf, type Window } from '../../core/window.js';
import { readWhole } from '../../formats/bytes.js';
import { cutOut, type Region } from '../../formats/raster.js';
import type { KeptInstances } from '../../level/locks/area.js';
import { instancesOf, type Placed } from '../../scatter/arrangement.js';
import { byName } from './instances.js';

const WORLD_JSON_VERSION = 1;
const [CHUNK_BYTES, BAND_SAMPLES] = [1 << 24, 1 << 22];
/** asset, x, y, z, yaw, scale, class and variant. */
const INSTANCE_ROW = /^("(?:[^"]|"")*"|[^,]*),([^,]+),([^,]+),[^,]*,([^,]+),([^,]+),.*,(\d+)$/;

const pair = z.tuple([z.number(), z.number()]);
const lockSchema = z.object({
  at: pair,
  size: pair,
  seed: z.number().optional(),
  path: z.string().optional(),
  recipe: z.string().optional(),
  file: z.string().optional(),
  stamp: z.string().optional(),
});
const descriptionSchema = z.object({
  samples: pair,
  spacing: z.number().positive(),
  tiles: z.object({ cells: z.int().positive(), count: pair }).optional(),
  heightRange: pair,
  biomes: z.array(z.object({ id: z.int().min(0).max(255), name: z.string() })),
  layers: z.array(z.string()),
  scatter: z.object({ instances: z.number(), assets: z.array(z.object({ name: z.string() })) }),
  recipe: z.object({ season: z.string(), locks: z.array(lockSchema) }),
});
const digestsSchema = z.record(z.string(), z.union([z.string(), z.array(z.string())]));

export type BuiltLock = z.output<typeof lockSchema>;
type Folder = Pick<Files, 'open'>;
type Reader = (region: Region) => Promise<ArrayLike<number>>;

async function textOf(folder: Folder, name: string): Promise<string | undefined> {
  try {
    return new TextDecoder().decode(await withFile(folder, name, readWhole));
  } catch (error) {
    if (error instanceof MissingFileError) return undefined;
    throw error;
  }
}

async function forChunks(file: ByteSource, visit: (bytes: Uint8Array) => void): Promise<void> {
  for (let at = 0; at < file.length; at += CHUNK_BYTES) visit(await file.read(at, CHUNK_BYTES));
}

export class BuildFiles {
  /** All the build's samples. */
  readonly window: Window;
  private readonly checked: Set<string> = new Set();

  private constructor(
    private readonly folder: Folder,
    private readonly codecs: Codecs,
    readonly description: z.output<typeof descriptionSchema>,
    private readonly digests: ReadonlyMap<string, readonly string[]>,
  ) {
    const [columns, rows] = description.samples;
    this.window = { spacing: description.spacing, west: 0, north: rows - 1, columns, rows };
  }

  /** Null if the folder holds no build. */
  static async open(folder: Folder, codecs: Codecs): Promise<BuildFiles | null> {
    const text = await textOf(folder, 'world.json');
    if (text === undefined) return null;
    const fields = jsonFields(text);
    refuseNewer(fields.version, WORLD_JSON_VERSION, 'world.json');
    const { data } = descriptionSchema.safeParse(fields);
    if (!data) throw new InputError('world.json does not describe a build');
    // A tile's line in the journal has the shape of the record. A copy of a build may lack both.
    const journal = (await textOf(folder, '.verdure-tiles.jsonl')) ?? '';
    const digests = new Map<string, string[]>();
    for (const record of [...journal.split('\n'), (await textOf(folder, '.verdure-files.json')) ?? ''])
      for (const [name, own] of Object.entries(digestsSchema.safeParse(jsonFields(record).files).data ?? {}))
        digests.set(name, [digests.get(name) ?? [], own].flat(2));
    return new BuildFiles(folder, codecs, data, digests);
  }

  /** A raster's values in a window of the map, whose spacing is a whole multiple of the build's. */
  async raster(name: string, extension: 'tif' | 'png', window: Window): Promise<Float32Array> {
    const stride = Math.round(window.spacing / this.window.spacing);
    const values = new Float32Array(window.columns * window.rows);
    for (const [path, tile] of this.tilesOf(name, extension, boxOfWindow(window))) {
      // Counted in the build's samples, so that no rounding moves an edge.
      const part = partIn({ ...window, spacing: stride }, boxOfWindow({ ...tile, spacing: 1 }));
      if (!part) continue;
      const { west, columns } = part;
      const span = (count: number): number => (count - 1) * stride + 1;
      await this.use(path, async (file) => {
        const read = await this.readerOf(file, extension, tile);
        const bandRows = Math.ceil(BAND_SAMPLES / (span(columns) * stride));
        for (const band of stripsOf(part, bandRows)) {
          const corner = { column: west * stride - tile.west, row: tile.north - band.north * stride };
          const found = await read({ ...corner, columns: span(columns), rows: span(band.rows) });
          for (let row = 0; row < band.rows; row++) {
            const to = rowStart(window, band, row);
            for (let column = 0; column < columns; column++)
              values[to + column] = found[stride * (row * span(columns) + column)];
          }
        }
      });
    }
    return values;
  }

  async instances(box: Box): Promise<KeptInstances> {
    const names = this.description.scatter.assets.map(({ name }) => name);
    const indices = new Map(names.map((name, index) => [csvText(name), index]));
    const placed: Placed[] = [];
    let count = 0;
    const readRow = (row: string): void => {
      if (row.trim() === '' || row.startsWith('asset,x,y,z,yaw,scale,')) return;
      const [, name, ...numbers] = INSTANCE_ROW.exec(row.trimEnd()) ?? [];
      const [asset, [x, y, yaw, scale, variant]] = [indices.get(name), numbers.map(Number)];
      if (asset === undefined || ![x, y, yaw, scale].every(Number.isFinite))
        throw new InputError('its rows are not as a build writes them');
      count++;
      if (x >= box[0] && y >= box[1] && x < box[2] && y < box[3])
        placed.push({ asset, variant, x, y, z: 0, yaw, scale });
    };
    for (const [path] of names.length > 0 ? this.tilesOf('instances', 'csv', box) : []) {
      const decoder = new TextDecoder();
      let rest = '';
      await this.use(path, async (file) => {
        await forChunks(file, (bytes) => {
          const rows = (rest + decoder.decode(bytes, { stream: true })).split('\n');
          rest = rows.pop() as string;
          for (const row of rows) readRow(row);
        });
        readRow(rest);
      });
    }
    const { tiles, scatter } = this.description;
    if (!tiles && count !== scatter.instances)
      throw new InputError(`instances.csv: it has ${count} instances, but world.json gives ${scatter.instances}`);
    return byName(instancesOf(placed), names);
  }

  /** The features of a GeoJSON file; none if the build wrote no such file. */
  async features<Feature>(path: string, schema: z.ZodType<Feature>): Promise<Feature[]> {
    if (!this.digests.has(path) && (await textOf(this.folder, path)) === undefined) return [];
    return this.use(path, async (file) => {
      const { data } = z.array(schema).safeParse(jsonFields(new TextDecoder().decode(await readWhole(file))).features);
      if (!data) throw new InputError('it is damaged');
      return data;
    });
  }

  /** The files of one layer that touch a box, each with its samples. */
  private tilesOf(name: string, extension: string, box: Box): [string, Window][] {
    const { window, description } = this;
    if (!description.tiles) return [[`${name}.${extension}`, window]];
    const { cells, count } = description.tiles;
    const tiles = Array.from({ length: count[0] * count[1] }, (_, index): [string, Window] => {
      const [x, y] = [index % count[0], Math.floor(index / count[0])];
      const columns = Math.min(cells + 1, window.columns - x * cells);
      const rows = Math.min(cells + 1, window.rows - y * cells);
      const tile = { ...window, west: x * cells, north: window.north - y * cells, columns, rows };
      return [`${name}/x${x}_y${y}.${extension}`, tile];
    });
    return tiles.filter(([, tile]) => shared(box, boxOfWindow(tile)));
  }

  private async readerOf(file: ByteSource, extension: 'tif' | 'png', { columns, rows }: Window): Promise<Reader> {
    const context = { codecs: this.codecs, options: {}, sidecar: async () => undefined };
    const picture =
      extension === 'png'
        ? (await import('../../formats/png.js')).decodePng(await readWhole(file), this.codecs)
        : await (await import('../../formats/tiff.js')).readTiff(file, context);
    if (picture.columns !== columns || picture.rows !== rows)
      throw new InputError('it has not the size that world.json gives');
    return async (region) => ('read' in picture ? picture.read(region) : cutOut(picture.samples, columns, region));
  }

  /** Opens a file, unless it has changed since the build wrote it. */
  private use<Result>(path: string, work: (file: ByteSource) => Promise<Result>): Promise<Result> {
    return blaming(path, () =>
      withFile(this.folder, path, async (file) => {
        const digests = this.digests.get(path);
        if (digests && !this.checked.has(path)) {
          const hash = sha256.create();
          await forChunks(file, (bytes) => hash.update(bytes));
          if (!digests.includes(bytesToHex(hash.digest()))) throw new InputError('it has changed since it was built');
          this.checked.add(path);
        }
        return work(file);
      }),
    );
  }
}
