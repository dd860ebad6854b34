import { Color, Matrix4, type Texture, Vector2, Vector3, Vector4 } from 'three';

/** Every pattern on the ground repeats after this many metres, so shaders can work with small coordinates. */
export const PERIOD = 4096;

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
  /** Sunlight, skylight and height. The frame turns X and Z into its coordinates, by offset and factor. */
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
  /** Each layer's mean colour, and its tile's side; 0 until it is painted. */
  readonly layerMeans: Uniform<Vector4[]> = { value: Array.from({ length: 8 }, () => new Vector4(1, 1, 1, 0)) };
  readonly overlayMap: Uniform<Texture | null> = { value: null };
  /** Its width, height and opacity. */
  readonly overlay: Uniform<Vector3> = { value: new Vector3(1, 1, 0) };
  /** X, Z and radius. */
  readonly brush: Uniform<Vector3> = { value: new Vector3() };
  readonly brushColour: Uniform<Color> = { value: new Color() };
}
