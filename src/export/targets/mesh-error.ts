/** The most that a mesh may miss a sample by, unless the recipe says. Both are in metres. */
export function defaultError(spacing: number): number {
  return Number((spacing / 6).toPrecision(2));
}
