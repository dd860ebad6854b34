// The #decoders are made by scripts/bundle-decoders.mjs.
declare module '#decoders/jpeg' {
  /** Its methods throw a bare number, even for what libjpeg only warns of. */
  class JPEGDecoder {
    getEncodedBuffer(length: number): Uint8Array;
    readHeader(): void;
    getFrameInfo(): { width: number; height: number; componentCount: number };
    decode(): void;
    getDecodedBuffer(): Uint8Array;
    delete(): void;
  }
  export function startJpeg(): Promise<{ JPEGDecoder: typeof JPEGDecoder }>;
}

declare module '#decoders/jpeg-rare' {
  export { decode } from 'jpeg-js';
}

declare module '#decoders/png' {
  export function applyUnfilter(filter: number, ...rest: [Uint8Array, Uint8Array, Uint8Array, number, number]): void;
}

declare module '#decoders/tiff' {
  export { GeoTIFF, globals } from 'geotiff';
}

declare module '#decoders/zip' {
  export { ZipReader } from '@zip.js/zip.js';
}

declare module '#decoders/lerc' {
  export const { decode, getBlobInfo }: typeof import('lerc');
  export function startLerc(): Promise<void>;
}

declare module '#decoders/exr' {
  export function readExr(file: Uint8Array): { getLayerPixels(layer: 0, names: string[]): Float32Array; free(): void };
  export function startExr(): Promise<void>;
}

declare module '#decoders/exr-dwa' {
  /** RGBA, from the bottom row up. */
  export function decodeDwa(file: ArrayBufferLike): Float32Array;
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
