import fc from 'fast-check';
import { Ray } from 'three';
import { describe, expect, it } from 'vitest';
import { openPayload, wrapPayload } from '../../src/core/payload.js';
import { meshHeight } from '../../src/three/chunk-data.js';
import { sunlight } from '../../src/three/horizon-map.js';
import { toScene } from '../../src/three/provider.js';
import { BUDGETS } from '../../src/three/settings.js';
import { inspectWorld } from '../support/worlds.js';
import { planted, providerOf, stage } from './support.js';

const ramp = (x: number, y: number) => 0.1 * x + 0.2 * y;
const NEAR_GROUND = { x: 300, y: 200, z: 75, heading: 60, pitch: -5 };
const within = (most: number) => fc.integer({ min: 0, max: 1e6 }).map((n) => (n / 1e6) * most);

describe('chunks', () => {
  it('cover the world once, within the budget, and are finest at the eye', async () => {
    const { show, ground, landscape } = stage();
    await show(providerOf(ramp), NEAR_GROUND);
    const { leaves } = ground();
    expect(leaves.length).toBeLessThanOrEqual(BUDGETS.low.chunks);
    expect(leaves.find((chunk) => chunk.holds(300, 200)).spacing).toBe(0.5);
    const covered = fc.property(within(999.9), within(599.9), (x, y) => {
      expect(leaves.filter((chunk) => chunk.holds(x, y)).length).toBe(1);
      expect(landscape.heightAt(x, y)).toBeCloseTo(ramp(x, y), 3);
    });
    fc.assert(covered, { seed: 1 });
  });

  it('of a real world have skirts that close every gap between them', async () => {
    const { world } = await inspectWorld('alpine', ['simulation=129', 'scatter.enabled=false']);
    const { show, ground, navigator } = stage();
    await show(world);
    await show(world, { ...navigator.pose, x: 0.4 * world.size[0], y: 0.4 * world.size[1], z: 0, pitch: 0 });
    let widest = 0;
    for (const { x, y, size, data, drawn } of ground().leaves) {
      for (let step = 0; step <= 128; step++) {
        for (const [east, north] of [0, 1].flatMap((side) => [
          [side, step / 128],
          [step / 128, side],
        ])) {
          const [beyondX, beyondY] = [x + size * east + (east - 0.5) / 1e3, y + size * north + (north - 0.5) / 1e3];
          if (!ground().contains(beyondX, beyondY)) continue;
          const gap = meshHeight(data.surface, east, 1 - north) - ground().heightAt(beyondX, beyondY, 'surface');
          widest = Math.max(widest, gap / drawn.material.uniforms.chunkFrame.value.w);
        }
      }
    }
    expect(widest).toBeGreaterThan(0.01);
    expect(widest).toBeLessThan(1);
  });

  // Chunks and tiles of plants have sides that are powers of two, so they reach far beyond such worlds.
  it.each([16, 513])('and plants of a world of %d m are asked for only where it answers', async (size) => {
    const base = { type: 'flat', height: 20 };
    const scatter = { defaults: false, assets: { hut: { external: true, class: 'trees', density: 0 } } };
    const { world } = await inspectWorld({ size, simulation: 65, base, scatter });
    const { show, landscape, errors } = stage();
    await show(world, { x: size / 2, y: size / 2, z: 25, heading: 0, pitch: 0 });
    expect(errors).toEqual([]);
    expect(landscape.heightAt(size / 2, size / 2)).toBeCloseTo(world.at(size / 2, size / 2).height, 0);
  });

  it('are asked for again only where the ground has changed', async () => {
    let lift = 0;
    const provider = providerOf((x, y) => (Math.hypot(x - 330, y - 220) < 10 ? lift : 0));
    const { show, settle, landscape } = stage();
    await show(provider, { ...NEAR_GROUND, z: 5 });
    provider.asked.length = 0;
    lift = 7;
    for (let call = 0; call < 5; call++) landscape.refresh({ x: 320, y: 210, width: 20, height: 20 });
    expect(landscape.heightAt(330, 220)).toBe(0);
    await settle();
    expect(landscape.heightAt(330, 220)).toBe(7);
    expect(provider.asked.length).toBe(2);
  });

  it('follow the eye over endless ground, and are freed behind it', async () => {
    const { show, settle, landscape, navigator } = stage();
    await show(
      providerOf((x) => x / 1e4, { size: undefined }),
      NEAR_GROUND,
    );
    navigator.walkAt(-2e5, 3e5);
    await settle();
    expect(navigator.pose.z).toBeCloseTo(-20 + 1.7, 3);
    expect(landscape.heightAt(300, 200)).toBeNaN();
  });
});

