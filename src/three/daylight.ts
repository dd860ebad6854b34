import {
  DataTexture,
  DirectionalLight,
  FloatType,
  Group,
  HemisphereLight,
  LinearFilter,
  type Mesh,
  RGBAFormat,
  Vector3,
} from 'three';
import { RADIANS_PER_DEGREE, smoothstep } from '../core/maths.js';
import { daytime, SKY_COLUMNS, SKY_ROWS } from './atmosphere.js';
import type { WorldProvider } from './provider.js';
import { BUDGETS, type LandscapeSettings } from './settings.js';
import { createSkyPart } from './shaders/sky.js';
import type { SharedUniforms } from './uniforms.js';

/** The sun's own shadow map holds this far from the eye, at `plantReach` 1. */
const NEAR_SHADOWS = 52;
const SHADOW_DEPTH = 400;

/** Two axes across the sun's rays, as a camera that looks along them has. */
function axesAcross(sun: Vector3): [Vector3, Vector3] {
  const right = new Vector3(sun.z, 0, -sun.x).normalize();
  return [right, new Vector3().crossVectors(sun, right)];
}

/** Moves a point to whole texels across the sun's rays, so that shadows do not crawl as the eye moves. */
export function snapAcross(point: Vector3, sun: Vector3, texel: number): Vector3 {
  for (const axis of axesAcross(sun))
    point.addScaledVector(axis, Math.round(point.dot(axis) / texel) * texel - point.dot(axis));
  return point;
}

/** The sky, and the sun and skylight as ordinary lights, so that a game's own objects are lit to match. */
export class Daylight extends Group {
  readonly sun = new DirectionalLight();
  private readonly ambient = new HemisphereLight();
  private readonly sky: ReturnType<typeof createSkyPart>[];
  private readonly skyMap = new DataTexture(null, SKY_COLUMNS, SKY_ROWS, RGBAFormat, FloatType);
  private elevation = Number.NaN;

  constructor(private readonly shared: SharedUniforms) {
    super();
    shared.skyMap.value = Object.assign(this.skyMap, {
      internalFormat: 'RGBA16F',
      minFilter: LinearFilter,
      magFilter: LinearFilter,
    });
    this.sky = (['heavens', 'sea', 'backdrop'] as const).map((name) => createSkyPart(shared, name));
    this.add(this.sun, this.sun.target, this.ambient, ...this.sky);
  }

  /** The sky above the horizon. */
  get heavens(): Mesh {
    return this.sky[0];
  }

  configure({ sun, season, wind, shadows, quality }: LandscapeSettings): void {
    const { shared } = this;
    const [azimuth, elevation] = [sun.azimuth, Math.min(89.5, sun.elevation)].map(
      (angle) => angle * RADIANS_PER_DEGREE,
    );
    shared.sunDirection.value.setFromSphericalCoords(1, Math.PI / 2 - elevation, Math.PI - azimuth);
    if (elevation !== this.elevation) this.relight(elevation);
    shared.season.value.set(Number(season === 'autumn'), Number(season === 'winter'));
    shared.cloudSteps.value = BUDGETS[quality].cloudSteps;
    const from = wind.from * RADIANS_PER_DEGREE;
    shared.windVelocity.value.set(-Math.sin(from), Math.cos(from)).multiplyScalar(wind.speed);

    this.sun.color.copy(shared.sunColour.value);
    this.ambient.color.copy(shared.skyLight.value);
    this.ambient.groundColor.setRGB(0.14, 0.16, 0.08);
    this.sun.intensity = this.ambient.intensity = Math.PI;
    this.sun.castShadow = shadows;
    const size = Math.min(2048, BUDGETS[quality].shadowMap);
    if (this.sun.shadow.mapSize.x === size) return;
    this.sun.shadow.mapSize.setScalar(size);
    this.sun.shadow.dispose();
    this.sun.shadow.map = null;
  }

  /** Fits the haze to the world, and the sun's shadow map to the eye, which is `altitude` above the ground. */
  follow(
    eye: Vector3,
    forward: Vector3,
    altitude: number,
    provider: WorldProvider,
    { haze, quality }: LandscapeSettings,
  ): void {
    const [, sea, backdrop] = this.sky;
    sea.visible = this.shared.edge.value.w * this.shared.sea.value.y > 0;
    backdrop.visible = !sea.visible;
    const [lowest, highest] = provider.heightRange;
    const base = Math.max(lowest, provider.seaLevel ?? lowest);
    const span = provider.size ? Math.max(...provider.size) : 4000;
    // From high up the air is made clearer, or a large world would be lost in it.
    const sight = 9000 + 1.5 * span + 15 * Math.max(0, altitude);
    const mist = 0.05 * haze * smoothstep(150, 10, altitude);
    this.shared.haze.value.set(haze / sight, base, 1500 + (highest - base) + 0.1 * span, mist);

    const reach = NEAR_SHADOWS * BUDGETS[quality].plantReach;
    const { shadow, target, position } = this.sun;
    const half = 0.85 * reach;
    const middle = target.position.copy(eye).addScaledVector(forward, 0.45 * reach);
    snapAcross(middle, this.shared.sunDirection.value, (2 * half) / shadow.mapSize.x);
    position.copy(middle).addScaledVector(this.shared.sunDirection.value, SHADOW_DEPTH - 2 * reach);
    Object.assign(shadow.camera, { left: -half, right: half, bottom: -half, top: half, near: 0, far: SHADOW_DEPTH });
    shadow.camera.updateProjectionMatrix();
    shadow.bias = -0.04 / SHADOW_DEPTH;
    this.shared.nearShadowReach.value = this.sun.castShadow ? reach : 0;
  }

  override dispose(): void {
    this.sun.dispose();
    this.skyMap.dispose();
    for (const { geometry, material } of this.sky) for (const part of [geometry, material]) part.dispose();
  }

  private relight(elevation: number): void {
    const { sun, shade, cloud, sky } = daytime(elevation);
    this.elevation = elevation;
    this.shared.sunColour.value.fromArray(sun);
    this.shared.skyLight.value.fromArray(shade);
    this.shared.cloudLight.value.fromArray(cloud);
    this.skyMap.image.data = sky;
    this.skyMap.needsUpdate = true;
  }
}
