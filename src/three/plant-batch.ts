import {
  BufferAttribute,
  DynamicDrawUsage,
  Group,
  InstancedBufferGeometry,
  InstancedInterleavedBuffer,
  InterleavedBufferAttribute,
  Mesh,
  type ShaderMaterial,
  type Vector3,
  Vector4,
} from 'three';
import type { PlantGeometry } from '../plants/mesh/buffers.js';
import type { PlantModel } from '../plants/model.js';
import type { Lod } from '../plants/options.js';
import type { BorrowedTextures } from './plant-texture.js';
import { plantMaterials } from './shaders/plants.js';
import type { SharedUniforms } from './uniforms.js';

/**
 * An instance: X, Y and Z in the scene's axes, scale, yaw in radians, form, variant, and how wooded its ground is.
 * What lies on the slope, as a stone or a log does, adds a half to its variant.
 */
export const INSTANCE_FLOATS = 8;
/** A copy of a mesh adds its setting: the ground's rise along X and Z, and the range of the patches that it draws. */
const COPY = INSTANCE_FLOATS + 4;

function attachRecords(geometry: InstancedBufferGeometry, records: Float32Array): InstancedInterleavedBuffer {
  const buffer = new InstancedInterleavedBuffer(records, COPY);
  for (const [index, name] of ['seat', 'traits', 'setting'].entries())
    geometry.setAttribute(name, new InterleavedBufferAttribute(buffer, 4, 4 * index));
  return buffer;
}

/** 1 for each vertex of a leaf, and 0 for bark. */
function leafFlags({ positions, indices, groups }: PlantGeometry): Float32Array {
  const flags = new Float32Array(positions.length / 3);
  const { start = 0, count = 0 } = groups.find(({ material }) => material === 1) ?? {};
  for (let at = start; at < start + count; at++) flags[indices[at]] = 1;
  return flags;
}

function attributesOf(source: PlantGeometry): Record<string, BufferAttribute> {
  return {
    index: new BufferAttribute(source.indices, 1),
    position: new BufferAttribute(source.positions, 3),
    normal: new BufferAttribute(source.normals, 3),
    colour: new BufferAttribute(source.colours, 3),
    uv: new BufferAttribute(source.uvs, 2),
    wind: new BufferAttribute(source.wind, 4),
    leafy: new BufferAttribute(leafFlags(source), 1),
  };
}

/** Copies of one mesh, bark and leaves together in one draw call. */
export class Copies extends Mesh<InstancedBufferGeometry, ShaderMaterial> {
  private records = new Float32Array(16 * COPY);
  private buffer: InstancedInterleavedBuffer | undefined;
  private filled = 0;

  constructor({ geometry, name }: PlantModel, material: ShaderMaterial) {
    super(new InstancedBufferGeometry(), material);
    const { index, ...attributes } = attributesOf(geometry);
    this.geometry.setIndex(index).attributes = attributes;
    Object.assign(this, { name, frustumCulled: false, receiveShadow: true, visible: false });
  }

  /** Adds a tile's record, moved by `east` and `south` into this mesh's frame. */
  push(from: Float32Array, at: number, east: number, south: number, setting: Float32Array): void {
    const to = this.filled++ * COPY;
    if (to === this.records.length) {
      const larger = new Float32Array(2 * to);
      larger.set(this.records);
      this.records = larger;
    }
    for (let i = 0; i < INSTANCE_FLOATS; i++) this.records[to + i] = from[at + i];
    for (let i = INSTANCE_FLOATS; i < COPY; i++) this.records[to + i] = setting[i - INSTANCE_FLOATS];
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

/** By level: how far sunward a leaf looks for its shadow, as a share of the plant's height. */
const SHADOW_CLEARANCE = [0.02, 0.02, 0.035];

/** One individual at one level of detail: the copies that are seen, and those that only cast shadows. */
export class PlantBatch extends Group {
  readonly seen: Copies[] = [];
  readonly casters: Copies[] = [];
  private readonly owned: { dispose(): void }[] = [];

  constructor(model: PlantModel, textures: BorrowedTextures, lod: Lod, shared: SharedUniforms) {
    super();
    this.owned.push(textures);
    for (const part of partsOf(model)) {
      const maps = part.materials.map((source) => textures.materials[model.materials.indexOf(source)]);
      const leaves = part.materials.findIndex(({ cutout }) => cutout);
      const trueNormals = leaves >= 0 && !part.materials[leaves].crownNormals;
      const [bark, leaf] = [maps[0], maps[leaves] ?? maps[0]];
      // The coarsest mesh is shaded by a finer one, which must not darken it where the two nearly meet.
      const clearance = Math.min(SHADOW_CLEARANCE[lod] * model.height, lod < 2 ? 0.1 + 0.2 * lod : 1);
      const uniforms = {
        barkMap: { value: bark?.map },
        barkNormalMap: { value: bark?.normalMap },
        barkSurfaceMap: { value: bark?.surfaceMap },
        leafMap: { value: leaf?.map },
        leafNormalMap: { value: leaf?.normalMap },
        leafSurfaceMap: { value: leaf?.surfaceMap },
        // Levels differ a little in height, and must agree on this.
        patchSize: { value: model.materials.length > 1 && model.height > 2 ? 0.2 : 0.04 },
        plant: { value: new Vector4(model.height, model.radius, Number(trueNormals), clearance) },
      };
      const MAPPED = lod < 2 && maps.every(({ normalMap }) => normalMap);
      const [material, shadow] = plantMaterials(shared, uniforms, {
        MAPPED,
        CARDS: MAPPED && part.materials[leaves]?.sprays === true,
        NEEDLES: lod === 0 && part.materials[leaves]?.needles === true,
      });
      const [seen, casters] = [new Copies(part, material), new Copies(part, material)];
      this.seen.push(seen);
      this.casters.push(Object.assign(casters, { castShadow: true, customDepthMaterial: shadow }));
      this.owned.push(material, shadow, seen.geometry, casters.geometry);
      this.add(seen, casters);
    }
  }

  override dispose(): void {
    for (const part of this.owned) part.dispose();
    this.removeFromParent();
  }
}
