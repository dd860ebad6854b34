/**
 * The fields of a cell's record. Positions are whole centimetres and scales whole hundredths, so that rules hold for the
 * written numbers too. Hot files copy these into constants of their own, since engines do not fold imported ones.
 */
export const RECORD = {
  COLUMN: 0,
  ROW: 1,
  X: 2,
  Y: 3,
  ASSET: 4,
  SCALE: 5,
  BITS: 6,
  STATE: 7,
  HUNDREDTHS: 100,
} as const;
