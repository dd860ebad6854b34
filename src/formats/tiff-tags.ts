export const TAG = {
  subfileType: 254,
  columns: 256,
  rows: 257,
  bitsPerSample: 258,
  compression: 259,
  photometric: 262,
  stripOffsets: 273,
  orientation: 274,
  samplesPerPixel: 277,
  rowsPerStrip: 278,
  stripByteCounts: 279,
  planarConfiguration: 284,
  software: 305,
  predictor: 317,
  colourMap: 320,
  tileColumns: 322,
  tileRows: 323,
  tileOffsets: 324,
  tileByteCounts: 325,
  extraSamples: 338,
  sampleFormat: 339,
  jpegTables: 347,
  copyright: 33432,
  pixelScale: 33550,
  tiePoints: 33922,
  transformation: 34264,
  geoKeys: 34735,
  geoNumbers: 34736,
  geoText: 34737,
  gdalMetadata: 42112,
  gdalNodata: 42113,
  lercParameters: 50674,
} as const;

export const PHOTOMETRIC = { whiteIsZero: 0, grey: 1, rgb: 2, palette: 3, ycbcr: 6 } as const;

export const GEO_KEY = {
  modelType: 1024,
  rasterType: 1025,
  citation: 1026,
  geographicCrs: 2048,
  semiMajorAxis: 2057,
  semiMinorAxis: 2058,
  projectedCrs: 3072,
  projectedCitation: 3073,
  linearUnit: 3076,
  linearUnitSize: 3077,
  verticalCrs: 4096,
  verticalUnit: 4099,
} as const;

export const USER_DEFINED = 32767;

/** GeoTIFF's keys by number. Codes are numbers; measures, which the file keeps as doubles, are lists. */
export type GeoKeys = Readonly<Record<number, number | string | readonly number[]>>;
