import { BufferAttribute, BufferGeometry, Mesh, type ShaderMaterial, Sphere } from 'three';
import type { Chunk } from './chunk.js';
import type { ChunkData } from './chunk-data.js';
import { sprayMaterial } from './shaders/spray.js';
import type { SharedUniforms } from './uniforms.js';

const MOST_PUFFS = 400;
const CORNERS = [0, 1, 3, 0, 3, 2];
/** Falls within this many metres are taken as one, to find how far the water has dropped. */
const SAME_FALL = 60;
/** A drop of this many metres throws no spray. */
const LEAST_DROP = 1.5;

/** Puffs of spray, as the scene's X, Y and Z and a radius. They grow with the drop, and crowd round its foot. */
export function puffsOf(leaves: readonly Chunk[]): number[][] {
  const all = leaves.flatMap(({ data, box, spacing }) =>
    Array.from({ length: (data?.falls.length ?? 0) / 3 }, (_, index) => {
      const [east, y, south] = (data as ChunkData).falls.subarray(3 * index);
      return { x: box.min.x + east, y, z: box.min.z + south, spacing };
    }),
  );
  const every = Math.ceil(all.length / MOST_PUFFS);
  const falls = all.filter((_, index) => index % every === 0);
  return falls.flatMap(({ x, y, z, spacing }) => {
    const levels = falls.filter((other) => Math.hypot(other.x - x, other.z - z) < SAME_FALL).map((other) => other.y);
    const [drop, left] = [Math.max(...levels) - y, y - Math.min(...levels)];
    const atFoot = Math.max(0, 1 - left / (0.15 * drop + spacing));
    return drop > LEAST_DROP ? [[x, y, z, Math.sqrt(drop) * (0.35 + 1.1 * atFoot)]] : [];
  });
}

/** The mist of waterfalls. */
export class Spray extends Mesh<BufferGeometry, ShaderMaterial> {
  readonly boundingSphere = new Sphere();
  private sources: readonly (ChunkData | undefined)[] = [];

  constructor(shared: SharedUniforms) {
    super(new BufferGeometry(), sprayMaterial(shared));
    Object.assign(this, { name: 'spray', visible: false, frustumCulled: false });
  }

  follow(leaves: readonly Chunk[]): void {
    const falling = leaves.filter(({ data }) => data?.falls.length);
    if (falling.length === this.sources.length && falling.every(({ data }) => this.sources.includes(data))) return;
    this.sources = falling.map(({ data }) => data);
    const puffs = puffsOf(falling);
    this.visible = puffs.length > 0;
    this.geometry.dispose();
    const corners = Float32Array.from(puffs.flatMap((puff) => [puff, puff, puff, puff].flat()));
    this.geometry.setAttribute('puff', new BufferAttribute(corners, 4));
    this.geometry.setIndex(puffs.flatMap((_, index) => CORNERS.map((corner) => 4 * index + corner)));
  }

  override raycast(): void {}

  override dispose(): void {
    this.geometry.dispose();
    this.material.dispose();
  }
}