describe('a new world', () => {
  it('leaves the old one on show until it can be drawn', async () => {
    const { show, settle, landscape } = stage();
    await show(providerOf(() => 1));
    const [next, gate] = [providerOf(() => 2), []];
    const swapped = landscape.setWorld({
      ...next,
      window: (area) => new Promise((give) => gate.push(() => give(next.window(area)))),
    });
    const seen = new Set();
    for (; landscape.pending > 0; gate.shift()?.()) {
      await new Promise((turn) => setTimeout(turn));
      seen.add(`${landscape.heightAt(1, 1)} ${landscape.heightAt(999, 599)}`);
    }
    await Promise.all([swapped, settle()]);
    expect([...seen]).toEqual(['1 1', '2 2']);
  });

  it('that fails is reported, and the old one stays', async () => {
    const { show, landscape, errors } = stage();
    await show(providerOf(() => 1));
    await landscape.setWorld(providerOf(ramp, { window: () => Promise.reject(new Error('the worker is gone')) }));
    await landscape.setWorld(
      providerOf(ramp, { window: () => providerOf(ramp).window({ x: 0, y: 0, width: 2, height: 2, spacing: 1 }) }),
    );
    expect(errors[0].message).toBe('the worker is gone');
    expect(errors.at(-1).message).toContain('must give 131 x 131 samples');
    expect(landscape.heightAt(5, 5)).toBe(1);
  });

  it('that makes no sense is refused, as are such settings', () => {
    const { landscape } = stage();
    expect(() => landscape.setWorld(providerOf(ramp, { size: [0, 5] }))).toThrow('size');
    expect(() => landscape.setWorld(providerOf(ramp), { drafts: true })).toThrow('Did you mean "draft"');
    expect(() => landscape.refresh(undefined, { plant: true })).toThrow('Did you mean "plants"');
    expect(() => landscape.set({ quality: 'best' })).toThrow('quality');
    expect(() => landscape.set({ shadow: false })).toThrow('"shadow"');
    expect(() => landscape.setOverlay({ pixels: new Uint8Array(3), width: 1, height: 1 })).toThrow('4 bytes');
  });
});

it('a ray picks the first ground that it meets, or nothing', async () => {
  const { show, landscape } = stage();
  await show(providerOf(ramp));
  const eye = toScene(-200, 100, 500);
  const hits = fc.property(within(990), within(590), (x, y) => {
    const hit = landscape.pick(
      new Ray(
        eye,
        toScene(x + 5, y + 5, ramp(x + 5, y + 5))
          .sub(eye)
          .normalize(),
      ),
    );
    expect(Math.hypot(hit.x - x - 5, hit.y - y - 5)).toBeLessThan(0.01);
  });
  fc.assert(hits, { seed: 2, numRuns: 40 });
  expect(landscape.pick(new Ray(eye, toScene(0, 0, -1)))).toBeNull();
});

it.each([
  [270, 1, 0],
  [0, 0, 1],
  [135, -Math.SQRT1_2, -Math.SQRT1_2],
])('a sun at %i° casts a shadow away from it, as long as its height demands', (azimuth, east, south) => {
  const top = new Float32Array(81 * 81).map((_, i) =>
    Math.hypot((i % 81) - 40, Math.floor(i / 81) - 40) < 5 ? 20 : 0,
  );
  const light = sunlight(top, { columns: 81, rows: 81, spacing: 1 }, (azimuth * Math.PI) / 180, Math.PI / 4);
  const at = (away: number) => light[Math.round(40 + away * south) * 81 + Math.round(40 + away * east)];
  expect([-8, 0, 8, 21, 28].map(at)).toEqual([1, 1, 0, 0, 1]);
});

