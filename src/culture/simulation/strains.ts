/** An invented organism. Lengths are shares of the picture's side, and times are hours. */
export interface Strain {
  /** Bacteria advance as a front; fungi and swarmers send out tips that branch. */
  readonly habit: 'front' | 'tips';
  readonly speed: number;
  /** How much food a layer of it takes. */
  readonly appetite: number;
  /** How uneven a front is, or how much tips wander. */
  readonly wander: number;
  /** Its colour when young, and when old. */
  readonly young: readonly number[];
  readonly old: readonly number[];
  /** How strongly day and night leave rings in it. */
  readonly rings: number;
  readonly glossy: boolean;
  /** Of tips: their width, the length between branches, and how near they come to other growth. */
  readonly width?: number;
  readonly branching?: number;
  readonly shyness?: number;
}

const STRAINS = {
  cream: {
    habit: 'front',
    speed: 0.00075,
    appetite: 1.5,
    wander: 0.8,
    young: [188, 182, 160],
    old: [232, 214, 168],
    rings: 0.1,
    glossy: true,
  },
  gold: {
    habit: 'front',
    speed: 0.00042,
    appetite: 2.2,
    wander: 0.25,
    young: [206, 186, 96],
    old: [236, 184, 44],
    rings: 0.04,
    glossy: true,
  },
  red: {
    habit: 'front',
    speed: 0.0005,
    appetite: 2,
    wander: 0.5,
    young: [204, 132, 110],
    old: [208, 70, 48],
    rings: 0.07,
    glossy: true,
  },
  dendrite: {
    habit: 'tips',
    speed: 0.0014,
    appetite: 1.1,
    wander: 0.3,
    young: [186, 182, 168],
    old: [238, 228, 200],
    rings: 0.03,
    glossy: false,
    width: 0.007,
    branching: 0.012,
    shyness: 0.023,
  },
  'white-mould': {
    habit: 'tips',
    speed: 0.001,
    appetite: 1.2,
    wander: 0.2,
    young: [196, 200, 204],
    old: [242, 240, 232],
    rings: 0.12,
    glossy: false,
    width: 0.0016,
    branching: 0.005,
    shyness: 0.0055,
  },
  'green-mould': {
    habit: 'tips',
    speed: 0.0006,
    appetite: 1.3,
    wander: 0.2,
    young: [226, 230, 222],
    old: [124, 176, 140],
    rings: 0.13,
    glossy: false,
    width: 0.002,
    branching: 0.002,
    shyness: 0.002,
  },
} as const satisfies Record<string, Strain>;

export type StrainName = keyof typeof STRAINS;
export const STRAIN_NAMES = Object.keys(STRAINS) as [StrainName, ...StrainName[]];
export const STRAIN_LIST: readonly Strain[] = Object.values(STRAINS);
