import {
  Box3,
  BufferAttribute,
  BufferGeometry,
  DataArrayTexture,
  DataTexture,
  FloatType,
  LinearFilter,
  Mesh,
  RGBAFormat,
  type ShaderMaterial,
  Sphere,
  type Texture,
  Vector3,
} from 'three';
import { clamp } from '../core/maths.js';
import { CHUNK_CELLS, CHUNK_SIDE, type ChunkData, MESH_CELLS, MESH_SIDE } from './chunk-data.js';
import { PAINT_PLANES } from './chunk-paint.js';
import { Freshness } from './loader.js';
import type { Rectangle } from './provider.js';
import { ChunkUniforms, type GroundParts, groundMaterial } from './shaders/ground.js';
import { PERIOD, type SharedUniforms } from './uniforms.js';

/**
 * Vertices are (column, skirt, row). A skirt hangs from each edge and closes the gap to a neighbour of another level.
 * `step` skips vertices.
 */
export function chunkGeometry(step: number): BufferGeometry {
  const side = MESH_CELLS / step + 3;
  const positions = new Float32Array(3 * side * side);
  const indices: number[] = [];
  const place = (index: number): number => clamp((index - 1) * step, 0, MESH_CELLS);
  for (let row = 0, at = 0; row < side; row++) {
    for (let column = 0; column < side; column++, at++) {
      const isSkirt = row === 0 || column === 0 || row === side - 1 || column === side - 1;
      positions.set([place(column), Number(isSkirt), place(row)], 3 * at);
      if (row < side - 1 && column < side - 1) indices.push(at, at + side + 1, at + 1, at, at + side, at + side + 1);
    }
  }
  return new BufferGeometry().setIndex(indices).setAttribute('position', new BufferAttribute(positions, 3));
}

function ready<Kind extends Texture>(texture: Kind, smooth: boolean): Kind {
  if (smooth) texture.minFilter = texture.magFilter = LinearFilter;
  texture.needsUpdate = true;
  return texture;
}

/** One square of the quadtree. */
export class Chunk implements Rectangle {
  readonly width: number;
  readonly height: number;
  /** In the scene's frame. */
  readonly box = new Box3();
  data: ChunkData | undefined;
  children: Chunk[] | undefined;
  /** Whether its children are drawn in its place. */
  split = false;
  readonly freshness = new Freshness();
  /** The last selection that reached it. */
  used = 0;
  readonly own = new ChunkUniforms();
  isFreed = false;
  private drawn: Mesh<BufferGeometry, ShaderMaterial> | undefined;
  private mirrored: Mesh<BufferGeometry, ShaderMaterial> | undefined;
  private textures: Texture[] = [];
  private uploaded: ChunkData | undefined;

  constructor(
    readonly x: number,
    readonly y: number,
    readonly size: number,
    [lowest, highest]: readonly [number, number],
  ) {
    this.width = this.height = size;
    this.box.set(new Vector3(x, lowest, -y - size), new Vector3(x + size, highest, -y));
  }

  get spacing(): number {
    return this.size / CHUNK_CELLS;
  }

  holds(x: number, y: number): boolean {
    return x >= this.x && y >= this.y && x < this.x + this.size && y < this.y + this.size;
  }

  fill(data: ChunkData): void {
    this.data = data;
    this.box.min.y = data.lowest;
    this.box.max.y = data.highest;
  }

  /** Its mesh, brought up to date with `data`. `floor` is as low as its skirts can hang. */
  mesh(shared: SharedUniforms, geometry: BufferGeometry, parts: GroundParts, floor: number): Mesh {
    const { x, y, size, spacing } = this;
    const data = this.data as ChunkData;
    if (!this.drawn) {
      this.own.chunkFrame.value.set(x % PERIOD, -(y + size) % PERIOD, spacing, 0);
      this.drawn = new Mesh(geometry, groundMaterial(shared, this.own));
      this.drawn.position.set(x, 0, -y - size);
      this.drawn.receiveShadow = true;
    }
    this.drawn.geometry = geometry;
    const { material } = this.drawn;
    if (Object.entries(parts).some(([name, wanted]) => material.defines[name] !== wanted))
      Object.assign(material, { defines: { ...parts }, needsUpdate: true });
    if (this.uploaded !== data) {
      this.uploaded = data;
      for (const texture of this.textures) texture.dispose();
      const shape = new DataTexture(data.shape, CHUNK_SIDE, CHUNK_SIDE, RGBAFormat, FloatType);
      // Every device can filter half floats.
      shape.internalFormat = 'RGBA16F';
      const vertices = new Float32Array(4 * data.ground.length);
      for (const [channel, values] of [data.ground, data.surface, data.rampPositions].entries())
        for (let i = 0; i < values.length; i++) vertices[4 * i + channel] = values[i];
      const heights = new DataTexture(vertices, MESH_SIDE, MESH_SIDE, RGBAFormat, FloatType);
      const paint = new DataArrayTexture(data.paint, CHUNK_SIDE, CHUNK_SIDE, PAINT_PLANES);
      const { heightMap, shapeMap, paintMap, chunkFrame, slots, ramped } = this.own;
      [slots.value, ramped.value] = [data.slots, data.ramped];
      this.textures = [ready(heights, false), ready(shape, true), ready(paint, true)];
      [heightMap.value, shapeMap.value, paintMap.value] = this.textures;
      chunkFrame.value.w = 4 * spacing + 0.25 * (data.highest - data.lowest);
      const bounds = new Box3(new Vector3(0, Math.min(floor, data.lowest), 0), new Vector3(size, data.highest, size));
      Object.assign(this.drawn, { boundingSphere: bounds.getBoundingSphere(new Sphere()) });
    }
    return this.drawn;
  }

  /** A plainer copy of its mesh, for the water to mirror. */
  reflection(shared: SharedUniforms, geometry: BufferGeometry): Mesh {
    this.mirrored ??= new Mesh(geometry, groundMaterial(shared, this.own, { LAND: true, MIRRORED: true }));
    this.mirrored.geometry = geometry;
    this.mirrored.position.set(this.x, 0, -this.y - this.size);
    return Object.assign(this.mirrored, { renderOrder: this.drawn?.renderOrder ?? 0 });
  }

  /** Frees it and all below it. */
  dispose(): void {
    this.isFreed = true;
    for (const child of this.children ?? []) child.dispose();
    for (const texture of this.textures) texture.dispose();
    for (const mesh of [this.drawn, this.mirrored]) mesh?.removeFromParent().material.dispose();
    this.children = this.drawn = this.mirrored = this.uploaded = undefined;
  }
}
