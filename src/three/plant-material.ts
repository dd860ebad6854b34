import {
  DoubleSide,
  FrontSide,
  MeshDepthMaterial,
  MeshLambertMaterial,
  MeshStandardMaterial,
  RGBADepthPacking,
  ShaderChunk,
  Vector2,
  type WebGLProgramParametersWithUniforms,
} from 'three';
import { ALPHA_CUTOFF, type PlantMaterial } from '../plants/textures.js';

import { createPlantTextures } from './plant-texture.js';

/**
 * One wind for any number of plants, applied in the vertex shader.
 *
 * @example
 * ```ts
 * import { growPlant } from 'verdure/plants';
 * import { createPlantMesh, PlantWind } from 'verdure/three';
 *
 * const wind = new PlantWind();
 * createPlantMesh(growPlant('birch'), wind);
 * wind.velocity.set(3, 0);
 * wind.time = performance.now() / 1000; // each frame
 * ```
 */
export class PlantWind {
  /** Metres a second along the scene's X and Z. */
  readonly velocity: Vector2 = new Vector2(3, 1);
  /** @internal */
  readonly uniforms = { windTime: { value: 0 }, windVelocity: { value: this.velocity } };

  /** In seconds. Set it each frame. */
  get time(): number {
    return this.uniforms.windTime.value;
  }

  set time(seconds: number) {
    this.uniforms.windTime.value = seconds;
  }
}

/** `swayOf` moves a vertex. `turn` is the plant's rotation, and `foot` its place on the ground. */
export const SWAY: string = /* glsl */ `
vec3 swayOf(vec3 at, vec3 facing, vec4 weights, mat3 turn, vec2 foot, float height, vec2 velocity, float seconds) {
  vec3 breeze = vec3(velocity.x, 0.0, velocity.y) / (9.0 + length(velocity));
  vec3 push = breeze * turn;
  // Tall plants swing slowly and less for their size; gusts roll across the ground downwind.
  float pace = 3.0 / sqrt(0.5 + 0.4 * height);
  float reach = 0.45 * height / sqrt(1.0 + height);
  float beat = seconds * pace - 0.25 * dot(foot, breeze.xz) + 2.0 * sin(foot.x + 1.7 * foot.y);
  float limbBeat = 1.9 * beat + 6.283 * weights.w;
  vec3 moved = push * weights.x * (0.6 + 0.3 * sin(beat) + 0.15 * sin(0.37 * beat + 1.0));
  moved += 0.2 * weights.y * (push * sin(limbBeat) + vec3(0.0, length(push) * cos(0.8 * limbBeat), 0.0));
  moved += 0.08 * weights.z * length(push) * facing * sin(6.0 * seconds + 40.0 * weights.w + dot(at, vec3(3.0)));
  return reach * moved;
}
`;

const SWAY_HEAD = /* glsl */ `
attribute vec4 wind;
uniform float windTime;
uniform vec2 windVelocity;
uniform float plantHeight;
${SWAY}
`;

const SWAY_VERTEX = /* glsl */ `
mat4 placement = modelMatrix;
#ifdef USE_INSTANCING
  placement *= instanceMatrix;
#endif
mat3 turn = mat3(placement) / length(placement[0].xyz);
transformed += swayOf(position, normal, wind, turn, placement[3].xz, plantHeight, windVelocity, windTime);
`;

// Of a billboard's crossed pictures, show those that face the viewer; the rest would draw a second trunk.
const HIDE_SLANTED = /* glsl */ `
vec3 sheet = normalize(cross(dFdx(vViewPosition), dFdy(vViewPosition)));
vec3 toEye = isOrthographic ? vec3(0.0, 0.0, 1.0) : normalize(vViewPosition);
float steep = abs(dot(toEye, viewMatrix[1].xyz));
float squareOn = abs(dot(toEye, sheet)) / sqrt(1.001 - steep * steep);
diffuseColor.a *= abs(dot(sheet, viewMatrix[1].xyz)) > 0.7 ? smoothstep(0.3, 0.6, steep) : smoothstep(0.72, 0.86, squareOn);
`;

