// Darts that land too near an earlier one are lost, so more must be thrown than are wanted.

/** The share of the plane that randomly thrown discs can cover. */
const JAMMED = 0.547;
/** Nearer to the jam, each further disc costs too many darts. */
const FULLEST = 0.42;
const STEPS = 32;

/** The share of the plane that `density` discs a square metre cover, if they touch at `spacing`. */
function coverageOf(density: number, spacing: number): number {
  return (density * Math.PI * spacing * spacing) / 4;
}

/** The part of `density` that fits. */
export function reachable(density: number, spacing: number): number {
  return density * Math.min(1, FULLEST / coverageOf(density, spacing));
}

/** The chance that a dart finds room: a fit to random sequential adsorption (Schaaf and Talbot 1989). */
function room(coverage: number): number {
  const x = coverage / JAMMED;
  return (1 + x * (0.812 + x * (0.4258 + x * 0.0716))) * (1 - x) * (1 - x) * (1 - x);
}

/** The chance that two points of a square lie within `reach` times its side. */
function closeInSquare(reach: number): number {
  return reach >= 1 ? 1 : reach * reach * (Math.PI - (8 / 3) * reach + (reach * reach) / 2);
}

/** The darts a square metre that leave `density` standing, where a square of side `cell` holds at most one dart. */
export function dartsFor(density: number, spacing: number, cell: number): number {
  const spared = cell > 0 ? closeInSquare(spacing / cell) * cell * cell : 0;
  let darts = 0;
  for (let step = 0.5; step < STEPS; step++) {
    const standing = (density * step) / STEPS;
    darts += ((density / STEPS) * Math.max(0, 1 - standing * spared)) / room(coverageOf(standing, spacing));
  }
  return Math.max(darts, density);
}
