import {
  Box3,
  Float32BufferAttribute,
  InstancedBufferGeometry,
  type InstancedInterleavedBuffer,
  type IUniform,
  Mesh,
  type ShaderMaterial,
  Sphere,
  Vector3,
} from 'three';
import { RADIANS_PER_DEGREE } from '../core/maths.js';
import type { Ground } from './ground.js';
import { Freshness } from './loader.js';
import { attachRecords, RECORD } from './plant-batch.js';
import type { ProvidedAsset, ProvidedInstances, Rectangle } from './provider.js';
import { pictureMaterials } from './shaders/pictures.js';
import type { SharedUniforms } from './uniforms.js';

/** A prime above any tile's count. Stepping by it shuffles the instances, so that any first few are spread evenly. */
const SHUFFLE = 32_452_843;

/** The instances of some classes on one square of ground, drawn as pictures in one call. */
export class PlantTile implements Rectangle {
  readonly height: number;
  readonly pictures: Mesh<InstancedBufferGeometry, ShaderMaterial>;
  readonly shadows: Mesh<InstancedBufferGeometry, ShaderMaterial>;
  /** In the scene's frame. */
  readonly box = new Box3();
  records = new Float32Array(0);
  assets: number[] = [];
  readonly freshness = new Freshness();
  /** Whether the ground under it has changed. */
  unseated = false;
  private buffer: InstancedInterleavedBuffer | undefined;
  private readonly count = { value: 1 };

  constructor(
    readonly x: number,
    readonly y: number,
    readonly width: number,
    shared: SharedUniforms,
    uniforms: Record<string, IUniform>,
  ) {
    this.height = width;
    const geometry = new InstancedBufferGeometry();
    geometry.setIndex([0, 1, 2, 0, 2, 3]);
    geometry.setAttribute('position', new Float32BufferAttribute([-1, -1, 0, 1, -1, 0, 1, 1, 0, -1, 1, 0], 3));
    const materials = pictureMaterials(shared, { ...uniforms, count: this.count });
    [this.pictures, this.shadows] = materials.map((material) => {
      const mesh = new Mesh(geometry, material);
      mesh.position.set(x, 0, -y);
      return Object.assign(mesh, { boundingSphere: new Sphere(), visible: false, raycast: (): void => {} });
    });
    this.pictures.receiveShadow = true;
  }

  fill({ count, asset, variant, x, y, yaw, scale }: ProvidedInstances, known: number): void {
    const records = new Float32Array(count * RECORD);
    const assets = new Set<number>();
    for (let at = 0, i = 0; at < records.length; at += RECORD, i = (i + SHUFFLE) % count) {
      if (!(asset[i] < known)) throw new RangeError(`instances() named asset ${asset[i]}, but there are ${known}`);
      records[at] = x[i] - this.x;
      records[at + 2] = this.y - y[i];
      records[at + 3] = scale[i];
      records[at + 4] = yaw[i] * RADIANS_PER_DEGREE;
      records[at + 5] = asset[i];
      records[at + 6] = variant[i];
      assets.add(asset[i]);
    }
    this.pictures.geometry.dispose();
    this.buffer = attachRecords(this.pictures.geometry, records);
    Object.assign(this, { records, assets: [...assets], unseated: true });
    this.count.value = count;
  }

  /** Stands each instance on the ground as it is drawn now. */
  seat(ground: Ground, assets: readonly ProvidedAsset[], room: number): void {
    const { records } = this;
    let [lowest, highest] = [Infinity, -Infinity];
    for (let at = 0; at < records.length; at += RECORD) {
      const x = this.x + records[at];
      const y = this.y - records[at + 2];
      const height = ground.heightAt(x, y) || 0;
      // Trunks reach below the ground anyway. A wider base sinks until its low side touches.
      const base = (assets[records[at + 5]].footprint ?? 0) * records[at + 3];
      const sink =
        base > 0.6 ? Math.hypot(ground.heightAt(x + base, y) - height, ground.heightAt(x, y + base) - height) : 0;
      records[at + 1] = height - (sink || 0);
      records[at + 7] = ground.forestAt(x, y);
      lowest = Math.min(lowest, records[at + 1]);
      highest = Math.max(highest, records[at + 1]);
    }
    this.unseated = false;
    if (!this.buffer || records.length === 0) return;
    this.buffer.needsUpdate = true;
    this.box.set(new Vector3(0, lowest, -this.width), new Vector3(this.width, highest, 0)).expandByScalar(room);
    for (const mesh of [this.pictures, this.shadows])
      Object.assign(mesh, { boundingSphere: this.box.getBoundingSphere(new Sphere()) });
    this.box.translate(this.pictures.position);
  }

  /** Draws the first `share` of the instances. */
  show(share: number, seen: boolean): void {
    const count = Math.ceil(Math.min(1, share) * (this.records.length / RECORD));
    this.pictures.geometry.instanceCount = count;
    this.shadows.visible = count > 0;
    this.pictures.visible = count > 0 && seen;
  }

  dispose(): void {
    this.pictures.geometry.dispose();
    for (const mesh of [this.pictures, this.shadows]) mesh.removeFromParent().material.dispose();
  }
}
