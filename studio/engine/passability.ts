import {
  channelsOf,
  forRoadCover,
  gentleIn,
  grow,
  MARGIN,
  passableIn,
  type Shaped,
  withoutMargin,
} from 'verdure/internal';
import type { HeldWorld } from './generated.js';
import * as ramps from './ramps.js';

const KINDS = [
  { label: 'Buildable', colour: '#9fd88a' },
  { label: 'Walkable', colour: '#d9d3b4' },
  { label: 'Too steep', colour: '#c8503f' },
  { label: 'Deep water', colour: '#24486b' },
];
const ROAD = { label: 'Road', colour: '#7a5a3a' };
const RAMP = { label: 'Ramp', colour: '#f2a93b' };

/** Where units can walk and build, as passable.png and the report on play have it. */
export function passability(
  { pass: { terrain } }: HeldWorld,
  shaped: Shaped,
): { pixels: Uint8Array; legend: ramps.Legend } {
  const { infrastructure, mobility } = terrain;
  const [passable, buildable] = [
    passableIn(shaped, infrastructure, mobility),
    gentleIn(shaped, mobility.buildSlope, 0),
  ];
  const kinds = withoutMargin(
    passable.map((isOpen, i) => (isOpen ? 1 - buildable[i] : shaped.kinds[i] ? 3 : 2)),
    shaped.window,
  );
  const colours = KINDS.map(({ colour }) => channelsOf(colour));
  const [pixels, counts] = [new Uint8Array(4 * kinds.length).fill(255), KINDS.map(() => 0)];
  for (const [i, kind] of kinds.entries()) {
    pixels.set(colours[kind], 4 * i);
    counts[kind]++;
  }
  const inner = grow(shaped.window, -MARGIN);
  for (const way of infrastructure?.ways ?? []) {
    const colour = channelsOf((way.isRamp ? RAMP : ROAD).colour);
    for (const part of ['bed', 'decks'] as const)
      forRoadCover({ ...way, width: way.isRamp ? way.width / 3 : way.width }, inner, part, (sample, cover) =>
        ramps.tint(pixels, sample, colour, 0.5 * cover),
      );
  }
  const swatches = KINDS.map((kind, index) => ({ ...kind, share: counts[index] / kinds.length }));
  return { pixels, legend: { swatches: [...swatches, ROAD, RAMP] } };
}
