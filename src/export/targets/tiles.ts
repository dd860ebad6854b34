import { InputError } from '../../core/errors.js';
import { clamp, cos, log, powerOfTwo, RADIANS_PER_DEGREE } from '../../core/maths.js';
import { mercator } from '../../formats/geodesy.js';
import { MERCATOR_SIDE } from '../../formats/web-tiles.js';
import { writeOutput } from '../output.js';
import { askedResolution, type Delivery, noteResize } from './delivery.js';
import { frameOf } from './frames.js';
import { writeInstances } from './instance-files.js';
import { Dressing, writeKit } from './kit.js';
import { addressesUnder, type Placing, walkPyramid } from './pyramid-walk.js';
import { type Coding, decodedSurface } from './surface.js';
import { BANDS, filesOf, PYRAMIDS, parentTileJob, TILE, tileJob } from './tile-pyramid.js';
import { writeTiledPyramids } from './tiled-pyramids.js';
import type { Water } from './water-mesh.js';

const CODINGS: Record<'terrain-rgb' | 'terrarium', Coding> = {
  'terrain-rgb': { low: -10_000, step: 0.1 },
  terrarium: { low: -32_768, step: 1 / 256 },
};
const MAX_ZOOM = 24;
/** A pyramid ends where the world would be fewer pixels wide. */
const LEAST_PIXELS = 24;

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

async function writeWhole(
  delivery: Delivery,
  placing: Placing,
  coding: Coding,
): Promise<{ water: Water; folders: string[] }> {
  const { terrain, session, output, size } = delivery;
  const dressing = new Dressing(delivery, placing.sheet, placing.sheet.spacing[0]);
  const tiles = walkPyramid(terrain, placing, coding, [0, 0, 0], {
    deepest: (requests) => session.pool.stream(tileJob, requests),
    parent: (pixels) => session.pool.run(parentTileJob, pixels),
  });
  for await (const { address, pngs, ground, share } of tiles) {
    if (ground) dressing.add(ground.part, decodedSurface(ground.part, ground.codes, coding), [ground.pools]);
    await Promise.all(filesOf(address).map((name, index) => writeOutput(output, name, pngs[index])));
    delivery.progress(share);
  }
  await writeInstances(output, dressing.instances, frameOf('tiles', size));
  return { water: dressing, folders: [''] };
}

export async function writeTiles(delivery: Delivery): Promise<void> {
  const { plan, terrain, output, tiler } = delivery;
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
  const { water, folders } = await (tiler
    ? writeTiledPyramids(delivery, tiler, placing, coding)
    : writeWhole(delivery, placing, coding));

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
    frameOf('tiles', delivery.size),
    water,
    { folders, encoding, zoom, spacing, origin: bounds.slice(0, 2), originPixel: [left, top + sheet.rows - 1] },
    {
      encoding,
      library: encoding === 'terrarium' ? encoding : 'mapbox',
      zoom,
      minZoom,
      count: [...addressesUnder(placing, [0, 0, 0])].length,
      spacing: spacing.toPrecision(4),
      bounds: degrees(bounds),
      centre: degrees(center.slice(0, 2)),
      startZoom: center[2],
    },
  );
}
