// Each reader decodes a target's files by that engine's documented rule, into the world's own frame.
import { bilinear } from '../../src/core/grid.js';
import { io, surfaceOf, trianglesOf } from './support.js';

/** A raster's value at a place. Its row 0 is north, and its south-west sample is the origin. */
function over(columns, rows, data, [across, down]) {
  return (x, y) => bilinear({ columns, rows, data }, x / across, rows - 1 - y / down);
}

function paintOf(built, target, spacing) {
  const pictures = built.json(`${target}/import.json`).layers.map(({ weights }) => built.png(`${target}/${weights}`));
  return {
    weights: pictures.map(({ data }) => data),
    layers: pictures.map(({ width, height, data }) => over(width, height, data, spacing)),
  };
}

function binaryInstances(built, target, toWorld, file = 'instances.bin') {
  const { plants } = built.json(`${target}/import.json`);
  const values = new Float32Array(built.bytes(`${target}/${file}`).buffer);
  const { groups, cellSize } = built.json(`${target}/instances.json`);
  return groups.flatMap(({ plant, variant, cell, first, count }) =>
    Array.from({ length: count }, (_, i) => {
      const [x, y, z, yaw, scale] = values.subarray(5 * (first + i));
      return { name: plants[plant].name, variant, cell, cellSize, scale, ...toWorld(x, y, z, yaw) };
    }),
  );
}

function unreal(built) {
  const { location, scale, plants, extent } = built.json('unreal/import.json');
  const { width, height, data } = built.png('unreal/height.png');
  const metres = Float64Array.from(data, (code) => (location[2] + ((code - 32768) / 128) * scale[2]) / 100);
  const spacing = [scale[0] / 100, scale[1] / 100];
  const [, ...rows] = built.text('unreal/instances.csv').trim().split('\n');
  const instances = rows.map((row) => {
    const [, id, ...numbers] = row.split(',');
    const [variant, cellX, cellY, x, y, z, yaw, size] = numbers.map(Number);
    const { name } = plants.find((plant) => plant.id === id);
    const place = { x: (x - location[0]) / 100, y: extent[1] - (y - location[1]) / 100, z: z / 100 };
    return { name, variant, cell: [cellX, cellY], cellSize: 64, ...place, yaw: -yaw, scale: size };
  });
  const ground = over(width, height, metres, spacing);
  return {
    ground,
    spacing,
    counts: [width, height],
    step: scale[2] / 12800,
    instances,
    ...paintOf(built, 'unreal', spacing),
  };
}

function unity(built) {
  const { resolution, position, size } = built.json('unity/import.json');
  const codes = new Uint16Array(built.bytes('unity/height.raw').buffer);
  const metres = Float64Array.from(codes, (code) => position[1] + (code / 65536) * size[1]);
  const spacing = [size[0] / (resolution - 1), size[2] / (resolution - 1)];
  return {
    ground: (x, y) => bilinear({ columns: resolution, rows: resolution, data: metres }, x / spacing[0], y / spacing[1]),
    spacing,
    counts: [resolution, resolution],
    step: size[1] / 65536,
    instances: binaryInstances(built, 'unity', (x, y, z, yaw) => ({
      x: x - position[0],
      y: z - position[2],
      z: y,
      yaw: -yaw,
    })),
    ...paintOf(built, 'unity', spacing),
  };
}

function terrain3d(built) {
  const {
    samples,
    spacing: step,
    heightRange,
    terrain3d: {
      maps: [{ samples: padded }],
    },
  } = built.json('godot/import.json');
  const [low, high] = heightRange;
  const codes = new Uint16Array(built.bytes('godot/terrain3d/height.r16').buffer);
  const grid = {
    columns: padded[0],
    rows: padded[1],
    data: Float64Array.from(codes, (code) => low + (code / 65535) * (high - low)),
  };
  const north = (samples[1] - 1) * step;
  const toWorld = (x, y, z, yaw) => ({ x, y: north - z, z: y, yaw });
  return {
    ground: (x, y) => bilinear(grid, x / step, (north - y) / step),
    spacing: [step, step],
    counts: samples,
    step: (high - low) / 65535,
    instances: binaryInstances(built, 'godot', toWorld, 'terrain3d/instances.bin'),
    ...paintOf(built, 'godot', [step, step]),
  };
}

async function mesh(built, target, file, originIsNorth) {
  const { samples, spacing, error } = built.json(`${target}/import.json`);
  const north = originIsNorth ? (samples[1] - 1) * spacing : 0;
  const surface = surfaceOf(trianglesOf(await io.readBinary(built.bytes(`${target}/${file}`)), 'ground'), 40);
  const top = (samples[1] - 1) * spacing;
  return {
    ground: (x, y) => surface(x, Math.min(y, top) - north),
    spacing: [spacing, spacing],
    counts: samples,
    step: error + 1e-3,
    instances: binaryInstances(built, target, (x, y, z, yaw) => ({ x, y: north - z, z: y, yaw })),
    ...paintOf(built, target, [spacing, spacing]),
  };
}

/** Finds the world's pixels from the TileJSON's bounds alone. */
function tiles(built) {
  const {
    bounds,
    maxzoom,
    tiles: [template],
    encoding,
  } = built.json('tiles/tiles.json');
  const side = 512 * 2 ** maxzoom;
  const pixelOf = (longitude, latitude) => [
    Math.floor((longitude / 360 + 0.5) * side),
    Math.floor((0.5 - Math.asinh(Math.tan((latitude * Math.PI) / 180)) / (2 * Math.PI)) * side),
  ];
  const [[left, bottom], [right, top]] = [pixelOf(bounds[0], bounds[1]), pixelOf(bounds[2], bounds[3])];
  const [columns, rows] = [right - left + 1, bottom - top + 1];
  const read = new Map();
  const band = (pattern, channel) =>
    Uint8Array.from({ length: columns * rows }, (_, i) => {
      const [x, y] = [left + (i % columns), top + Math.floor(i / columns)];
      const name = `tiles/${pattern.replace('{z}/{x}/{y}', `${maxzoom}/${x >> 9}/${y >> 9}`)}`;
      if (!read.has(name)) read.set(name, built.png(name).data);
      return read.get(name)[3 * ((y % 512) * 512 + (x % 512)) + channel];
    });
  const [red, green, blue] = [0, 1, 2].map((channel) => band(template, channel));
  const metres = Float64Array.from(red, (r, i) =>
    encoding === 'terrarium'
      ? r * 256 + green[i] + blue[i] / 256 - 32768
      : (r * 65536 + green[i] * 256 + blue[i]) / 10 - 10000,
  );
  const weights = built.json('tiles/import.json').layers.map(({ name }) => {
    const own = [0, 1, 2]
      .map((index) => built.json(`tiles/layers${index}.json`))
      .find(({ bands }) => bands.includes(name));
    return band(own.tiles[0], own.bands.indexOf(name));
  });
  const { spacing: step } = built.json('tiles/import.json');
  const spacing = [step, step];
  return {
    ground: over(columns, rows, metres, spacing),
    spacing,
    counts: [columns, rows],
    step: encoding === 'terrarium' ? 1 / 256 : 0.1,
    weights,
    layers: weights.map((data) => over(columns, rows, data, spacing)),
    instances: binaryInstances(built, 'tiles', (x, y, z, yaw) => ({ x, y, z, yaw })),
  };
}

export const READERS = {
  unreal,
  unity,
  terrain3d,
  godot: (built) => mesh(built, 'godot', 'ground.glb', true),
  gltf: (built) => mesh(built, 'gltf', 'world.glb', false),
  tiles,
};
