declare module 'gifenc/dist/gifenc.js' {
  type Palette = number[][];

  const gifenc: {
    quantize(rgba: Uint8ClampedArray, colours: number): Palette;
    applyPalette(rgba: Uint8ClampedArray, palette: Palette): Uint8Array;
    GIFEncoder(): {
      writeFrame(
        indices: Uint8Array,
        width: number,
        height: number,
        options: { palette: Palette; delay: number },
      ): void;
      finish(): void;
      bytes(): Uint8Array;
    };
  };
  export default gifenc;
}
