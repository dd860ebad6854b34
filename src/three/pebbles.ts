import { Color, IcosahedronGeometry, InstancedMesh, Object3D, type ShaderMaterial, type Vector3 } from 'three';
import { random } from '../core/hash.js';
import type { GroundChunks } from './ground.js';
import { type Rectangle, rectanglesOverlap } from './provider.js';
import { pebbleMaterial } from './shaders/pebbles.js';
import type { SharedUniforms } from './uniforms.js';

/** In metres: each size has one stone at most in a cell, out to a reach, with a radius between two bounds. */
const SIZES = [
  { cell: 0.25, reach: 12, least: 0.012, most: 0.06 },
  { cell: 0.8, reach: 34, least: 0.04, most: 0.17 },
  { cell: 2.6, reach: 90, least: 0.1, most: 0.42 },
];
const MOST = 4000;
/** They are laid again when the eye has moved this many metres. */
const STEP = 3;
const HIGHEST_EYE = 25;
/** Nothing loose lies on a steeper rise. */
const STEEPEST = 1.1;

function lump(): IcosahedronGeometry {
  const geometry = new IcosahedronGeometry();
  const { array } = geometry.attributes.position;
  for (let at = 0; at < array.length; at += 3) {
    const scale =
      0.65 + 0.6 * random(Math.round(9 * array[at]), Math.round(9 * array[at + 1]), Math.round(9 * array[at + 2]));
    for (let axis = 0; axis < 3; axis++) array[at + axis] *= scale;
  }
  return geometry;
}

/** Loose stones round the eye, too small to be among a world's instances. They give stony textures a true relief. */
export class Pebbles extends InstancedMesh<IcosahedronGeometry, ShaderMaterial> {
  private laidOn: GroundChunks | undefined;

  constructor(shared: SharedUniforms) {
    super(lump(), pebbleMaterial(shared), MOST);
    this.setColorAt(0, new Color());
    Object.assign(this, {
      name: 'pebbles',
      visible: false,
      frustumCulled: false,
      castShadow: true,
      receiveShadow: true,
    });
  }

  /** Notes that the ground has changed in an area. */
  mark(area: Rectangle): void {
    const middle = { x: this.position.x, y: -this.position.z, width: 0, height: 0 };
    if (rectanglesOverlap(area, middle, SIZES[2].reach)) this.laidOn = undefined;
  }

  follow(ground: GroundChunks | undefined, eye: Vector3, altitude: number): void {
    if (ground && altitude < HIGHEST_EYE) {
      const [x, y] = [eye.x, -eye.z].map((metres) => STEP * Math.round(metres / STEP));
      if (ground !== this.laidOn || x !== this.position.x || y !== -this.position.z) this.lay(ground, x, y);
    }
    this.visible = ground !== undefined && altitude < HIGHEST_EYE && this.count > 0;
  }

  override raycast(): void {}

  override dispose(): void {
    super.dispose();
    this.geometry.dispose();
    this.material.dispose();
  }

  private lay(ground: GroundChunks, x: number, y: number): void {
    const [stone, colour, soil] = [new Object3D(), new Color(), new Color()];
    this.laidOn = ground;
    this.position.set(x, 0, -y);
    this.count = 0;
    for (const [size, { cell, reach, least, most }] of SIZES.entries()) {
      for (let row = Math.floor((y - reach) / cell); row * cell < y + reach; row++) {
        for (let column = Math.floor((x - reach) / cell); column * cell < x + reach && this.count < MOST; column++) {
          const draw = (purpose: number): number => random(16 * size + purpose, column, row);
          // Stones gather in drifts, and thin out with distance.
          const drift = random(size, Math.floor(column / 5 + draw(1)), Math.floor(row / 5 + draw(2)));
          const [east, north] = [(column + draw(3)) * cell, (row + draw(4)) * cell];
          const chance = drift * drift * Math.min(0.9, 2.5 * (1 - Math.hypot(east - x, north - y) / reach));
          if (draw(5) >= chance || draw(5) >= chance * ground.stoninessAt(east, north)) continue;
          const height = ground.heightAt(east, north);
          const rise = Math.hypot(ground.heightAt(east + 1, north) - height, ground.heightAt(east, north + 1) - height);
          if (!(rise < STEEPEST && ground.contains(east, north))) continue;
          const radius = least + (most - least) * draw(6) ** 3;
          stone.position.set(east - x, height + 0.15 * radius, y - north);
          stone.rotation.set(0.7 * draw(7), 7 * draw(8), 0.5 * draw(9), 'YXZ');
          stone.scale.set(1 + 0.5 * draw(10), 0.5 + 0.35 * draw(11), 0.9).multiplyScalar(radius);
          stone.updateMatrix();
          colour.fromArray(ground.rockColourAt(east, north)).lerp(soil.fromArray(ground.colourAt(east, north)), 0.7);
          this.setColorAt(this.count, colour.multiplyScalar(0.8 + 0.7 * draw(12)));
          this.setMatrixAt(this.count++, stone.matrix);
        }
      }
    }
    for (const attribute of [this.instanceMatrix, this.instanceColor]) if (attribute) attribute.needsUpdate = true;
  }
}
