import { InputError } from '../../core/errors.js';
import { clamp, cos, log, powerOfTwo, RADIANS_PER_DEGREE } from '../../core/maths.js';
import { mercator } from '../../formats/geodesy.js';
import { MERCATOR_SIDE } from '../../formats/web-tiles.js';
import { writeOutput } from '../output.js';
import { askedResolution, type Delivery, noteResize } from './delivery.js';
import { frameOf } from './frames.js';
import { writeInstances } from './instance-files.js';
import { Dressing, writeKit } from './kit.js';
import type { Sheet } from './sheet.js';
import { type Coding, decodedSurface } from './surface.js';
import {
  BANDS,
  type DeepestTile,
  type EncodedTile,
  emptyPixels,
  type Pixels,
  PYRAMIDS,
  parentTileJob,
  paste,
  TILE,
  type TileRequest,
  tileJob,
} from './tile-pyramid.js';

const CODINGS: Record<'terrain-rgb' | 'terrarium', Coding> = {
  'terrain-rgb': { low: -10_000, step: 0.1 },
  terrarium: { low: -32_768, step: 1 / 256 },
};
const MAX_ZOOM = 24;
/** A pyramid ends where the world would be fewer pixels wide. */
const LEAST_PIXELS = 24;

/** The world on the deepest zoom: each sample is the centre of a pixel, and `left` and `top` are the first one's. */
interface Placing {
  readonly zoom: number;
  readonly minZoom: number;
  readonly sheet: Sheet;
  readonly left: number;
  readonly top: number;
}

type Address = readonly [zoom: number, x: number, y: number];

function placeOnGlobe(delivery: Delivery): Placing {
  const { plan, size } = delivery;
  const { longitude = 0, latitude = 0 } = plan.ground?.place ?? {};
  const centre = plan.recipe.targets.tiles.centre ?? [longitude, clamp(latitude, -85, 85)];
  const coarsest = (MERCATOR_SIDE * cos(centre[1] * RADIANS_PER_DEGREE)) / TILE;
  const wanted = Math.max(...size) / (askedResolution(delivery) - 1);
  const zoom = clamp(Math.round(log(coarsest / wanted) / Math.LN2), 0, MAX_ZOOM);
  const [spacing, pixels] = [coarsest / powerOfTwo(zoom), TILE * powerOfTwo(zoom)];
  const [columns, rows] = size.map((side) => Math.ceil(side / spacing) + 1);
  const [east, north] = mercator.fromDegrees(centre).map((metres) => metres / MERCATOR_SIDE);
  const [left, top] = [(0.5 + east) * pixels - columns / 2, (0.5 - north) * pixels - rows / 2].map(Math.round);
  if (Math.min(left, top) < 0 || Math.max(left + columns, top + rows) > pixels)
    throw new InputError(
      `tiles: centred on ${centre.join(', ')}, the world crosses the edge of the map. Set targets.tiles.centre.`,
    );
  const minZoom = Math.max(0, zoom - Math.max(0, Math.floor(log(Math.max(columns, rows) / LEAST_PIXELS) / Math.LN2)));
  return { zoom, minZoom, left, top, sheet: { columns, rows, spacing: [spacing, spacing] } };
}

/** The tiles that hold any of the world, each after the four below it. */
function* addressesUnder(placing: Placing, [zoom, x, y]: Address): Generator<Address> {
  const { left, top, sheet } = placing;
  const side = TILE * powerOfTwo(placing.zoom - zoom);
  if (
    x * side >= left + sheet.columns ||
    (x + 1) * side <= left ||
    y * side >= top + sheet.rows ||
    (y + 1) * side <= top
  )
    return;
  for (let child = 0; child < 4 && zoom < placing.zoom; child++)
    yield* addressesUnder(placing, [zoom + 1, 2 * x + (child & 1), 2 * y + (child >> 1)]);
  if (zoom >= placing.minZoom) yield [zoom, x, y];
}

