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
import { clamp, RADIANS_PER_DEGREE } from '../core/maths.js';
import type { AssetForms } from './asset-forms.js';
import { CHANNEL } from './chunk-data.js';
import type { GroundChunks } from './ground.js';
import { Freshness } from './loader.js';
import { INSTANCE_FLOATS } from './plant-batch.js';
import type { ProvidedInstances, Rectangle } from './provider.js';
import { RECORDS_A_ROW } from './shaders/impostors.js';

/** A prime above any tile's count. Stepping by it shuffles the instances, so that any first few are spread evenly. */
const SHUFFLE = 32_452_843;
const CORNERS = [0, 1, 3, 0, 3, 2];
/** How wooded the ground of a crowded tree is at least, as where snow hides the forest's paint. */
const UNDER_SNOW = 0.65;
/** The ground's slope is taken this many metres to each side of a plant, and followed up to this rise. */
const [SLOPE_STEP, STEEPEST] = [0.7, 1.2];

/** The instances of some classes on one square of ground, drawn as impostors in one call. */
export class PlantTile implements Rectangle {
  readonly height: number;
  readonly pictures: Mesh<BufferGeometry, ShaderMaterial>;
  readonly shadows: Mesh<BufferGeometry, ShaderMaterial>;
  /** In the scene's frame. */
  readonly box = new Box3();
  records = new Float32Array(0);
  /** The forms that stand on it. */
  forms: number[] = [];
  readonly freshness = new Freshness();
  /** Whether the ground under it has changed. */
  unseated = false;
  private slopes: Float32Array | undefined;
  private readonly recordMap: { value: DataTexture | null } = { value: null };
  private readonly count = { value: 1 };

  constructor(
    readonly x: number,
    readonly y: number,
    readonly width: number,
    materialsWith: (own: Record<string, IUniform>) => ShaderMaterial[],
  ) {
    this.height = width;
    const geometry = new BufferGeometry();
    const materials = materialsWith({ count: this.count, recordMap: this.recordMap });
    [this.pictures, this.shadows] = materials.map((material) => {
      const mesh = new Mesh(geometry, material);
      mesh.position.set(x, 0, -y);
      return Object.assign(mesh, { boundingSphere: new Sphere(), visible: false, raycast: (): void => {} });
    });
  }

  fill({ count, asset, variant, x, y, yaw, scale }: ProvidedInstances, forms: AssetForms): void {
    const known = forms.assetCount;
    const rows = Math.max(1, Math.ceil(count / RECORDS_A_ROW));
    const texels = new Float32Array(rows * RECORDS_A_ROW * INSTANCE_FLOATS);
    const records = texels.subarray(0, count * INSTANCE_FLOATS);
    for (let at = 0, i = 0; at < records.length; at += INSTANCE_FLOATS, i = (i + SHUFFLE) % count) {
      if (!(asset[i] < known)) throw new RangeError(`instances() named asset ${asset[i]}, but there are ${known}`);
      records[at] = x[i] - this.x;
      records[at + 2] = this.y - y[i];
      records[at + 3] = scale[i];
      records[at + 4] = yaw[i] * RADIANS_PER_DEGREE;
      const { form, rank } = forms.placeOf(asset[i], variant[i]);
      records[at + 5] = form;
      records[at + 6] = rank + (forms.all[form].lies ? 0.5 : 0);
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
    Object.assign(this, { records, unseated: true });
    this.count.value = count;
  }

  /** Stands each instance on the ground as it is drawn now. */
  seat(ground: GroundChunks, { all }: AssetForms, room: number): void {
    const { records } = this;
    const forms = new Set<number>();
    let [lowest, highest] = [Infinity, -Infinity];
    for (let at = 0; at < records.length; at += INSTANCE_FLOATS) {
      const x = this.x + records[at];
      const y = this.y - records[at + 2];
      const height = ground.heightAt(x, y) || 0;
      const { rigidBase, isCrowded } = all[records[at + 5]];
      // Plants and stones follow the slope. A user's model does not, so it sinks until its low side touches.
      const base = rigidBase * records[at + 3];
      const sink =
        base > 0.6 ? Math.hypot(ground.heightAt(x + base, y) - height, ground.heightAt(x, y + base) - height) : 0;
      const woods = ground.paintAt(x, y, CHANNEL.forest) / 255;
      records[at + 1] = height - (sink || 0);
      records[at + 7] = isCrowded ? Math.max(woods, UNDER_SNOW) : woods;
      forms.add(records[at + 5]);
      lowest = Math.min(lowest, records[at + 1]);
      highest = Math.max(highest, records[at + 1]);
    }
    Object.assign(this, { unseated: false, forms: [...forms], slopes: undefined });
    if (!this.recordMap.value || records.length === 0) return;
    this.recordMap.value.needsUpdate = true;
    this.box.set(new Vector3(0, lowest, -this.width), new Vector3(this.width, highest, 0)).expandByScalar(room);
    for (const mesh of [this.pictures, this.shadows])
      Object.assign(mesh, { boundingSphere: this.box.getBoundingSphere(new Sphere()) });
    this.box.translate(this.pictures.position);
  }

  /** Writes the ground's rise along X and Z under a record. Only those near the eye need it, so it is found on demand. */
  slopeAt(ground: GroundChunks, at: number, into: Float32Array): void {
    this.slopes ??= new Float32Array((2 * this.records.length) / INSTANCE_FLOATS).fill(Number.NaN);
    const { slopes, records } = this;
    const own = (2 * at) / INSTANCE_FLOATS;
    if (Number.isNaN(slopes[own])) {
      const [x, y] = [this.x + records[at], this.y - records[at + 2]];
      const rise = (east: number, north: number): number =>
        clamp(
          (ground.heightAt(x + east, y + north) - ground.heightAt(x - east, y - north)) / (2 * SLOPE_STEP) || 0,
          -STEEPEST,
          STEEPEST,
        );
      slopes[own] = rise(SLOPE_STEP, 0);
      slopes[own + 1] = rise(0, -SLOPE_STEP);
    }
    into[0] = slopes[own];
    into[1] = slopes[own + 1];
  }

  /** Draws the first `share` of the instances. */
  show(share: number, seen: boolean): void {
    const count = Math.ceil(Math.min(1, share) * (this.records.length / INSTANCE_FLOATS));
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
