// Checks on exported samples that share no code with src/level.

/** Rise over run to the steepest of a sample's four neighbours, and by central differences, whichever is more. */
function slopeAt({ columns, rows, spacing, heights }, i) {
  const [column, row] = [i % columns, Math.floor(i / columns)];
  const west = heights[column > 0 ? i - 1 : i];
  const east = heights[column < columns - 1 ? i + 1 : i];
  const north = heights[row > 0 ? i - columns : i];
  const south = heights[row < rows - 1 ? i + columns : i];
  const central = Math.sqrt((east - west) ** 2 + (south - north) ** 2) / 2;
  const own = heights[i];
  return (
    Math.max(central, Math.abs(west - own), Math.abs(east - own), Math.abs(north - own), Math.abs(south - own)) /
    spacing
  );
}

export function sampleOf({ columns, rows, spacing }, x, y) {
  return (rows - 1 - Math.round(y / spacing)) * columns + Math.round(x / spacing);
}

/** The samples that a unit `width` metres across reaches from the first site, within `degrees` and `wade`. */
export function floodFill(ground, [start], { degrees, wade = 0, width = 0 }) {
  const { columns, spacing, heights, water } = ground;
  const limit = Math.tan((degrees * Math.PI) / 180);
  const free = new Uint8Array(heights.length);
  for (let i = 0; i < free.length; i++)
    free[i] = Number(slopeAt(ground, i) <= limit && !(water[i] - heights[i] >= wade));
  const reach = Math.floor(width / 2 / spacing);
  const body: number[] = [];
  for (let down = -reach; down <= reach; down++)
    for (let across = -reach; across <= reach; across++)
      if (Math.hypot(across, down) * spacing <= width / 2) body.push(down * columns + across);
  const reached = new Uint8Array(heights.length);
  const queue = [sampleOf(ground, start.x, start.y)];
  for (const cell of queue) {
    const column = cell % columns;
    if (reached[cell] || column < reach || column >= columns - reach || !body.every((away) => free[cell + away]))
      continue;
    reached[cell] = 1;
    queue.push(cell - columns, cell + columns);
    if (column > 0) queue.push(cell - 1);
    if (column < columns - 1) queue.push(cell + 1);
  }
  return reached;
}

export function joinsAll(ground, sites, limits) {
  const reached = floodFill(ground, sites, limits);
  return sites.every(({ x, y }) => reached[sampleOf(ground, x, y)]);
}

/** The dry ground under `degrees` within `reach` of each site, in square metres. */
export function buildableAreas(ground, sites, degrees, reach) {
  const { columns, rows, spacing, water } = ground;
  const limit = Math.tan((degrees * Math.PI) / 180);
  return sites.map(({ x, y }) => {
    let count = 0;
    for (let i = 0; i < water.length; i++) {
      const east = (i % columns) * spacing - x;
      const north = (rows - 1 - Math.floor(i / columns)) * spacing - y;
      if (east * east + north * north <= reach * reach && Number.isNaN(water[i]) && slopeAt(ground, i) <= limit)
        count++;
    }
    return count * spacing * spacing;
  });
}

export function heightAt({ columns, rows, spacing, heights, x: west = 0, y: south = 0 }, x, y) {
  const [column, row] = [(x - west) / spacing, rows - 1 - (y - south) / spacing];
  const [left, top] = [Math.min(columns - 2, Math.floor(column)), Math.min(rows - 2, Math.floor(row))];
  const line = (at) =>
    heights[at * columns + left] * (left + 1 - column) + heights[at * columns + left + 1] * (column - left);
  return line(top) * (top + 1 - row) + line(top + 1) * (row - top);
}

/** The most that any road's grade on the samples is, as a share of its limit. On a bridge it is the deck's. */
export function steepestShare(ground, roads) {
  let most = 0;
  for (const { kind, grade, points } of roads.filter(({ name }) => name !== 'ramp')) {
    const heights = points.map(([x, y, z]) => (kind === 'bridge' ? z : heightAt(ground, x, y)));
    for (let i = 1; i < points.length; i++) {
      const run = Math.hypot(points[i][0] - points[i - 1][0], points[i][1] - points[i - 1][1]);
      most = Math.max(most, (100 * Math.abs(heights[i] - heights[i - 1])) / run / grade);
    }
  }
  return most;
}
