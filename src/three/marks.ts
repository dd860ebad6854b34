import {
  BufferAttribute,
  BufferGeometry,
  type ColorRepresentation,
  DataTexture,
  LinearFilter,
  Points,
  ShaderMaterial,
  SRGBColorSpace,
} from 'three';
import { InputError } from '../core/errors.js';
import type { SharedUniforms } from './uniforms.js';

/** A picture laid over the whole world. Its outer pixels' centres lie on the world's edges. */
export interface Overlay {
  /** RGBA in sRGB, row by row from the north. */
  readonly pixels: Uint8Array | Uint8ClampedArray;
  readonly width: number;
  readonly height: number;
  /** From 0 to 1, the default. */
  readonly opacity?: number;
  /** Whether colours blend between pixels. Default: true. */
  readonly smooth?: boolean;
}

/** A ring on the ground that shows where a brush would act, in metres. */
export interface BrushRing {
  readonly x: number;
  readonly y: number;
  readonly radius: number;
  readonly colour?: ColorRepresentation;
}

export function showOverlay({ overlayMap, overlay }: SharedUniforms, picture: Overlay | null): void {
  if (picture && !(picture.pixels.length > 0 && picture.pixels.length === 4 * picture.width * picture.height))
    throw new InputError(
      `an overlay of ${picture.width} x ${picture.height} needs 4 bytes a pixel, but has ${picture.pixels.length} in all`,
    );
  overlayMap.value?.dispose();
  overlayMap.value = null;
  overlay.value.set(picture?.width ?? 1, picture?.height ?? 1, picture ? (picture.opacity ?? 1) : 0);
  if (!picture) return;
  const texture = new DataTexture(picture.pixels, picture.width, picture.height);
  if (picture.smooth ?? true) texture.minFilter = texture.magFilter = LinearFilter;
  overlayMap.value = Object.assign(texture, { colorSpace: SRGBColorSpace, needsUpdate: true });
}

export function showBrush({ brush, brushColour }: SharedUniforms, ring: BrushRing | null): void {
  brush.value.set(ring?.x ?? 0, -(ring?.y ?? 0), ring?.radius ?? 0);
  brushColour.value.set(ring?.colour ?? 0xffffff);
}

const VERTEX = /* glsl */ `
uniform float size;
void main() {
  gl_Position = projectionMatrix * modelViewMatrix * vec4(position, 1.0);
  gl_PointSize = size;
}`;

const FRAGMENT = /* glsl */ `
void main() {
  float from = 2.0 * distance(gl_PointCoord, vec2(0.5));
  gl_FragColor = vec4(vec3(1.0, 0.86, 0.3) * smoothstep(0.8, 0.5, from), smoothstep(1.0, 0.75, from));
}`;

/** Dots on the ground that show through whatever is in front. */
export class Markers extends Points<BufferGeometry, ShaderMaterial> {
  constructor() {
    const shaders = { vertexShader: VERTEX, fragmentShader: FRAGMENT };
    super(
      new BufferGeometry(),
      new ShaderMaterial({ ...shaders, uniforms: { size: { value: 8 } }, transparent: true, depthTest: false }),
    );
    Object.assign(this, { visible: false, frustumCulled: false });
    this.onBeforeRender = (renderer): void => {
      this.material.uniforms.size.value = 8 * renderer.getPixelRatio();
    };
  }

  /** `places` holds x and y by turns. */
  show(places: ArrayLike<number> | null, heightAt: (x: number, y: number) => number): void {
    this.visible = places !== null && places.length > 1;
    if (!places) return;
    const positions = new Float32Array(3 * (places.length >> 1));
    for (let i = 0; i < places.length - 1; i += 2)
      positions.set([places[i], heightAt(places[i], places[i + 1]) || 0, -places[i + 1]], 1.5 * i);
    this.geometry.dispose();
    this.geometry.setAttribute('position', new BufferAttribute(positions, 3));
  }

  override dispose(): void {
    this.geometry.dispose();
    this.material.dispose();
  }
}