async function writePyramids(
  delivery: Delivery,
  placing: Placing,
  coding: Coding,
  dressing: Dressing,
): Promise<number> {
  const { terrain, session, output } = delivery;
  const { sheet } = placing;
  const addresses = [...addressesUnder(placing, [0, 0, 0])];
  const requests = addresses
    .filter(([zoom]) => zoom === placing.zoom)
    .map(([, x, y]): TileRequest => {
      const [west, north] = [x * TILE - placing.left, y * TILE - placing.top];
      const [column, row] = [Math.max(0, west), Math.max(0, north)];
      const [columns, rows] = [
        Math.min(sheet.columns, west + TILE + 1) - column,
        Math.min(sheet.rows, north + TILE + 1) - row,
      ];
      return { terrain, sheet, coding, part: { column, row, columns, rows }, left: column - west, top: row - north };
    });
  const deepest = session.pool.stream(tileJob, requests);
  // Only one unfinished tile of each zoom is held at a time.
  const unfinished: (Pixels | undefined)[] = [];
  let done = 0;
  for (const [index, [zoom, x, y]] of addresses.entries()) {
    let tile: EncodedTile;
    if (zoom === placing.zoom) {
      const { part } = requests[done++];
      const { codes, pools, ...made } = (await deepest.next()).value as DeepestTile;
      if (part.columns > 1 && part.rows > 1) dressing.add(part, decodedSurface(part, codes, coding), [pools]);
      tile = made;
    } else tile = await session.pool.run(parentTileJob, { pixels: unfinished[zoom] as Pixels, coding });
    unfinished[zoom] = undefined;
    await Promise.all(PYRAMIDS.map((name, i) => writeOutput(output, `${name}/${zoom}/${x}/${y}.png`, tile.pngs[i])));
    delivery.progress((index + 1) / addresses.length);
    if (zoom === placing.minZoom) continue;
    const parent = unfinished[zoom - 1] ?? emptyPixels(terrain.heightRange[0]);
    paste(parent, tile.halved, TILE / 2, ((x & 1) * TILE) / 2, ((y & 1) * TILE) / 2);
    unfinished[zoom - 1] = parent;
  }
  return addresses.length;
}

export async function writeTiles(delivery: Delivery): Promise<void> {
  const { plan, terrain, output } = delivery;
  const { encoding } = plan.recipe.targets.tiles;
  const coding = CODINGS[encoding];
  const [low, high] = terrain.heightRange;
  const ceiling = coding.low + 0xffffff * coding.step;
  if (low < coding.low || high > ceiling)
    throw new InputError(
      `tiles: ${encoding} holds heights from ${coding.low} to ${Math.floor(ceiling)} m, but the world spans ${low} to ${high} m.`,
    );
  const placing = placeOnGlobe(delivery);
  const { zoom, minZoom, left, top, sheet } = placing;
  const [spacing] = sheet.spacing;
  noteResize(
    delivery,
    Math.max(sheet.columns, sheet.rows),
    `the nearest zoom, ${zoom}, has pixels of ${spacing.toPrecision(3)} m`,
  );
  if (coding.step > spacing / 20)
    delivery.session.warn(
      `tiles: ${encoding} has steps of ${coding.step.toPrecision(2)} m, which show as terraces on pixels this small. Terrarium's are 0.004 m.`,
    );
  const dressing = new Dressing(delivery, sheet, spacing);
  const count = await writePyramids(delivery, placing, coding, dressing);
  const frame = frameOf('tiles', delivery.size);
  await writeInstances(output, dressing.instances, frame);

  const degreesAt = (column: number, row: number): readonly [number, number] => {
    const [east, south] = [left + column + 0.5, top + row + 0.5].map(
      (pixel) => pixel / (TILE * powerOfTwo(zoom)) - 0.5,
    );
    return mercator.toDegrees([east * MERCATOR_SIDE, -south * MERCATOR_SIDE]);
  };
  const bounds = [...degreesAt(0, sheet.rows - 1), ...degreesAt(sheet.columns - 1, 0)];
  const center = [...degreesAt((sheet.columns - 1) / 2, (sheet.rows - 1) / 2), Math.max(minZoom, zoom - 2)];
  for (const [index, name] of PYRAMIDS.entries()) {
    const tileJson = {
      tilejson: '3.0.0',
      name: `${plan.recipe.targets.name} ${name}`,
      tiles: [`${name}/{z}/{x}/{y}.png`],
      scheme: 'xyz',
      minzoom: minZoom,
      maxzoom: zoom,
      bounds,
      center,
      tileSize: TILE,
      // Map libraries put this into the page as HTML.
      attribution: plan.credits.join('; ').replace(/[&<>"']/g, (sign) => `&#${sign.charCodeAt(0)};`),
      ...(index === 0
        ? { encoding: encoding === 'terrarium' ? encoding : 'mapbox' }
        : { bands: BANDS.slice(3 * index - 3, 3 * index) }),
    };
    await writeOutput(output, index === 0 ? 'tiles.json' : `${name}.json`, `${JSON.stringify(tileJson, null, 1)}\n`);
  }
  const degrees = (values: number[]): string => values.map((value) => value.toFixed(6)).join(', ');
  await writeKit(
    delivery,
    frame,
    dressing,
    { encoding, zoom, spacing, origin: bounds.slice(0, 2), originPixel: [left, top + sheet.rows - 1] },
    {
      encoding,
      library: encoding === 'terrarium' ? encoding : 'mapbox',
      zoom,
      minZoom,
      count,
      spacing: spacing.toPrecision(4),
      bounds: degrees(bounds),
      centre: degrees(center.slice(0, 2)),
      startZoom: center[2],
    },
  );
}
