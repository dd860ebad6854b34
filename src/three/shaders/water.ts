/**
 * Water is shaded with its bed in one pass, so it needs no sorting and cannot flicker against the shore.
 * What `LAND` and `NEAR` add must have faded out before a chunk without them can begin, or its edge would show.
 */
export const WATER: string = /* glsl */ `
const float OPEN_DEPTH = 400.0, REFRACTION = 0.75;
uniform float openDepth, grainReach;
uniform sampler2D waveMap, mirrorMap;
uniform mat4 mirrorMatrix;
uniform vec3 mirror;

// flow is in metres a second, and shore the metres to dry land. The rest run from 0 to 1: marine is 1 for the sea, and 0 for
// lakes and rivers, which are calmer and darker; white is for rapids, fall for steep water, and shade for a canopy overhead.
struct Water { vec3 place, offset; vec2 flow; float depth, shore, marine, white, fall, shade; };
// rough is the spread of the slopes that are too small to see.
struct Waves { vec2 slope; float crest, lace, streaks, rough; };

// The sun's highlight on a wet or smooth surface, by GGX.
float glint(vec3 normal, vec3 ray, float roughness) {
  vec3 between = normalize(sunDirection - ray);
  float spread = pow4(roughness), aligned = dot(normal, between), cosine = dot(sunDirection, between);
  float fresnel = 0.025 + 0.6 * pow4(1.0 - cosine);
  return min(6.0, saturate(dot(normal, sunDirection)) * fresnel * spread / (4.0 * pow2(aligned * aligned * (spread - 1.0) + 1.0) * max(0.15, cosine * cosine)));
}

// One train of waves: its slope, height and lace, all about 0. The turn must keep the patterns' period.
vec4 train(vec2 place, mat2 turn, float metres) {
  // Long waves run faster.
  vec4 wave = texture(waveMap, turn * place / metres - vec2(0.28 * time / sqrt(metres), 0.0)) - 0.5;
  return vec4(wave.xy * turn / length(turn[0]), wave.zw);
}

vec4 ripplesAt(vec2 place) {
  vec4 ripples = train(place, mat2(1.0, 1.0, -1.0, 1.0), 16.0);
  #ifdef NEAR
    vec4 finer = train(place, mat2(2.0, -1.0, 1.0, 2.0), 4.0);
    ripples += finer * vec4(0.7, 0.7, 0.5, 0.8);
  #endif
  return ripples;
}

Waves wavesOn(Water water) {
  vec2 place = water.place.xz, gusts = texture(noiseMap, place / 1024.0).rg;
  float range = length(water.offset), speed = length(water.flow);
  // Two copies drift with the current. Each starts afresh while the other shows.
  float phase = fract(0.6 * time + 4.0 * gusts.y), second = abs(2.0 * phase - 1.0) * fade(0.0, 0.2, speed);
  vec4 ripples = ripplesAt(place - water.flow * (phase - 0.5) / 0.6);
  #ifdef LAND
    ripples = mix(ripples, ripplesAt(place - water.flow * (fract(phase + 0.5) - 0.5) / 0.6 + 3.7), second);
    ripples *= inversesqrt(1.0 - 2.0 * second * (1.0 - second));
  #endif
  float breeze = (0.35 + 1.3 * fade(0.3, 0.7, gusts.x)) * (0.5 + min(1.5, length(windVelocity) / 6.0));
  float chop = breeze * mix(0.045, 0.2, water.marine * fade(-0.6, 2.5, water.depth)) + 0.05 * min(speed, 2.0) + 0.5 * water.white;
  vec4 swell = train(place + 20.0 * gusts, mat2(1.0), 64.0) + 0.7 * train(place + 60.0 * gusts.yx, mat2(2.0, 1.0, -1.0, 2.0), 1024.0);
  swell *= water.marine * fade(0.0, 4.0, water.depth);
  Waves waves = Waves(chop * ripples.xy + 0.26 * swell.xy, swell.z + 0.5 * ripples.z, ripples.w + 0.5, 0.5, 0.0);
  waves.rough = 0.004 + 0.25 * chop * fade(5.0, 150.0, range) + 0.07 * water.marine * fade(30.0, 900.0, range);
  #ifdef LAND
    // Falling water is drawn from the side, in strands that stretch as they drop.
    vec2 sheet = vec2(abs(water.flow.x) > abs(water.flow.y) ? place.y : place.x, water.place.y + 7.0 * time);
    waves.streaks = 0.55 * texture(noiseMap, sheet / vec2(32.0, 256.0)).r + 0.45 * texture(waveMap, sheet / vec2(8.0, 48.0)).a;
  #endif
  return waves;
}

// From a place on the surface to the part of the bed that is seen through it.
vec3 towardsBed(Water water, Waves waves) {
  vec3 ray = refract(normalize(water.offset), normalize(vec3(-3.0 * waves.slope.x, 1.0, -3.0 * waves.slope.y)), REFRACTION);
  return ray * vec3(1.0, 0.0, 1.0) * min(water.depth, 2.5) / max(0.5, -ray.y) * (1.0 - water.fall);
}

// What a ray from the water meets: the mirror's image where that holds, else the sky.
vec3 mirroredAlong(vec3 ray, Water water, float rough) {
  vec3 sky = skyColour(ray) * mix(vec3(1.0), vec3(0.12, 0.16, 0.08), water.shade);
  float range = length(water.offset);
  // The ray is taken to end about as far off as it has come. For still water at the mirror's level, any length is exact.
  vec3 end = water.offset + ray * (4.0 + 1.5 * range);
  vec4 clip = mirrorMatrix * vec4(end, 1.0);
  vec2 at = clip.xy / clip.w;
  float holds = mirror.y * fade(0.5, 0.46, max(abs(at.x - 0.5), abs(at.y - 0.5))) * step(0.0, clip.w);
  holds *= fade(0.12, 0.04, abs(cameraPosition.y + water.offset.y - mirror.x) / (range + 10.0));
  // Ripples that are too small to see draw an image out up and down.
  vec3 image = vec3(0.0);
  for (float tap = -1.0; tap < 1.5; tap++)
    image += textureLod(mirrorMap, at + vec2(0.0, 0.3 * tap * rough), log2(max(1.0, 0.2 * rough * mirror.z))).rgb / 3.0;
  return holds > 0.0 ? mix(sky, image, holds) : sky;
}

// The share of the surface that foam covers.
float foamOn(Water water, Waves waves) {
  vec2 patches = texture(noiseMap, water.place.xz / 128.0).rg;
  // Each wave breaks at its front as it runs in, and leaves lace behind it.
  float age = fract(water.shore / 7.0 + 0.11 * time + 1.6 * patches.x);
  float surf = fade(0.0, 0.04, age) * pow4(1.0 - age) * fade(16.0, 3.0, water.shore) * fade(0.3, 0.6, patches.y);
  surf = water.marine * fade(3.0, 0.8, water.depth) * max(0.6 * surf, fade(0.4 + 1.6 * patches.y, 0.0, water.shore) * 0.52);
  float amount = max(surf, water.white * (0.35 + 0.8 * patches.x) + 0.25 * water.white * waves.crest);
  float far = fade(40.0, 400.0, length(water.offset));
  float foam = fade(0.0, 0.45 + 0.35 * far, waves.lace + amount - 0.82 + 0.15 * far) * fade(0.0, 0.15, amount);
  return mix(foam, fade(0.2, 0.6, waves.streaks + 0.45 * (water.white - 0.9)), water.fall);
}

vec3 waterOver(vec3 bed, Water water, Waves waves, float sun) {
  vec3 ray = normalize(water.offset);
  // At a low angle, the faces of waves that lean towards the eye hide those that lean away.
  vec2 slope = waves.slope + 1.3 * waves.rough * ray.xz * fade(0.35, 0.0, -ray.y);
  vec3 normal = normalize(vec3(-slope.x, 1.0, -slope.y));
  vec3 light = sunColour * sunDirection.y * (0.25 + 0.75 * sun) + skyLight;

  float shoal = 1.0 - saturate(water.depth / mix(9.0, openDepth, water.marine));
  float deep = 1.0 - shoal * shoal * (0.4 + 0.6 * shoal);
  vec3 shelf = mix(vec3(0.016, 0.026, 0.016), vec3(0.008, 0.062, 0.064), water.marine);
  vec3 abyss = mix(vec3(0.006, 0.018, 0.026), vec3(0.003, 0.017, 0.034), water.marine);
  vec3 body = mix(shelf, abyss, deep) * (1.0 + 0.7 * waves.crest) + water.white * vec3(0.04, 0.08, 0.075);
  // Light goes down to the bed and back, and each crest gathers it into a bright line there.
  float path = water.depth * (1.0 + inversesqrt(1.0 - pow2(REFRACTION) * (1.0 - ray.y * ray.y)));
  vec3 clear = exp(-path * mix(vec3(0.8, 0.66, 0.95), vec3(0.42, 0.17, 0.17), water.marine)) * fade(13.0, 6.0, water.depth);
  #if defined(NEAR) && defined(FINE)
    vec2 lit = (water.place + towardsBed(water, waves)).xz;
    float caustic = min(train(lit, mat2(1.0), 4.0).w, train(lit, mat2(-1.0, 1.0, -1.0, -1.0), 8.0).w + 0.1);
    bed *= 1.0 + 1.3 * (caustic + 0.08) * sun * fade(0.0, 0.35, water.depth);
  #endif
  vec3 colour = mix(body * light, bed, clear);

  vec3 mirrored = reflect(ray, normal);
  mirrored.y = abs(mirrored.y);
  float grazing = 1.0 - saturate(dot(normal, -ray));
  float fresnel = (0.025 + 0.9 * grazing * pow4(grazing) / (1.0 + 4.0 * waves.rough)) * fade(0.0, 0.03, water.depth) * (1.0 - 0.8 * water.fall);
  colour = mix(colour, mirroredAlong(mirrored, water, waves.rough), fresnel);
  colour += sunColour * sun * glint(normal, ray, sqrt(0.012 + 1.5 * waves.rough));
  #ifdef LAND
    vec3 froth = (sunColour * sun * mix(sunDirection.y, 0.6, water.fall) + 1.25 * skyLight) * mix(0.45 + 0.35 * waves.lace, 1.15 * waves.streaks, water.fall);
    colour = mix(colour, froth, 0.92 * foamOn(water, waves));
  #endif
  return colour;
}
`;
