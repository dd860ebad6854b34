import { describe, expect, test } from 'vitest';
import { generate } from '../../src/entries/index.js';
import { lengthOf, make, pointsOf, shaped, withRiver } from './support.js';

describe('GeoJSON', () => {
  const feature = (coordinates, properties = {}, type = 'LineString') => ({
    type: 'Feature',
    properties,
    geometry: { type, coordinates },
  });
  const file = (...features) => ({
    'lines.geojson': new TextEncoder().encode(`\uFEFF${JSON.stringify({ type: 'FeatureCollection', features })}`),
  });
  const roads = [{ path: 'lines.geojson' }];

  test('gives roads their names and widths, within the map, and rivers too', async () => {
    const files = file(
      feature(
        [
          [-200, 500, 7],
          [900, 500, 7],
        ],
        { Name: 'High Street', width: '9,5 m' },
      ),
      feature(
        [
          [
            [100, 100],
            [300, 100],
          ],
          [
            [100, 900],
            [300, 900],
          ],
        ],
        {},
        'MultiLineString',
      ),
      feature([5, 5], {}, 'Point'),
    );
    const world = await make(shaped([], { roads }), files);
    expect(world.roads.map(({ name, width, points }) => [name, width, Math.round(lengthOf(points))])).toEqual([
      ['High Street', 9.5, 900],
      ['road-1', 6, 200],
      ['road-1', 6, 200],
    ]);
    const watered = await make(
      withRiver({ rivers: roads }),
      file(
        feature(
          [
            [300, 1000],
            [700, 0],
          ],
          { width: 12 },
        ),
      ),
    );
    expect(watered.at(500, 500).water).not.toBeNull();
  });

  test('may give coordinates as text, and a width that is no number is named', async () => {
    const line = [
      ['100', '500.0'],
      ['9e2', ' 500'],
    ];
    const files = file(
      feature(line, { name: 'Lane', width: '12 ft', grade: null }),
      feature(
        [
          [9, 9],
          [99, 9],
        ],
        { width: 'n/a' },
      ),
    );
    const warnings: string[] = [];
    const world = await generate(shaped([], { roads }), {
      threads: 1,
      files,
      onWarning: (text) => warnings.push(text),
    });
    expect([world.roads[0].width, Math.round(lengthOf(world.roads[0].points))]).toEqual([6, 800]);
    expect(warnings).toEqual([expect.stringMatching(/roads\[0\] \(Lane\): its width is not a number of metres/)]);
  });

  test('in degrees or in the coordinates of a base file is put in its place', async () => {
    const grid = `ncols 33\nnrows 33\nxllcenter 500000\nyllcenter 0\ncellsize 32\n${`${'50 '.repeat(33)}\n`.repeat(33)}`;
    const base = { type: 'file', path: 'flat.asc' };
    const dem = { 'flat.asc': new TextEncoder().encode(grid), 'flat.prj': new TextEncoder().encode('EPSG:32631') };
    // On its central meridian at the equator, UTM has 111,275 m to a degree east and 110,530 m to one north.
    for (const line of [
      [
        [3.001, 0.002],
        [3.008, 0.002],
      ],
      [
        [500111.3, 221.1],
        [500890.2, 221.1],
      ],
    ]) {
      const world = await make(
        { base, simulation: 65, roads, scatter: { enabled: false } },
        { ...dem, ...file(feature(line)) },
      );
      const points = pointsOf(world);
      expect([points[0], points[points.length - 1]].map(([x, y]) => [Math.round(x), Math.round(y)])).toEqual([
        [111, 221],
        [890, 221],
      ]);
    }
  });

  test.each([
    [
      { 'lines.geojson': new TextEncoder().encode('{"type": "Feat') },
      /roads\[0\]: lines.geojson: this is not valid JSON/,
    ],
    [{ 'lines.geojson': new TextEncoder().encode('{\n"type": 1,\n}') }, /not valid JSON: .* on line 3\.$/],
    [{ 'lines.geojson': new TextEncoder().encode('\n') }, /lines.geojson: the file is empty/],
    [file(feature([5, 5], {}, 'Point')), /holds no LineString/],
    [
      file(
        feature(
          [
            [1, 'a'],
            [2, 3],
          ],
          { name: 'Odd' },
        ),
      ),
      /coordinates of "Odd"/,
    ],
    [
      file(
        feature([
          [8.51, 47.3],
          [8.52, 47.31],
        ]),
      ),
      /look like longitudes and latitudes/,
    ],
    [
      file(
        feature([
          [5000, 5000],
          [6000, 5000],
        ]),
      ),
      /no line of lines.geojson runs within the map/,
    ],
  ])('that is no use is refused (%#)', async (files, message) => {
    await expect(make(shaped([], { roads }), files)).rejects.toThrow(message);
  });
});
