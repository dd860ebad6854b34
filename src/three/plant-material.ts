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

import { createPlantTexture } from './plant-texture.js';

/** One wind for any number of plants, applied in the vertex shader. Set `time.value` to the seconds each frame. */
export class PlantWind {
  readonly time: { value: number } = { value: 0 };
  /** Metres a second along the world's X and Z. */
  readonly velocity: { value: Vector2 } = { value: new Vector2(3, 1) };
}

const SWAY_HEAD = /* glsl */ `
attribute vec4 wind;
uniform float windTime;
uniform vec2 windVelocity;
uniform float plantHeight;
`;

const SWAY = /* glsl */ `
mat4 placement = modelMatrix;
#ifdef USE_INSTANCING
  placement *= instanceMatrix;
#endif
vec3 breeze = vec3(windVelocity.x, 0.0, windVelocity.y) / (9.0 + length(windVelocity));
vec3 push = breeze * mat3(placement) / length(placement[0].xyz);
// Tall plants swing slowly and less for their size; gusts roll across the ground downwind.
float pace = 3.0 / sqrt(0.5 + 0.4 * plantHeight);
float reach = 0.45 * plantHeight / sqrt(1.0 + plantHeight);
float beat = windTime * pace - 0.25 * dot(placement[3].xz, breeze.xz) + 2.0 * sin(placement[3].x + 1.7 * placement[3].z);
float limbBeat = 1.9 * beat + 6.283 * wind.w;
transformed += push * reach * wind.x * (0.6 + 0.3 * sin(beat) + 0.15 * sin(0.37 * beat + 1.0));
transformed += 0.2 * reach * wind.y * (push * sin(limbBeat) + vec3(0.0, length(push) * cos(0.8 * limbBeat), 0.0));
transformed += 0.08 * reach * wind.z * length(push) * normal * sin(6.0 * windTime + 40.0 * wind.w + dot(position, vec3(3.0)));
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

function shadeAsLeaves(shader: WebGLProgramParametersWithUniforms, { name, crownNormals }: PlantMaterial): void {
  // Thin leaves pass light, so the far side glows and there is no dark seam where they are edge-on to the sun.
  const facing = 'dot( geometryNormal, directLight.direction )';
  const through = `max(0.3 + 0.7 * ${facing}, 0.3 - ${crownNormals ? '0.0' : '0.25'} * ${facing})`;
  let source = shader.fragmentShader;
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
  Object.assign(shader.uniforms, { windTime: wind.time, windVelocity: wind.velocity, plantHeight: { value: height } });
  shader.vertexShader = SWAY_HEAD + shader.vertexShader.replace('#include <begin_vertex>', `$&\n${SWAY}`);
}

export type PlantSurface = MeshLambertMaterial | MeshStandardMaterial;

export function createPlantMaterial(source: PlantMaterial, height: number, wind?: PlantWind): PlantSurface {
  const { cutout, twoSided, crownNormals, roughness } = source;
  const options = {
    name: source.name,
    map: createPlantTexture(source),
    vertexColors: true,
    side: twoSided ? DoubleSide : FrontSide,
    alphaTest: cutout ? ALPHA_CUTOFF : 0,
  };
  // Highlights need true normals, and matt surfaces are much cheaper without them.
  const matt = crownNormals || roughness > 0.8;
  const material = matt ? new MeshLambertMaterial(options) : new MeshStandardMaterial({ ...options, roughness });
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
