import { getFloat, getInt, setFloat, setInt } from '../common/simd';

/** A round bowl: level out to `flat` cells from its centre, then rising by a slope and a curve. */
@unmanaged
class Bowl {
  column: f32;
  row: f32;
  bottom: f32;
  flat: f32;
  slope: f32;
  curve: f32;
}

function offer(surface: usize, owners: usize, bowls: usize, cell: i32, owner: i32, column: i32, row: i32): void {
  if (owner < 0 || owner === getInt(owners, cell)) return;
  const bowl = changetype<Bowl>(bowls + owner * 24);
  const east = <f32>column - bowl.column;
  const south = <f32>row - bowl.row;
  const beyond = sqrt(east * east + south * south) - bowl.flat;
  const height = beyond > 0 ? bowl.bottom + beyond * (bowl.slope + beyond * bowl.curve) : bowl.bottom;
  if (height < getFloat(surface, cell)) {
    setFloat(surface, cell, height);
    setInt(owners, cell, owner);
  }
}

/**
 * Lowers `surface` to the lowest of the bowls. Each spreads from its centre, cell to cell, only while it is lowest,
 * so it cannot pass through ground that already lies below it.
 */
export function lowerToBowls(surface: usize, owners: usize, bowls: usize, count: i32, columns: i32, rows: i32): void {
  memory.fill(owners, 255, (columns * rows) << 2);
  for (let owner = 0; owner < count; owner++) {
    const bowl = changetype<Bowl>(bowls + owner * 24);
    const column = <i32>bowl.column;
    const row = <i32>bowl.row;
    offer(surface, owners, bowls, row * columns + column, owner, column, row);
  }
  for (let sweep = 0; sweep < 4; sweep++) {
    const down = sweep & 1 ? -1 : 1;
    const across = sweep === 0 || sweep === 3 ? 1 : -1;
    for (let y = 0; y < rows; y++) {
      const row = down > 0 ? y : rows - 1 - y;
      const behind = y ? -down * columns : 0;
      for (let x = 0; x < columns; x++) {
        const column = across > 0 ? x : columns - 1 - x;
        const cell = row * columns + column;
        const beside = getInt(owners, x ? cell - across : cell);
        const above = getInt(owners, cell + behind);
        const ahead = getInt(owners, x < columns - 1 ? cell + behind + across : cell);
        if ((beside & above & ahead) < 0) continue;
        offer(surface, owners, bowls, cell, beside, column, row);
        if (above !== beside) offer(surface, owners, bowls, cell, above, column, row);
        if (ahead !== above) offer(surface, owners, bowls, cell, ahead, column, row);
      }
    }
  }
}
