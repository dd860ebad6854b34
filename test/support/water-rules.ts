/** Counts the ways in which a window's water and the rivers' GeoJSON break the rules that every export keeps. */
export function waterFaults({ columns, rows, spacing, heights, water }, rivers, mayEndAt = (_x, _y, _end) => false) {
  const faults: Record<string, number> = {};
  const count = (name) => {
    faults[name] = (faults[name] ?? 0) + 1;
  };
  const around = (column, row) =>
    [-1, 0, 1]
      .flatMap((dy) => [-1, 0, 1].map((dx) => [column + dx, row + dy]))
      .filter(([x, y]) => x >= 0 && y >= 0 && x < columns && y < rows)
      .map(([x, y]) => y * columns + x);
  for (let i = 0; i < water.length; i++) {
    if (!Number.isFinite(heights[i])) count('height is not finite');
    if (Number.isNaN(water[i])) continue;
    if (water[i] < heights[i]) count('water lies under the ground');
    const isInner = [1, -1, columns, -columns, columns + 1, columns - 1, 1 - columns, -1 - columns].every(
      (away) => water[i + away] > -Infinity,
    );
    if (
      !isInner &&
      around(i % columns, Math.floor(i / columns)).some(
        (other) => Number.isNaN(water[other]) && heights[other] < water[i],
      )
    )
      count('water hangs');
  }

  const lines = rivers.features.map((feature) => feature.geometry.coordinates);
  const heads = new Set(lines.map((line) => line[0].join()));
  for (const [index, line] of lines.entries()) {
    if (line.some((point, i) => i > 0 && point[2] > line[i - 1][2])) count('a river rises');
    const [x, y, z] = line.at(-1);
    const [column, row] = [Math.round(x / spacing), rows - 1 - Math.round(y / spacing)];
    const atEdge = Math.min(column, row, columns - 1 - column, rows - 1 - row) <= 1;
    const inStillWater = around(column, row).some((cell) => Math.abs(water[cell] - z) < 0.06);
    if (
      !atEdge &&
      !inStillWater &&
      !heads.has(line.at(-1).join()) &&
      !mayEndAt(x, y, rivers.features[index].properties.end)
    )
      count('a river ends nowhere');
  }
  return faults;
}
