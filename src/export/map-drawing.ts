import { channelsOf } from '../core/colour.js';
import type { Grid } from '../core/grid.js';
import { clamp } from '../core/maths.js';
import { windowAt } from '../core/resample.js';
import { withKernels } from '../core/terrain-kernels.js';
import { grow, stripsOf, type Window } from '../core/window.js';
import { BIOME_PLANES, GroundColours } from '../materials/colours.js';
import type { Painted } from '../materials/paint.js';
import type { Instances } from '../scatter/instances.js';
import { forSamplesNearRivers } from '../water/near-rivers.js';
import { MARGIN, type Shaped, withoutMargin } from '../water/shaped-window.js';
import type { Terrain } from '../world/terrain.js';
import { drawPlants, type MapSymbol } from './map-plants.js';

export interface Scene {
  readonly shadow: Grid;
  readonly sky: Grid;
  /** Where still water has no depth: about 0.5 at its shore and 1 in the open. Otherwise 0. */
  readonly offshore: Grid;
  /** Typical spacing of side valleys, in metres. */
  readonly scale: number;
  readonly markers: readonly MapSymbol[];
}

/** The sun stands in the north-west, this many metres up for each metre away. */
export const SUN_RISE: number = 0.75;
export const MAP_FORMAT = { channels: 3, depth: 8 } as const;
/** These get a grain of treetops and beds of rock, unless the recipe gives them a colour. */
const VARIED_LAYERS = ['forest', 'gravel', 'rock'];
const ROWS_AT_A_TIME = 32;

/** How much of each pixel rivers cover. One too narrow for the pixels is drawn as a faint line. */
function riverCoverage({ waters }: Terrain, window: Window): Float32Array {
  const { rivers } = waters;
  const { spacing } = window;
  const coverage = new Float32Array(window.columns * window.rows);
  forSamplesNearRivers(
    rivers,
    window,
    (width) => width / 2 + 1.3 * spacing,
    (sample, distance, point) => {
      const pixels = rivers.points[point + 3] / spacing;
      const opacity = Math.min(1, 0.42 + 0.8 * pixels);
      coverage[sample] = Math.max(
        coverage[sample],
        opacity * clamp(Math.max(pixels, 1.3) / 2 + 0.5 - distance / spacing, 0, 1),
      );
    },
  );
  return coverage;
}

/** The red, green and blue of a shaped window, without its margin. `instances` are all that can show in it. */
export function drawMap(
  terrain: Terrain,
  scene: Scene,
  shaped: Shaped,
  painted: Painted,
  instances?: Instances,
): Uint8Array {
  const { materials, size, relief } = terrain;
  const whole = grow(shaped.window, -MARGIN);
  const pixels = new Uint8Array(3 * whole.columns * whole.rows);
  const light = new Uint8Array(whole.columns * whole.rows);
  const rivers = riverCoverage(terrain, whole);
  const softness = 1.2 * Math.max(whole.spacing, relief.spacing);
  const heights = withoutMargin(shaped.heights, shaped.window);
  const varied = VARIED_LAYERS.map((name) => materials.findIndex((own) => own.name === name && own.isNatural));
  const bed = channelsOf((materials.find(({ name }) => name === 'sand') ?? materials[0]).colour);
  withKernels((kernels) => {
    for (const window of stripsOf(whole, ROWS_AT_A_TIME)) {
      kernels.scope(() => {
        const { columns, rows, spacing } = window;
        const stride = shaped.window.columns;
        const row = whole.north - window.north;
        const wide = [shaped.heights, shaped.water, shaped.kinds].map((values) =>
          kernels.put(values.subarray((row + 1) * stride + MARGIN, (row + rows + 3) * stride + MARGIN)),
        );
        const fields = [scene.shadow, scene.sky, scene.offshore, relief.dips].map((grid) =>
          windowAt(kernels, grid, size, window, 'linear'),
        );
        const level = kernels.put(heights.subarray(row * columns, (row + rows) * columns));
        const colours = new GroundColours(kernels, terrain, window, level, painted, row * columns);
        const brightness = kernels.put(new Uint8Array(columns * rows).fill(128));
        const inputs = kernels.put(
          Uint32Array.from([
            ...wide,
            ...fields,
            kernels.put(rivers.subarray(row * columns, (row + rows) * columns)),
            ...varied.map((index) => (index < 0 ? kernels.floats(columns * rows, 0) : colours.weightsOf(index))),
            colours.biome + BIOME_PLANES.dryness * colours.pitch,
            colours.mixed(),
            colours.pitch,
            brightness,
          ]),
        );
        const settings = kernels.put(Float32Array.of(spacing, scene.scale, softness, SUN_RISE, ...bed));
        const out = kernels.allocate(3 * columns * rows);
        kernels.call.drawMap(out, inputs, settings, columns, rows, stride, window.west, window.north);
        pixels.set(kernels.u8(out, 3 * columns * rows), 3 * row * columns);
        light.set(kernels.u8(brightness, columns * rows), row * columns);
      });
    }
  });
  if (instances) drawPlants({ pixels, light, rivers }, whole, instances, scene.markers);
  return pixels;
}
