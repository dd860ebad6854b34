import {
  BufferAttribute,
  DynamicDrawUsage,
  InstancedBufferGeometry,
  InstancedInterleavedBuffer,
  InterleavedBufferAttribute,
  Mesh,
  type ShaderMaterial,
  type Texture,
  Vector3,
} from 'three';
import type { PlantGeometry } from '../plants/mesh/buffers.js';
import type { PlantModel } from '../plants/model.js';
import { createPlantTexture } from './plant-texture.js';
import { plantMaterials } from './shaders/plants.js';
import type { SharedUniforms } from './uniforms.js';

/** An instance: X, Y and Z in the scene's axes, scale, yaw in radians, asset, variant, and how wooded its ground is. */
export const RECORD = 8;

function attachRecords(geometry: InstancedBufferGeometry, records: Float32Array): InstancedInterleavedBuffer {
  const buffer = new InstancedInterleavedBuffer(records, RECORD);
  geometry.setAttribute('seat', new InterleavedBufferAttribute(buffer, 4, 0));
  geometry.setAttribute('traits', new InterleavedBufferAttribute(buffer, 4, 4));
  return buffer;
}

/** For each vertex of a leaf, 1 plus the lowest share of the plant's height that the leaf reaches; 0 for bark. */
function leafLevels({ positions, indices, groups }: PlantGeometry, height: number): Float32Array {
  const levels = new Float32Array(positions.length / 3);
  const { start = 0, count = 0 } = groups.find(({ material }) => material === 1) ?? {};
  for (let at = start; at < start + count; at++)
    levels[indices[at]] = 1 + Math.max(0, positions[3 * indices[at] + 1] / height);
  // Each triangle passes its lowest level on, up the leaf and then back down it.
  for (let turn = 0; turn < 2 * count; turn += 3) {
    const at = start + (turn < count ? turn : 2 * count - 3 - turn);
    const lowest = Math.min(levels[indices[at]], levels[indices[at + 1]], levels[indices[at + 2]]);
    for (let corner = at; corner < at + 3; corner++) levels[indices[corner]] = lowest;
  }
  return levels;
}

/** Copies of one mesh, bark and leaves together in one draw call. */
export class Copies extends Mesh<InstancedBufferGeometry, ShaderMaterial> {
  private records = new Float32Array(16 * RECORD);
  private buffer: InstancedInterleavedBuffer | undefined;
  private filled = 0;

  constructor({ geometry: source, name, height }: PlantModel, material: ShaderMaterial) {
    super(new InstancedBufferGeometry(), material);
    this.geometry
      .setIndex(new BufferAttribute(source.indices, 1))
      .setAttribute('position', new BufferAttribute(source.positions, 3))
      .setAttribute('normal', new BufferAttribute(source.normals, 3))
      .setAttribute('colour', new BufferAttribute(source.colours, 3))
      .setAttribute('uv', new BufferAttribute(source.uvs, 2))
      .setAttribute('wind', new BufferAttribute(source.wind, 4))
      .setAttribute('level', new BufferAttribute(leafLevels(source, height), 1));
    Object.assign(this, { name, frustumCulled: false, receiveShadow: true, visible: false });
  }

  /** Adds a tile's record, moved by `east` and `south` into this mesh's frame. */
  push(from: Float32Array, at: number, east: number, south: number): void {
    const to = this.filled++ * RECORD;
    if (to === this.records.length) {
      const larger = new Float32Array(2 * to);
      larger.set(this.records);
      this.records = larger;
    }
    for (let i = 0; i < RECORD; i++) this.records[to + i] = from[at + i];
    this.records[to] += east;
    this.records[to + 2] += south;
  }

  /** Shows what was pushed since the last call. */
  commit(origin: Vector3): void {
    const count = this.filled;
    this.filled = 0;
    this.visible = count > 0;
    if (count === 0) return;
    if (this.buffer?.array !== this.records) {
      this.geometry.dispose();
      this.buffer = attachRecords(this.geometry, this.records).setUsage(DynamicDrawUsage);
    }
    this.buffer.needsUpdate = true;
    this.position.copy(origin);
    this.geometry.instanceCount = count;
    if (!this.castShadow) return;
    this.onBeforeShadow = (): void => {
      this.geometry.instanceCount = count;
    };
    this.onBeforeRender = (): void => {
      this.geometry.instanceCount = 0;
    };
  }

  override raycast(): void {}
}

/** One individual at one level of detail: the copies that are seen, and those that only cast shadows. */
export class PlantBatch {
  readonly seen: Copies;
  readonly casters: Copies;
  private readonly maps: Texture[];

  constructor(model: PlantModel, shared: SharedUniforms) {
    this.maps = model.materials.map(createPlantTexture);
    const leaves = model.materials.findIndex(({ cutout }) => cutout);
    const trueNormals = leaves >= 0 && !model.materials[leaves].crownNormals;
    const [material, shadow] = plantMaterials(shared, {
      barkMap: { value: this.maps[0] ?? null },
      leafMap: { value: this.maps[leaves] ?? null },
      plant: { value: new Vector3(model.height, model.radius, Number(trueNormals)) },
    });
    this.seen = new Copies(model, material);
    this.casters = Object.assign(new Copies(model, material), { castShadow: true, customDepthMaterial: shadow });
  }

  dispose(): void {
    for (const copies of [this.seen, this.casters]) copies.removeFromParent().geometry.dispose();
    for (const part of [...this.maps, this.seen.material, this.casters.customDepthMaterial]) part?.dispose();
  }
}
