// Loose ground that runs over rock until it lies at its slope of rest. What leaves one cell enters the next, so its mass is kept.
import { add, all, div, get4, getFloat, least, length, most, mul, set4, setFloat, sub } from '../common/simd';

/** D dt / dx², a little below where the flow becomes unstable. */
const MOBILITY: f32 = 0.24;
/** The share of that mobility which is left below the slope of rest, and smooths the surface. */
const SETTLING: f32 = 0.003;
/** The share of the slope of rest that the thinnest cover has. */
const THINNEST_REST: f32 = 0.25;
/** In metres: a thinner film stays where it is. */
const FILM: f32 = 1e-5;

function flux(surface: usize, rock: usize, rests: usize, perDepth: f32, at: i32, ahead: i32, aside: i32): v128 {
  const here = get4(surface, at);
  const there = get4(surface, at + ahead);
  const own = sub(here, get4(rock, at));
  const other = sub(there, get4(rock, at + ahead));
  const isLoose = f32x4.gt(add(own, other), all(FILM));
  if (!v128.any_true(isLoose)) return all(0);
  const drop = sub(here, there);
  const left = add(get4(surface, at - aside), get4(surface, at + ahead - aside));
  const right = add(get4(surface, at + aside), get4(surface, at + ahead + aside));
  // The whole gradient is held to the slope of rest, not its part along the axis, so that cones are round.
  const gradient = add(length(drop, mul(sub(left, right), all(0.25))), all(FILM));
  const firmness = least(add(mul(add(own, other), all(perDepth / 2)), all(THINNEST_REST)), all(1));
  const rest = mul(mul(add(get4(rests, at), get4(rests, at + ahead)), all(0.5)), firmness);
  const wanted = mul(mul(drop, all(MOBILITY)), most(sub(all(1), div(rest, gradient)), all(SETTLING)));
  return v128.and(least(most(wanted, mul(other, all(-0.25))), mul(own, all(0.25))), isLoose);
}

/** A cell of the edge is covered as thickly as the one inside it, but no higher, so loose ground can leave the map and none comes in. */
function coverEdge(surface: usize, rock: usize, cell: i32, inner: i32): void {
  const bare = getFloat(rock, cell);
  const within = getFloat(surface, inner);
  setFloat(surface, cell, max(bare, min(bare + (within - getFloat(rock, inner)), within)));
}

/** One step, in place, on a grid of at least three cells each way. Each metre of cover adds `perDepth` to its share of the slope of rest. `east` and `south` are scratch. */
export function spreadLoose(
  surface: usize,
  rock: usize,
  rests: usize,
  perDepth: f32,
  east: usize,
  south: usize,
  columns: i32,
  count: i32,
): void {
  for (let i = columns; i < count - columns - 1; i += 4)
    set4(east, i, flux(surface, rock, rests, perDepth, i, 1, columns));
  for (let i = 1; i < count - columns - 1; i += 4) set4(south, i, flux(surface, rock, rests, perDepth, i, columns, 1));
  for (let i = columns + 1; i < count - columns - 1; i += 4) {
    const gained = add(sub(get4(east, i - 1), get4(east, i)), sub(get4(south, i - columns), get4(south, i)));
    set4(surface, i, most(add(get4(surface, i), gained), get4(rock, i)));
  }
  const last = count - columns;
  for (let start = columns; start < last; start += columns) {
    coverEdge(surface, rock, start, start + 1);
    coverEdge(surface, rock, start + columns - 1, start + columns - 2);
  }
  for (let column = 0; column < columns; column++) {
    coverEdge(surface, rock, column, columns + column);
    coverEdge(surface, rock, last + column, last - columns + column);
  }
}