describe('plants', () => {
  const copies = (landscape) => {
    const found = [];
    landscape.traverseVisible(({ geometry, castShadow, position }) => {
      const seat = castShadow ? undefined : geometry?.getAttribute('seat');
      for (let i = 0; seat && i < geometry.instanceCount; i++)
        found.push({ y: -position.z - seat.getZ(i), z: seat.getY(i), triangles: geometry.index.count / 3 });
    });
    return found.sort((a, b) => a.y - b.y);
  };

  it('stand on the ground, lose detail with distance, and follow a stroke', async () => {
    let lift = 0;
    const trees = planted([-60, 8, 20, 45, 300].map((ahead) => [500, 200 + ahead]));
    const { show, settle, landscape, navigator } = stage();
    await show(
      providerOf((_, y) => y / 100 + lift, trees),
      { x: 500, y: 200, z: 4, heading: 0, pitch: 0 },
    );
    const meshes = copies(landscape);
    expect(meshes.map(({ y }) => y)).toEqual([208, 220, 245]);
    expect(meshes.map(({ triangles }) => Math.floor(Math.log10(triangles)))).toEqual([4, 3, 2]);
    expect(meshes[0].triangles).toBeGreaterThan(4 * meshes[1].triangles);
    expect(meshes[0].z).toBeCloseTo(2.08, 3);

    lift = 1;
    landscape.refresh({ x: 490, y: 200, width: 20, height: 20 });
    await settle();
    expect(copies(landscape)[0].z).toBeCloseTo(3.08, 3);
    navigator.walkAt(500, 207.9);
    expect(navigator.pose.y).toBeCloseTo(208 - 0.5 - 0.8, 3);
    landscape.set({ plants: false });
    await settle();
    expect(copies(landscape)).toEqual([]);
  });
});

describe('the camera', () => {
  it('starts with the whole world in view', async () => {
    for (const size of [
      [1000, 1000],
      [3000, 500],
      [500, 3000],
    ]) {
      const { camera, navigator } = stage();
      navigator.enter(providerOf(ramp, { size, heightRange: [0, 50] }), false);
      for (const corner of [0, 1, 2, 3]) {
        const { x, y } = toScene(size[0] * (corner & 1), size[1] * (corner >> 1), 0).project(camera);
        expect(Math.max(Math.abs(x), Math.abs(y)), `${size} ${corner}`).toBeLessThan(1);
      }
    }
  });

  it('orbits round what it looks at, walks at eye level within the world, and never flies under the ground', async () => {
    const { show, landscape, navigator, camera } = stage();
    await show(providerOf(ramp));
    const middle = () => landscape.pick(new Ray(camera.position, camera.getWorldDirection(toScene(0, 0, 0))));
    navigator.zoom(0.5);
    const before = middle();
    navigator.turn(70, -10);
    expect(Math.hypot(middle().x - before.x, middle().y - before.y)).toBeLessThan(0.01);
    navigator.mode = 'walk';
    navigator.travel(1, 0, 0, 2);
    expect(navigator.pose.x).toBeCloseTo(before.x + 10, 1);
    navigator.travel(1, 0, 0, 1000);
    expect(navigator.pose.x).toBe(1000);
    expect(navigator.pose.z).toBeCloseTo(ramp(1000, navigator.pose.y) + 1.7, 2);
    navigator.mode = 'fly';
    navigator.travel(0, 0, -1, 10);
    expect(navigator.pose.z).toBeGreaterThan(ramp(1000, navigator.pose.y));
  });
});

it('a parcel keeps typed arrays, views of them and NaN', async () => {
  const value = {
    water: Float32Array.of(1, Number.NaN, 3).subarray(1),
    inner: [{ bytes: Uint8Array.of(7) }, null, 'é'],
  };
  expect(openPayload(await wrapPayload(value).arrayBuffer())).toEqual(value);
});
