import {
  BufferGeometry,
  DataTexture,
  FloatType,
  LinearFilter,
  Mesh,
  RGBAFormat,
  type ShaderMaterial,
  Sphere,
  type Vector3,
  Vector4,
} from 'three';
import { CHANNEL } from './chunk-data.js';
import type { GroundChunks } from './ground.js';
import { type Rectangle, rectanglesOverlap } from './provider.js';
import type { RenderBudget } from './settings.js';
import { TURF_SAMPLES, TURF_SIDE, turfMaterial } from './shaders/turf.js';
import { PERIOD, type SharedUniforms } from './uniforms.js';

const SPACING = TURF_SIDE / (TURF_SAMPLES - 1);
/** The map moves in steps of this many metres. */
const STEP = 8 * SPACING;
const HIGHEST_EYE = 25;
/** Nothing grows where a paint layer has less weight than this. */
const LEAST_WEIGHT = 0.1;

/** Blades of grass, herbs and fallen leaves round the eye, where the paint layers have them. They are made in the vertex shader. */
export class Turf extends Mesh<BufferGeometry, ShaderMaterial> {
  readonly boundingSphere = new Sphere();
  private readonly texels = new Float32Array(4 * TURF_SAMPLES * TURF_SAMPLES);
  private readonly map = new DataTexture(this.texels, TURF_SAMPLES, TURF_SAMPLES, RGBAFormat, FloatType);
  private mapped: GroundChunks | undefined;
  private isBare = false;

  constructor(shared: SharedUniforms) {
    const uniforms = { turfMap: { value: null }, turfTint: { value: [0, 0, 0] }, turf: { value: new Vector4() } };
    super(new BufferGeometry(), turfMaterial(shared, uniforms));
    Object.assign(this.map, { internalFormat: 'RGBA16F', minFilter: LinearFilter, magFilter: LinearFilter });
    this.material.uniforms.turfMap.value = this.map;
    Object.assign(this, { name: 'turf', visible: false, frustumCulled: false, receiveShadow: true });
  }

  /** Notes that the ground has changed in an area. */
  mark(area: Rectangle): void {
    if (rectanglesOverlap(area, { x: this.position.x, y: -this.position.z, width: 0, height: 0 }, TURF_SIDE / 2))
      this.mapped = undefined;
  }

  follow(ground: GroundChunks, eye: Vector3, altitude: number, { blades }: RenderBudget): void {
    this.visible = altitude < HIGHEST_EYE;
    if (!this.visible) return;
    const [x, y] = [eye.x, -eye.z].map((metres) => STEP * Math.round(metres / STEP));
    if (ground !== this.mapped || x !== this.position.x || y !== -this.position.z) this.remap(ground, x, y);
    this.geometry.setDrawRange(0, this.isBare ? 0 : 3 * blades);
    this.material.uniforms.turf.value.set(x % PERIOD, -y % PERIOD, blades < 100_000 ? 4 : 8, 0.9 / Math.sqrt(blades));
  }

  override raycast(): void {}

  override dispose(): void {
    for (const part of [this.map, this.geometry, this.material]) part.dispose();
  }

  private remap(ground: GroundChunks, x: number, y: number): void {
    const { texels } = this;
    const level = ground.heightAt(x, y) || 0;
    this.mapped = ground;
    this.position.set(x, level, -y);
    for (let at = 0; at < texels.length; at += 4) {
      const east = x - TURF_SIDE / 2 + SPACING * ((at >> 2) % TURF_SAMPLES);
      const north = y + TURF_SIDE / 2 - SPACING * Math.floor((at >> 2) / TURF_SAMPLES);
      const inside = Number(ground.contains(east, north));
      texels[at] = ground.heightAt(east, north) - level || 0;
      for (let i = 0; i < 3; i++) texels[at + 1 + i] = (inside * ground.paintAt(east, north, CHANNEL.grass + i)) / 255;
    }
    this.material.uniforms.turfTint.value = [0, 1, 2].map((i) => ground.paintAt(x, y, CHANNEL.tint + i) / 255);
    this.map.needsUpdate = true;
    this.isBare = texels.every((weight, at) => at % 4 === 0 || weight < LEAST_WEIGHT);
  }
}
