declare module 'lerc' {
  interface Decoded {
    pixels: (Float32Array | Int16Array)[];
    mask: Uint8Array | null;
  }
  const Lerc: { decode(input: ArrayBuffer, options: { returnPixelInterleavedDims: boolean }): Decoded };
  export default Lerc;
}
