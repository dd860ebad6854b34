// Kept apart from the schemas, so that the command line can list them without loading zod.

export const ENCODINGS = ['grey', 'terrain-rgb', 'terrarium'] as const;
export const CHANNELS = ['red', 'green', 'blue', 'alpha'] as const;
export const CROP_UNITS = ['degrees', 'map'] as const;
export const HEIGHT_UNITS = ['metres', 'feet', 'us-feet'] as const;
export const RAW_TYPES = [
  'uint8',
  'int8',
  'uint16',
  'int16',
  'uint32',
  'int32',
  'float16',
  'float32',
  'float64',
] as const;
export const DECIMAL_MARKS = ['point', 'comma'] as const;
export const MOST_FETCH_RESOLUTION = 8193;
