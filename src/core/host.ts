/** Random access to a file, so that a crop of a vast one reads only what it needs. */
export interface ByteSource {
  /** The name that messages give; its extension hints at the format. */
  readonly name: string;
  readonly length: number;
  /** When the file was last changed, in milliseconds, where that is known. */
  readonly modified?: number;
  /** Where it is on the disk, if it is a file of its own. */
  readonly path?: string;
  /** Fewer bytes come back where the file ends. */
  read(offset: number, length: number): Promise<Uint8Array>;
  close(): Promise<void>;
}

export interface DeflateOptions {
  /** `runs` matches only repeats of the previous byte, which is fastest and suits filtered rasters. */
  readonly effort: 'runs' | 'fast' | 'small';
  /** `zlib` is a whole stream; `piece` is raw blocks that end on a byte and are not final, so that pieces join. */
  readonly framing: 'zlib' | 'piece';
}

/** A file that GDAL has opened. */
export interface GdalDataset {
  readonly columns: number;
  readonly rows: number;
  readonly overviews: number;
  /** Whether it says that its values count downwards, in a way that a GeoTIFF cannot. */
  readonly depths: boolean;
  /** A photograph's time, as EXIF gives it. */
  readonly taken?: string;
  readonly notes: readonly string[];
  /** A part of it as a GeoTIFF. */
  cut(part: { column: number; row: number; columns: number; rows: number }): Promise<Uint8Array>;
}

export interface GdalRequest {
  /** What the file is, for messages. */
  readonly kind: string;
  /** Opens the other files that it names. */
  readonly files: Pick<Files, 'open'>;
  readonly variable?: string;
  readonly overview?: number;
}

export interface Codecs {
  deflate(bytes: Uint8Array, options: DeflateOptions): Uint8Array;
  /** Throws a RangeError as soon as the output passes `limit` bytes, and another error for a damaged stream. */
  inflate(bytes: Uint8Array, framing: 'zlib' | 'raw' | 'gzip', limit: number): Uint8Array;
  crc32(bytes: Uint8Array): number;
  /** Absent where no other program can be run. */
  openWithGdal?(source: ByteSource, request: GdalRequest): Promise<GdalDataset>;
}

export interface Files {
  /** Opens a path as a recipe or a command gives it; a missing file is an InputError. */
  open(path: string): Promise<ByteSource>;
  /** The paths of the files in a folder, sorted and with forward slashes; undefined if the path is no folder. */
  list(path: string): Promise<string[] | undefined>;
  /** Reads a file that ships in the package's `assets` folder. */
  asset(name: string): Promise<Uint8Array>;
}

/** Keeps results between runs. It may lose any entry at any time. */
export interface Store {
  get(key: string): Promise<Uint8Array | undefined>;
  set(key: string, parts: readonly Uint8Array[]): Promise<void>;
}

/** One end of a channel to a worker. */
export interface WorkerPort {
  post(message: unknown, transfer?: ArrayBuffer[]): void;
  listen(onMessage: (message: unknown) => void, onError: (error: Error) => void): void;
  close(): Promise<void>;
}

/** Red, green and blue, interleaved, from the top left. */
export interface RgbImage {
  readonly columns: number;
  readonly rows: number;
  readonly samples: Uint8Array | Uint16Array;
}

/** All that the engine needs from Node or a browser. */
export interface Host {
  readonly files: Files;
  readonly codecs: Codecs;
  readonly store?: Store;
  readonly cores: number;
  /** Absent where workers cannot share memory; all work then runs on the calling thread. */
  readonly startWorker?: () => WorkerPort;
  /** Decodes a JPEG, PNG or TIFF and turns it upright, in less time and memory than the portable decoders. */
  readonly decodePicture?: (source: ByteSource) => Promise<RgbImage>;
}
