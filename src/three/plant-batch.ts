import {
  BufferAttribute,
  DynamicDrawUsage,
  Group,
  InstancedBufferGeometry,
  InstancedInterleavedBuffer,
  InterleavedBufferAttribute,
  Mesh,
  type ShaderMaterial,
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

/** A plant's bark and leaves are drawn in one call. A model with other materials takes a call for each. */
function partsOf(model: PlantModel): PlantModel[] {
  const { geometry, materials } = model;
  if (geometry.groups.every(({ material }, index) => material === index) || materials.length === 1) return [model];
  return geometry.groups.map(({ material, start, count }, index) => ({
    ...model,
    geometry: {
      ...geometry,
      indices: geometry.indices.subarray(start, start + count),
      groups: [{ material, start: 0, count }],
    },
    materials: [materials[index]],
  }));
}

/** One individual at one level of detail: the copies that are seen, and those that only cast shadows. */
export class PlantBatch extends Group {
  readonly seen: Copies[] = [];
  readonly casters: Copies[] = [];
  private readonly owned: { dispose(): void }[] = [];

  constructor(model: PlantModel, shared: SharedUniforms) {
    super();
    for (const part of partsOf(model)) {
      const maps = part.materials.map(createPlantTexture);
      const leaves = part.materials.findIndex(({ cutout }) => cutout);
      const trueNormals = leaves >= 0 && !part.materials[leaves].crownNormals;
      const [material, shadow] = plantMaterials(shared, {
        barkMap: { value: maps[0] ?? null },
        leafMap: { value: maps[leaves] ?? null },
        plant: { value: new Vector3(model.height, model.radius, Number(trueNormals)) },
      });
      const [seen, casters] = [new Copies(part, material), new Copies(part, material)];
      this.seen.push(seen);
      this.casters.push(Object.assign(casters, { castShadow: true, customDepthMaterial: shadow }));
      this.owned.push(...maps, material, shadow, seen.geometry, casters.geometry);
      this.add(seen, casters);
    }
  }

  override dispose(): void {
    for (const part of this.owned) part.dispose();
    this.removeFromParent();
  }
}
