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

/** 1 on the samples of a whole map that the beds and banks of the rivers' GeoJSON may reach. */
export function nearRivers({ columns, rows, spacing }, rivers) {
  const near = new Uint8Array(columns * rows);
  for (const { geometry, properties } of rivers.features) {
    for (const [index, [x, y]] of geometry.coordinates.entries()) {
      const reach = (1.6 * properties.widths[index]) / spacing + 2;
      for (
        let row = Math.max(0, Math.ceil(y / spacing - reach));
        row <= Math.min(rows - 1, y / spacing + reach);
        row++
      ) {
        const first = (rows - 1 - row) * columns;
        near.fill(
          1,
          first + Math.max(0, Math.ceil(x / spacing - reach)),
          first + Math.min(columns, x / spacing + reach + 1),
        );
      }
    }
  }
  return near;
}
