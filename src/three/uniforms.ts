import { Color, Matrix4, type Texture, Vector2, Vector3, Vector4 } from 'three';

/** Every pattern on the ground repeats after this many metres, so shaders can work with small coordinates. */
export const PERIOD = 4096;

/** A world's most materials, and one more for the default rock in a desert. */
export const LAYER_ROWS = 33;

interface Uniform<Value> {
  value: Value;
}

/** What all of a landscape's materials share. Places and directions are in the scene's frame. */
export class SharedUniforms {
  readonly time: Uniform<number> = { value: 0 };
  readonly windVelocity: Uniform<Vector2> = { value: new Vector2() };
  readonly sunDirection: Uniform<Vector3> = { value: new Vector3(0, 1, 0) };
  readonly sunColour: Uniform<Color> = { value: new Color() };
  readonly skyLight: Uniform<Color> = { value: new Color() };
  /** The sun's light on the clouds, and the sky's own by direction. */
  readonly cloudLight: Uniform<Color> = { value: new Color() };
  readonly skyMap: Uniform<Texture | null> = { value: null };
  /** Density a metre at the base; the base; the rise over which it thins by e; and the share of mist near the ground. */
  readonly haze: Uniform<Vector4> = { value: new Vector4(0, 0, 1, 0) };
  /** From 0 to 1: how deep in woods the eye is. It then adapts to the shade, and the air turns green. */
  readonly woodland: Uniform<number> = { value: 0 };
  /** 1 for autumn, or for winter. The ground's snow and greens come with the world's windows. */
  readonly season: Uniform<Vector2> = { value: new Vector2() };
  /** The world's east and north edges; the foot of its cut sides; and 1 if the sea goes on beyond it. */
  readonly edge: Uniform<Vector4> = { value: new Vector4() };
  /** The sea's level; 1 if water shows; the distance at which endless ground has faded away, or 0. */
  readonly sea: Uniform<Vector3> = { value: new Vector3() };
  /** The depth at which the sea looks as it does beyond the world. */
  readonly openDepth: Uniform<number> = { value: 40 };
  /** The distance within which chunks are drawn with their finest patterns. */
  readonly grainReach: Uniform<number> = { value: 1 };
  readonly noiseMap: Uniform<Texture | null> = { value: null };
  /** Sunlight and skylight. The frame turns X and Z into its coordinates, by offset and factor. */
  readonly surveyMap: Uniform<Texture | null> = { value: null };
  readonly surveyFrame: Uniform<Vector4> = { value: new Vector4() };
  /** The distance within which the sun's own shadow map holds. */
  readonly nearShadowReach: Uniform<number> = { value: 0 };
  readonly farShadowMap: Uniform<Texture | null> = { value: null };
  readonly farShadowMatrix: Uniform<Matrix4> = { value: new Matrix4() };
  /** 0 while the far map is empty. */
  readonly farShadows: Uniform<number> = { value: 0 };
  readonly layerColourMap: Uniform<Texture | null> = { value: null };
  readonly layerNormalMap: Uniform<Texture | null> = { value: null };
  /** For each material: its texture's mean colour, and its tile's side, which is 0 until it is painted. */
  readonly layerMeans: Uniform<Float32Array> = { value: new Float32Array(4 * LAYER_ROWS) };
  /** For each: its texture's place in the arrays, its relief, the factor on its roughness, and its manner. */
  readonly layerTraits: Uniform<Float32Array> = { value: new Float32Array(4 * LAYER_ROWS) };
  /** A row for each: its ramp's colours, with 1 in the alpha if it repeats. */
  readonly rampMap: Uniform<Texture | null> = { value: null };
  readonly waveMap: Uniform<Texture | null> = { value: null };
  /** What the water mirrors, and the matrix from an offset to a place in it. */
  readonly mirrorMap: Uniform<Texture | null> = { value: null };
  readonly mirrorMatrix: Uniform<Matrix4> = { value: new Matrix4() };
  /** The level of the mirror, how much of it shows, and its rows. */
  readonly mirror: Uniform<Vector3> = { value: new Vector3() };
  /** 1 while the mirror's image is drawn. */
  readonly mirroring: Uniform<number> = { value: 0 };
  readonly billowMap: Uniform<Texture | null> = { value: null };
  readonly cloudSteps: Uniform<number> = { value: 1 };
  /** The albedo of the ground round the eye, which lights all else from below. */
  readonly groundColour: Uniform<Color> = { value: new Color(0.085, 0.095, 0.05) };
  readonly overlayMap: Uniform<Texture | null> = { value: null };
  /** Its width, height and opacity. */
  readonly overlay: Uniform<Vector3> = { value: new Vector3(1, 1, 0) };
  /** X, Z and radius. */
  readonly brush: Uniform<Vector3> = { value: new Vector3() };
  readonly brushColour: Uniform<Color> = { value: new Color() };
}