const DIRECT_LIGHT = 'saturate( dot( geometryNormal, directLight.direction ) )';

function shadeAsLeaves(shader: WebGLProgramParametersWithUniforms, { name, crownNormals, maps }: PlantMaterial): void {
  // Thin leaves pass light, so the far side glows and there is no dark seam where they are edge-on to the sun.
  const facing = 'dot( geometryNormal, directLight.direction )';
  const passed = maps ? '0.14 + 0.22 * translucency' : '0.3';
  const through = `max(0.3 + 0.7 * ${facing}, ${passed} - ${crownNormals ? '0.0' : '0.25'} * ${facing})`;
  let source = `float translucency;\n${shader.fragmentShader}`;
  if (maps)
    source = source.replace('#include <alphatest_fragment>', 'translucency = texture2D(aoMap, vAoMapUv).a;\n$&');
  if (name === 'billboard') source = source.replace('#include <alphatest_fragment>', `${HIDE_SLANTED}$&`);
  for (const chunk of ['lights_lambert_pars_fragment', 'lights_physical_pars_fragment'] as const) {
    const lit = ShaderChunk[chunk]
      .replaceAll(DIRECT_LIGHT, through)
      // Highlights keep the true angle, or edges turned from the sun would sparkle.
      .replace('directSpecular += irradiance', `directSpecular += ${DIRECT_LIGHT} * directLight.color`);
    source = source.replace(`#include <${chunk}>`, lit);
  }
  if (crownNormals) {
    const unflipped = ShaderChunk.normal_fragment_begin.replace('normal *= faceDirection;', '');
    source = source.replace('#include <normal_fragment_begin>', unflipped);
  }
  shader.fragmentShader = source;
}

function sway(shader: WebGLProgramParametersWithUniforms, height: number, wind: PlantWind): void {
  Object.assign(shader.uniforms, wind.uniforms, { plantHeight: { value: height } });
  shader.vertexShader = SWAY_HEAD + shader.vertexShader.replace('#include <begin_vertex>', `$&\n${SWAY_VERTEX}`);
}

/** A material of a plant: matt ones are Lambert, and glossy ones standard. */
export type PlantSurface = MeshLambertMaterial | MeshStandardMaterial;

export function createPlantMaterial(source: PlantMaterial, height: number, wind?: PlantWind): PlantSurface {
  const { cutout, twoSided, crownNormals, roughness } = source;
  const { map, normalMap, surfaceMap } = createPlantTextures(source);
  const options = {
    name: source.name,
    map,
    // Pictures here start at their top row, so the normals' green points the other way.
    ...(normalMap && { normalMap, normalScale: new Vector2(1, -1), aoMap: surfaceMap }),
    vertexColors: true,
    side: twoSided ? DoubleSide : FrontSide,
    alphaTest: cutout ? ALPHA_CUTOFF : 0,
  };
  // Highlights need true normals, and matt surfaces are much cheaper without them.
  const matt = crownNormals || (roughness > 0.8 && !surfaceMap);
  const material = matt
    ? new MeshLambertMaterial(options)
    : new MeshStandardMaterial({ ...options, ...(surfaceMap ? { roughnessMap: surfaceMap } : { roughness }) });
  material.customProgramCacheKey = (): string => `plant ${source.name} ${crownNormals} ${wind !== undefined}`;
  material.onBeforeCompile = (shader): void => {
    if (cutout) shadeAsLeaves(shader, source);
    if (wind) sway(shader, height, wind);
  };
  return material;
}

/** Makes a plant's shadow sway with it. */
export function createShadowMaterial(height: number, wind: PlantWind): MeshDepthMaterial {
  const material = new MeshDepthMaterial({ depthPacking: RGBADepthPacking });
  material.customProgramCacheKey = (): string => 'plant shadow';
  material.onBeforeCompile = (shader): void => sway(shader, height, wind);
  return material;
}
