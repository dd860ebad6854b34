import { BufferGeometry, Float32BufferAttribute, Mesh, ShaderMaterial } from 'three';
import type { SharedUniforms } from '../uniforms.js';
import { AIR, FINISH } from './air.js';
import { WATER } from './water.js';

const VERTEX = /* glsl */ `
varying vec3 vRay;

void main() {
  vec2 slant = (position.xy + projectionMatrix[2].xy) / vec2(projectionMatrix[0].x, projectionMatrix[1].y);
  vRay = vec3(slant, -1.0) * mat3(viewMatrix);
  gl_Position = vec4(position.xy, 1.0, 1.0);
}
`;

const FRAGMENT = /* glsl */ `
#include <common>
${AIR}
${WATER}
varying vec3 vRay;

float cloudAt(vec2 place) {
  return 0.62 * texture(noiseMap, 0.035 * place + 0.31).r + 0.27 * texture(noiseMap, 0.13 * place).g + 0.11 * texture(noiseMap, 0.5 * place).r;
}

vec3 heavens(vec3 ray) {
  vec3 colour = skyColour(ray) + sunColour * 12.0 * smoothstep(0.99985, 0.99995, dot(ray, sunDirection));
  vec2 place = ray.xz / (ray.y + 0.1) - 0.0012 * time * windVelocity;
  float density = cloudAt(place);
  float lit = saturate(0.62 + 7.0 * (density - cloudAt(place + 0.14 * sunDirection.xz)));
  vec3 cloud = 0.8 * horizonColour + sunColour * (0.5 * lit - 0.2 * smoothstep(0.58, 0.74, density));
  return mix(colour, cloud, 0.92 * smoothstep(0.53, 0.64, density) * smoothstep(0.0, 0.16, ray.y));
}

void main() {
  vec3 ray = normalize(vRay);
  vec3 colour;
  if (ray.y >= 0.0) {
    colour = heavens(ray);
  } else if (edge.w * sea.y > 0.0 && cameraPosition.y > sea.x) {
    vec3 offset = ray * (sea.x - cameraPosition.y) / min(ray.y, -1e-5);
    colour = hazed(waterOver(vec3(0.0), OPEN_DEPTH, cameraPosition.xz + offset.xz, offset, 1.0, 1.0, 0.0), offset);
  } else {
    // A world with cut sides stands in front of a plain backdrop.
    colour = mix(airColour(ray), vec3(0.11, 0.125, 0.15) * horizonColour, sea.z > 0.0 ? 0.0 : 1.0 - exp(5.0 * ray.y));
  }
  gl_FragColor = vec4(colour, 1.0);
  ${FINISH}
  gl_FragColor.rgb += (rand(gl_FragCoord.xy) - 0.5) / 255.0;
}
`;

/** One triangle behind everything: the sky, and the sea beyond the world's edge. */
export function createSky(shared: SharedUniforms): Mesh<BufferGeometry, ShaderMaterial> {
  const corners = new Float32BufferAttribute([-1, -1, 0, 3, -1, 0, -1, 3, 0], 3);
  const material = new ShaderMaterial({
    uniforms: { ...shared },
    vertexShader: VERTEX,
    fragmentShader: FRAGMENT,
    depthWrite: false,
  });
  const sky = new Mesh(new BufferGeometry().setAttribute('position', corners), material);
  // Drawn last of the opaque objects, it is shaded only where it shows.
  return Object.assign(sky, { name: 'sky', frustumCulled: false, renderOrder: 1000, raycast: (): void => {} });
}
