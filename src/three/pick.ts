import { type Ray, Vector3 } from 'three';
import type { GroundChunks } from './ground.js';
import { fromScene, type Place } from './provider.js';

/** Narrows down where a ray meets the ground, between a distance at which it is above and one at which it is below. */
function bisect(clearance: (distance: number) => number, above: number, below: number): number {
  for (let halving = 0; halving < 24; halving++) {
    const middle = (above + below) / 2;
    if (clearance(middle) <= 0) below = middle;
    else above = middle;
  }
  return below;
}

/** Where a ray in the scene's frame first meets the ground or the water. */
export function pickGround(ground: GroundChunks, ray: Ray): Place | null {
  const point = new Vector3();
  const clearance = (distance: number): number => {
    ray.at(distance, point);
    return ground.contains(point.x, -point.z) ? point.y - ground.heightAt(point.x, -point.z, 'surface') : Number.NaN;
  };
  const entries = ground.leaves.flatMap((chunk) => {
    const box = chunk.box.clone().expandByScalar(chunk.spacing);
    if (box.containsPoint(ray.origin)) return { chunk, from: 0 };
    return ray.intersectBox(box, point) ? { chunk, from: point.distanceTo(ray.origin) } : [];
  });
  let nearest = Infinity;
  for (const { chunk, from } of entries.sort((a, b) => a.from - b.from)) {
    const end = Math.min(nearest, from + chunk.box.min.distanceTo(chunk.box.max) + 4 * chunk.spacing);
    const step = Math.max(chunk.spacing, (end - from) / 2000);
    for (let above = from; above < end; above += step) {
      if (!(clearance(above + step) <= 0)) continue;
      nearest = Math.min(nearest, bisect(clearance, above, above + step));
      break;
    }
  }
  if (nearest === Infinity) return null;
  const { x, y } = fromScene(ray.at(nearest, point));
  return { x, y, z: ground.heightAt(x, y, 'surface') };
}
