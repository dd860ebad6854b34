/** An Esri ASCII grid of ridges. */
export function gridText(columns: number, rows: number, cell: number) {
  const height = (x, y) => Math.round(900 + 500 * Math.abs(Math.sin(x / 13 + Math.sin(y / 9))) + 9 * Math.sin(x * y));
  const lines = Array.from({ length: rows }, (_, y) =>
    Array.from({ length: columns }, (_, x) => height(x, y)).join(' '),
  );
  return `ncols ${columns}\nnrows ${rows}\nxllcorner 0\nyllcorner 0\ncellsize ${cell}\n${lines.join('\n')}\n`;
}
