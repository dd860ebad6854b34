// A new step or shape appears where the user is looking, at a size that suits the view.
import { clamp, type JsonSchema, type Point } from 'verdure/internal';
import { shown, worldSide } from '../state/generation.js';
import { viewport } from '../world/view-state.js';
import type { Viewport } from '../world/viewport/viewport.js';
import { hasLine, isPoint } from './placed.js';
import { blankOf, branchesOf, limitsOfSchema, propertiesOf } from './schema.js';
import { toGrain } from './value-drag.js';

/** As shares of the ground in sight. */
const LENGTHS: Readonly<Record<string, number>> = { radius: 1 / 8, size: 1 / 3, width: 1 / 25 };
/** A default within this factor of the length that suits the view is kept. */
const TOLERANCE = 2.5;
const LINE: readonly Point[] = [
  [-0.24, -0.07],
  [-0.08, 0.05],
  [0.08, -0.05],
  [0.24, 0.07],
];
const RING: readonly Point[] = [
  [0, 0.15],
  [0.18, 0.05],
  [0.11, -0.14],
  [-0.1, -0.13],
  [-0.18, 0.04],
];

function sight(): ReturnType<Viewport['focus']> {
  const [east, north] = shown.peek()?.size ?? [worldSide(), worldSide()];
  const { x, y, span } = viewport.peek()?.focus() ?? { x: east / 2, y: north / 2, span: Infinity };
  return { x, y, span: Math.min(span, worldSide()) };
}

/** The least that a step or a source needs, laid in the middle of the view if it has a place. */
export function inSight(
  schema: JsonSchema,
  { x, y, span }: ReturnType<Viewport['focus']> = sight(),
): Record<string, unknown> {
  const keys = propertiesOf(schema);
  const item = blankOf(schema) as Record<string, unknown>;
  const pointAt = ([right, up]: Point): number[] =>
    [x + right * span, y + up * span].map((own) => toGrain(own, span / 100));
  const isLine = hasLine(schema) && !isPoint(keys.at);
  const { minItems = 1 } = keys.points ?? {};
  if (isLine) item.points = (minItems > 2 ? RING : minItems > 1 ? LINE : [[0, 0] as const]).map(pointAt);
  else if (isPoint(keys.at)) item.at = pointAt([0, 0]);
  else return item;
  const sizing = (isLine ? ['width', 'radius'] : ['radius', 'size']).find((key) => key in keys);
  if (!sizing) return item;
  const {
    least,
    greatest,
    usual = 0,
  } = limitsOfSchema({ ...branchesOf(keys[sizing])[0], default: keys[sizing].default });
  const suited = Number((LENGTHS[sizing] * span).toPrecision(2));
  if (!(usual > suited / TOLERANCE && usual < suited * TOLERANCE)) item[sizing] = clamp(suited, least, greatest);
  return item;
}
