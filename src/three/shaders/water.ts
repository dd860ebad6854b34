/**
 * Water is shaded with its bed in one pass, so it needs no sorting and cannot flicker against the shore.
 * What `LAND` and `NEAR` add must have faded out before a chunk without them can begin, or its edge would show.
 */
export const WATER: string = /* glsl */ `
const float OPEN_DEPTH = 400.0;
uniform float openDepth, grainReach;

vec2 ripples(vec2 place, float metres, vec2 drift) {
  return texture(noiseMap, (place - drift * time) / metres).ba - 0.5;
}

// Whether a ray from the water meets land or woods before the sky. The sea beyond the world has none.
float banksAlong(vec3 from, vec3 ray, float marine) {
  #ifdef WATER
    vec2 way = normalize(ray.xz);
    float eye = from.y + 1.0 - sea.x;
    float skyline = max((surveyAt(from.xz + 24.0 * way).b - eye) / 24.0, (surveyAt(from.xz + 110.0 * way).b - eye) / 110.0);
    skyline = max(skyline, (surveyAt(from.xz + 500.0 * way).b - eye) / 500.0);
    // Only calm water mirrors far hills.
    skyline = max(skyline, (1.0 - marine) * (surveyAt(from.xz + 2200.0 * way).b - eye) / 2200.0);
    return fade(0.03, -0.03, ray.y / length(ray.xz) - skyline) * fade(0.0, 0.02, skyline);
  #else
    return 0.0;
  #endif
}

// marine is 1 for the sea, and 0 for lakes and rivers, which are calmer and darker.
vec3 waterOver(vec3 bed, float depth, vec2 place, vec3 offset, float sun, float marine, float fall) {
  vec3 ray = normalize(offset);
  vec2 gusts = texture(noiseMap, place / 4096.0).rg;
  vec2 slope = 0.3 * ripples(place.yx, 32.0, vec2(-0.25, 0.4)).yx + marine * 0.36 * fade(14000.0, 1500.0, length(offset)) * ripples(mat2(2.0, 1.0, -1.0, 1.0) * place + 150.0 * gusts, 512.0, vec2(2.6, 0.4));
  #ifdef NEAR
    float near = fade(grainReach, 0.6 * grainReach, length(offset));
    slope += 0.3 * near * ripples(place, 8.0, vec2(0.16, 0.1));
  #endif
  slope *= (0.3 + 0.7 * marine + 4.0 * fall) * (0.4 + 1.2 * gusts.x);
  vec3 normal = normalize(vec3(-slope.x, 1.0, -slope.y));
  vec3 light = sunColour * sunDirection.y * (0.35 + 0.65 * sun) + skyLight;

  float shoal = 1.0 - saturate(depth / mix(9.0, openDepth, marine));
  float deep = 1.0 - shoal * shoal * (0.4 + 0.6 * shoal);
  vec3 shelf = mix(vec3(0.014, 0.036, 0.028), vec3(0.008, 0.1, 0.11), marine);
  vec3 abyss = mix(vec3(0.007, 0.03, 0.052), vec3(0.002, 0.019, 0.045), marine);
  vec3 clear = exp(-depth * mix(vec3(2.4, 2.0, 2.8), vec3(0.8, 0.33, 0.3), marine));
  vec3 colour = mix(mix(shelf, abyss, deep) * light * (1.0 - 0.9 * dot(slope, sunDirection.xz)), bed, clear);

  vec3 mirrored = reflect(ray, normal);
  mirrored.y = abs(mirrored.y) + 0.05 * marine;
  vec3 seen = skyColour(mirrored);
  float banks = banksAlong(cameraPosition + offset, mirrored, marine);
  vec3 shore = vec3(0.035, 0.055, 0.025) * (1.0 + season.y) * (sunColour * sunDirection.y + skyLight);
  #ifdef NEAR
    // In woods the water mirrors trunks, lit leaves and gaps of sky, which a pattern by direction stands for.
    vec2 trees = textureLod(noiseMap, vec2(0.45 * atan(mirrored.x, mirrored.z), 0.22 * mirrored.y), 0.0).rg;
    vec3 crowns = mix(vec3(0.01, 0.016, 0.006), vec3(0.13, 0.19, 0.04) * sunColour, fade(0.4, 0.75, trees.r));
    shore = mix(shore, mix(crowns, 2.0 * skyLight, fade(0.56, 0.66, trees.g) * fade(0.04, 0.3, mirrored.y)), near * woodland);
    banks = max(banks, near * woodland);
  #endif
  seen = mix(seen, shore, 0.94 * banks);
  float grazing = 1.0 - saturate(dot(normal, -ray));
  colour = mix(colour, seen, mix(0.09, 0.04, marine) + mix(0.8, 0.55, marine) * grazing * grazing * grazing * grazing);
  // Waves too small to see spread the sun's glint.
  float gloss = mix(900.0, 60.0, fade(20.0, 4000.0, length(offset)));
  float glint = pow(saturate(dot(normal, normalize(sunDirection - ray))), gloss);
  colour += sunColour * sun * (1.0 - banks) * glint * (0.03 + 0.0016 * gloss) * (1.0 + 3.0 * grazing * grazing);

  #ifndef LAND
    return colour;
  #else
  vec2 froth = texture(noiseMap, (place + 0.3 * time) / 16.0).rg;
  float surge = 0.5 + 0.5 * sin(7.0 * depth + 1.1 * time + 30.0 * gusts.y);
  float surf = marine * fade(0.9, 0.0, depth) * (0.35 + 0.45 * surge) + fade(0.1, 0.35, fall) * 0.6;
  return mix(colour, 0.62 * light, 0.8 * fade(0.85, 1.2, surf + froth.x) * fade(0.0, 0.1, surf));
  #endif
}
`;
