import {
  Box3,
  BufferAttribute,
  BufferGeometry,
  DataTexture,
  FloatType,
  type IUniform,
  Mesh,
  RGBAFormat,
  type ShaderMaterial,
  Sphere,
  Vector3,
} from 'three';
import { RADIANS_PER_DEGREE } from '../core/maths.js';
import { CHANNEL } from './chunk-data.js';
import type { Ground } from './ground.js';
import { Freshness } from './loader.js';
import { RECORD } from './plant-batch.js';
import type { ProvidedAsset, ProvidedInstances, Rectangle } from './provider.js';
import { pictureMaterials, RECORDS_A_ROW } from './shaders/pictures.js';
import type { SharedUniforms } from './uniforms.js';

/** A prime above any tile's count. Stepping by it shuffles the instances, so that any first few are spread evenly. */
const SHUFFLE = 32_452_843;
const CORNERS = [0, 1, 3, 0, 3, 2];

/** The instances of some classes on one square of ground, drawn as pictures in one call. */
export class PlantTile implements Rectangle {
  readonly height: number;
  readonly pictures: Mesh<BufferGeometry, ShaderMaterial>;
  readonly shadows: Mesh<BufferGeometry, ShaderMaterial>;
  /** In the scene's frame. */
  readonly box = new Box3();
  records = new Float32Array(0);
  assets: number[] = [];
  readonly freshness = new Freshness();
  /** Whether the ground under it has changed. */
  unseated = false;
  private readonly recordMap: { value: DataTexture | null } = { value: null };
  private readonly count = { value: 1 };

  constructor(
    readonly x: number,
    readonly y: number,
    readonly width: number,
    shared: SharedUniforms,
    uniforms: Record<string, IUniform>,
  ) {
    this.height = width;
    const geometry = new BufferGeometry();
    const materials = pictureMaterials(shared, { ...uniforms, count: this.count, recordMap: this.recordMap });
    [this.pictures, this.shadows] = materials.map((material) => {
      const mesh = new Mesh(geometry, material);
      mesh.position.set(x, 0, -y);
      return Object.assign(mesh, { boundingSphere: new Sphere(), visible: false, raycast: (): void => {} });
    });
  }

  fill({ count, asset, variant, x, y, yaw, scale }: ProvidedInstances, known: number): void {
    const rows = Math.max(1, Math.ceil(count / RECORDS_A_ROW));
    const texels = new Float32Array(rows * RECORDS_A_ROW * RECORD);
    const records = texels.subarray(0, count * RECORD);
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
    this.pictures.geometry.setIndex(
      new BufferAttribute(
        new Uint32Array(6 * count).map((_, i) => 4 * Math.floor(i / 6) + CORNERS[i % 6]),
        1,
      ),
    );
    this.recordMap.value?.dispose();
    this.recordMap.value = new DataTexture(texels, 2 * RECORDS_A_ROW, rows, RGBAFormat, FloatType);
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
      records[at + 7] = ground.paintAt(x, y, CHANNEL.forest) / 255;
      lowest = Math.min(lowest, records[at + 1]);
      highest = Math.max(highest, records[at + 1]);
    }
    this.unseated = false;
    if (!this.recordMap.value || records.length === 0) return;
    this.recordMap.value.needsUpdate = true;
    this.box.set(new Vector3(0, lowest, -this.width), new Vector3(this.width, highest, 0)).expandByScalar(room);
    for (const mesh of [this.pictures, this.shadows])
      Object.assign(mesh, { boundingSphere: this.box.getBoundingSphere(new Sphere()) });
    this.box.translate(this.pictures.position);
  }

  /** Draws the first `share` of the instances. */
  show(share: number, seen: boolean): void {
    const count = Math.ceil(Math.min(1, share) * (this.records.length / RECORD));
    this.pictures.geometry.setDrawRange(0, 6 * count);
    this.shadows.visible = count > 0;
    this.pictures.visible = count > 0 && seen;
  }

  dispose(): void {
    this.recordMap.value?.dispose();
    this.pictures.geometry.dispose();
    for (const mesh of [this.pictures, this.shadows]) mesh.removeFromParent().material.dispose();
  }
}
