declare module 'lerc' {
  interface Decoded {
    pixels: (Float32Array | Int16Array)[];
    mask: Uint8Array | null;
  }
  const Lerc: { decode(input: ArrayBuffer, options: { returnPixelInterleavedDims: boolean }): Decoded };
  export default Lerc;
}

// Its own declarations omit file extensions, which Node's rules for modules do not allow.
declare module 'geotiff-geokeys-to-proj4' {
  export function toProj4(keys: Record<string, number | string>): {
    proj4: string;
    errors: Record<string, unknown>;
    conversionParameters: { x: number };
    isGCS: boolean;
  };
}
