// The paint layers underfoot, fading with distance to the world's own colour, which includes its woods and streams.
shader_type spatial;

uniform sampler2D world_colour : source_color, filter_linear_mipmap_anisotropic, repeat_disable;
uniform sampler2D world_normal : hint_normal, filter_linear_mipmap_anisotropic, repeat_disable;
uniform sampler2DArray weights : filter_linear_mipmap, repeat_disable;
uniform sampler2DArray colours : source_color, filter_linear_mipmap_anisotropic, repeat_enable;
uniform sampler2DArray normals : filter_linear_mipmap_anisotropic, repeat_enable;
uniform int layer_count = 8;
uniform float metres[32];
// 1 for a layer with a ramp, whose colours only the world's own colour has.
uniform float ramped[32];

const vec3 LUMINANCE = vec3(0.21, 0.72, 0.07);

varying vec2 place;

void vertex() {
	place = (MODEL_MATRIX * vec4(VERTEX, 1.0)).xz;
}

void fragment() {
	vec3 paint = vec3(0.0);
	float grain = 0.0;
	vec2 bumps = vec2(0.0);
	float roughness = 0.0;
	float far = mix(0.25, 1.0, smoothstep(30.0, 300.0, length(VERTEX)));
	float banded = 0.0;
	vec2 across = dFdx(place);
	vec2 down = dFdy(place);
	for (int layer = 0; layer < layer_count; layer++) {
		float weight = texture(weights, vec3(UV, float(layer))).r;
		if (weight == 0.0) {
			continue;
		}
		vec3 tile = vec3(place / metres[layer], float(layer));
		vec4 surface = textureGrad(normals, tile, across / metres[layer], down / metres[layer]);
		vec3 colour = textureGrad(colours, tile, across / metres[layer], down / metres[layer]).rgb;
		paint += weight * colour;
		// The last mipmap is the layer's mean colour.
		grain += weight * dot(colour, LUMINANCE) / max(dot(textureLod(colours, tile, 16.0).rgb, LUMINANCE), 0.0001);
		bumps += weight * (surface.xy - 0.5);
		roughness += weight * surface.a;
		banded += weight * ramped[layer];
	}
	ALBEDO = mix(paint, texture(world_colour, UV).rgb * grain, max(far, banded));
	NORMAL_MAP = vec3(clamp(texture(world_normal, UV).xy + bumps, 0.0, 1.0), 1.0);
	ROUGHNESS = roughness;
	SPECULAR = 0.2;
}
