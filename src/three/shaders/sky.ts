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
  gl_Position.z = 0.9999998 * gl_Position.w;
}
`;

const HEAVENS = /* glsl */ `
uniform vec3 cloudLight;
uniform float cloudSteps;
uniform highp sampler3D billowMap;
// In kilometres: the clouds' base above the eye and their greatest depth, and the radius of the Earth that they curve round.
const float BASE = 1.2, DEPTH = 0.95, EARTH = 3000.0;
// For each kilometre of thick cloud.
const float EXTINCTION = 24.0;

// Positive inside a heap; outside, about the kilometres to one. The point's Y is its height above the base.
float cloudAt(vec3 point, float cover) {
  float level = point.y / DEPTH, room = min(6.5 * cover + 0.1, 1.1) - 0.3 * level - 0.7 * level * level;
  point.xz -= 0.002 * time * windVelocity;
  float lumps = textureLod(billowMap, point / 2.1, 0.0).r;
  room = min(room - (0.55 + 0.45 * level) * lumps, 2.6 * level - 0.45 * lumps + 0.16);
  return room;
}

float distanceTo(float height, float rise) {
  return 2.0 * height / (rise + sqrt(rise * rise + 2.0 * height / EARTH));
}

// Thin streaks far above the heaps.
vec3 withCirrus(vec3 sky, vec3 ray) {
  vec2 place = mat2(0.8, 0.6, -0.6, 0.8) * ray.xz * distanceTo(8.0, ray.y);
  vec2 sheet = texture(noiseMap, place / 420.0).rg;
  float strands = 0.6 * texture(noiseMap, place / vec2(190.0, 45.0) + 0.3 * sheet).r + 0.4 * texture(noiseMap, place / vec2(40.0, 14.0) + 0.8 * sheet).g;
  return mix(sky, 0.3 * cloudLight + 0.6 * skyLight, 0.5 * fade(0.4, 0.8, sheet.x) * fade(0.35, 0.75, strands) * fade(0.02, 0.2, ray.y));
}

vec3 colourAlong(vec3 ray) {
  float toward = dot(ray, sunDirection);
  vec3 clear = skyColour(ray), sky = withCirrus(clear, ray) + sunColour * 12.0 * fade(0.99985, 0.99995, toward) * (1.0 - mirroring);
  float near = distanceTo(BASE, ray.y), far = distanceTo(BASE + DEPTH, ray.y), count = cloudSteps * (1.0 - 0.5 * mirroring);
  float stride = (1.3 + 0.09 * near) / count, through = 1.0, range = near;
  // Droplets throw most light onwards, which gives a cloud before the sun its bright rim.
  float onward = 0.75 + 1.6 * pow4(pow4(0.5 + 0.5 * toward));
  vec3 light = vec3(0.0);
  for (float taken = 0.0; taken < count && through > 0.03 && range < far && near < 60.0; taken++) {
    vec3 point = vec3(0.001 * cameraPosition.xz + ray.xz * range, DEPTH * (range - near) / (far - near)).xzy;
    float cover = cloudCover(point.xz), wisps = 0.26 * textureLod(billowMap, point / 0.47, 0.0).r - 0.05, room = cloudAt(point, cover) - wisps;
    // Long steps cross clear air.
    range += max(stride, -0.55 * room);
    if (room <= 0.0) continue;
    float shadow = 5.0 * max(0.0, cloudAt(point + 0.07 * sunDirection, cover) - 0.5 * wisps) + 7.0 * max(0.0, cloudAt(point + 0.25 * sunDirection, cover));
    vec3 own = cloudLight * (0.5 * onward * exp(-shadow) + 0.15 * exp(-0.3 * shadow)) + (0.55 + 0.4 * point.y) * skyLight;
    float stopped = through * (1.0 - exp(-EXTINCTION * saturate(7.0 * room) * stride));
    light += stopped * own;
    through -= stopped;
  }
  return mix(sky, (light + sky * max(0.0, through - 0.03)) / (1.0 - min(0.03, through)), exp(-near / 26.0) * fade(60.0, 35.0, near));
}
`;

const OPEN_SEA = /* glsl */ `
${WATER}

vec3 colourAlong(vec3 ray) {
  vec3 offset = ray * max(0.1, cameraPosition.y - sea.x) / max(-ray.y, 1e-5);
  Water water = Water(cameraPosition + offset, offset, vec2(0.0), OPEN_DEPTH, 1e3, 1.0, 0.0, 0.0, 0.0);
  return hazed(waterOver(vec3(0.0), water, wavesOn(water), 1.0), offset);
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
    depthWrite: false,
  });
  return Object.assign(new Mesh(pyramid, material), {
    name,
    frustumCulled: false,
    // Last, so that only what shows of it is shaded.
    renderOrder: 1000,
    raycast: (): void => {},
  });
}
