import { BufferGeometry, DoubleSide, Float32BufferAttribute, Mesh, ShaderMaterial } from 'three';
import type { SharedUniforms } from '../uniforms.js';
import { AIR, TONE_MAPPING } from './air.js';
import { WATER } from './water.js';

const VERTEX = /* glsl */ `
varying vec3 vRay;

void main() {
  vRay = position;
  gl_Position = projectionMatrix * vec4(mat3(viewMatrix) * position, 0.0);
  // Facing due north puts two corners at w = 0, where a software rasteriser stops interpolating.
  if (abs(gl_Position.w) < 1e-4) gl_Position.w = 1e-4;
  gl_Position.z = 0.5 * gl_Position.w - 0.05;
}
`;

const HEAVENS = /* glsl */ `
uniform vec3 cloudLight;

float cloudAt(vec2 place) {
  return 0.72 * texture(noiseMap, 0.075 * place + 0.31).r + 0.28 * texture(noiseMap, 0.33 * place).g;
}

vec3 colourAlong(vec3 ray) {
  vec3 colour = skyColour(ray) + sunColour * 12.0 * fade(0.99985, 0.99995, dot(ray, sunDirection));
  vec2 place = ray.xz / (ray.y + 0.16) - 0.0012 * time * windVelocity;
  float density = cloudAt(place);
  float lit = saturate(0.62 + 5.0 * (density - cloudAt(place + 0.07 * sunDirection.xz)));
  density += 0.11 * (texture(noiseMap, 1.3 * place).r - 0.5);
  vec3 cloud = 0.45 * (skyLight + airColour(ray)) + cloudLight * max(0.0, 0.5 * lit - 0.2 * fade(0.58, 0.74, density));
  return mix(colour, cloud, 0.92 * fade(0.55, 0.68, density) * fade(0.0, 0.14, ray.y));
}
`;

const OPEN_SEA = /* glsl */ `
${WATER}

vec3 colourAlong(vec3 ray) {
  vec3 offset = ray * max(0.1, cameraPosition.y - sea.x) / max(-ray.y, 1e-5);
  return hazed(waterOver(vec3(0.0), OPEN_DEPTH, cameraPosition.xz + offset.xz, offset, 1.0, 1.0, 0.0), offset);
}
`;

const BACKDROP = /* glsl */ `
vec3 colourAlong(vec3 ray) {
  return mix(airColour(ray), vec3(0.1, 0.105, 0.11) * (skyLight + 0.1 * sunColour), sea.z > 0.0 ? 0.0 : 1.0 - exp(7.0 * ray.y));
}
`;

const PARTS = { heavens: HEAVENS, sea: OPEN_SEA, backdrop: BACKDROP };

/** Half of what lies behind everything: the sky; or below the horizon the open sea, or a backdrop to a world with cut sides. */
export function createSkyPart(shared: SharedUniforms, name: keyof typeof PARTS): Mesh<BufferGeometry, ShaderMaterial> {
  const corners = [0, name === 'heavens' ? 1 : -1, 0, 1, 0, 0, 0, 0, 1, -1, 0, 0, 0, 0, -1];
  const pyramid = new BufferGeometry().setAttribute('position', new Float32BufferAttribute(corners, 3));
  pyramid.setIndex([0, 1, 2, 0, 2, 3, 0, 3, 4, 0, 4, 1]);
  const fragmentShader = /* glsl */ `
    #include <common>
    ${AIR}
    ${PARTS[name]}
    varying vec3 vRay;

    void main() {
      gl_FragColor = vec4(colourAlong(normalize(vRay)), 1.0);
      ${TONE_MAPPING}
      gl_FragColor.rgb += (fract(dot(gl_FragCoord.xy, vec2(0.7549, 0.5698))) - 0.5) / 255.0;
    }`;
  const material = new ShaderMaterial({
    uniforms: { ...shared },
    vertexShader: VERTEX,
    fragmentShader,
    side: DoubleSide,
    depthTest: false,
    depthWrite: false,
  });
  return Object.assign(new Mesh(pyramid, material), {
    name,
    frustumCulled: false,
    renderOrder: -1000,
    raycast: (): void => {},
  });
}
