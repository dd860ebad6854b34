import { PerspectiveCamera } from 'three';
import type { GroundChunks } from '../../src/three/ground.js';
import { Landscape } from '../../src/three/landscape.js';
import { Navigator } from '../../src/three/navigator.js';

/** A provider of `height(x, y)` that notes what it was asked for. */
export function providerOf(height: (x: number, y: number) => number, facts = {}) {
  const asked = [];
  return {
    size: [1000, 600] as [number, number],
    heightRange: [-100, 400] as [number, number],
    asked,
    window(area) {
      asked.push(area);
      const { spacing } = area;
      const [west, south] = [area.x, area.y].map((edge) => Math.floor(edge / spacing + 1e-6));
      const columns = Math.ceil((area.x + area.width) / spacing - 1e-6) - west + 1;
      const rows = Math.ceil((area.y + area.height) / spacing - 1e-6) - south + 1;
      const heights = new Float32Array(columns * rows).map((_, i) =>
        height((west + (i % columns)) * spacing, (south + rows - 1 - Math.floor(i / columns)) * spacing),
      );
      return { x: west * spacing, y: south * spacing, spacing, columns, rows, heights };
    },
    ...facts,
  };
}

/** One plant of the first asset at each place. */
export function planted(places: number[][], species = 'spruce') {
  return {
    assets: [{ name: species, class: 'trees', footprint: 0.5, variants: [{ plant: species, seed: 1 }] }],
    instances({ x, y, width, height }) {
      const inside = places.filter(
        ([east, north]) => east >= x && east < x + width && north >= y && north < y + height,
      );
      const all = (value: number) => inside.map(() => value);
      const [east, north] = [0, 1].map((axis) => inside.map((place) => place[axis]));
      return { count: inside.length, asset: all(0), variant: all(0), x: east, y: north, yaw: all(0), scale: all(1) };
    },
  };
}

/** A landscape with no GPU. Its ground's textures, which nothing here looks at, are not painted. */
export function stage(options = {}) {
  const errors = [];
  const landscape = new Landscape({ quality: 'low', onError: (error) => errors.push(error), ...options });
  landscape.textures.jobs = () => [];
  const camera = new PerspectiveCamera(50, 16 / 9);
  const navigator = new Navigator(camera, landscape, () => {});
  const settle = async () => {
    do {
      navigator.apply();
      landscape.stream(camera);
      await new Promise((next) => setTimeout(next));
    } while (landscape.pending > 0);
    navigator.apply();
    landscape.stream(camera);
  };
  const show = async (provider, pose?) => {
    void landscape.setWorld(provider);
    navigator.enter(provider, false);
    if (pose) navigator.pose = pose;
    await settle();
  };
  const ground = () => landscape.children.find((child) => 'leaves' in child) as GroundChunks;
  return { landscape, camera, navigator, errors, settle, show, ground };
}
