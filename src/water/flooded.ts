export interface Flooded {
  /** The height of the water's surface; NaN on dry land. */
  readonly surface: Float32Array;
  /** 1 under the sea, 2 under a lake, 3 under a river. */
  readonly kinds: Uint8Array;
}

/** While a window is being built on. */
export interface Carved extends Flooded {
  /** The samples where a river's channel runs on into the sea or a lake. */
  readonly mouths: Set<number>;
}
