import * as z from 'zod';
import { pow } from '../core/maths.js';
import { flag, quantity, share } from '../core/parameter.js';
import type { Size } from '../core/window.js';

export const landformsSchema = z.strictObject({
  enabled: flag('Whether water shapes the ground. Default: on, but off under a file base.').optional(),
  strength: share('How far the eroded ground replaces the base.').default(1),
  peak: quantity('m', -12000, 20000, 'Height of the highest summit. Default: that of the base.').optional(),
  scale: quantity('m', 10, 20000, 'Typical spacing of side valleys. Default: from the size of the world.').optional(),
  hardness: quantity('', 0, 2, 'How much the hardness of the rock varies from place to place.').default(1),
  steepness: quantity('°', 10, 55, 'Slope of mountainsides in rock of middling hardness.').default(33),
});

export const erodeSchema = landformsSchema.extend({
  dissection: quantity('', 0, 3, 'How deeply small streams cut the slopes.').default(1),
  creep: quantity('', 0, 5, 'How much soil creep rounds the ground.').default(1),
  restAngle: quantity('°', 15, 60, 'Steepest slope at which scree lies.').default(35),
  sediment: quantity('', 0, 3, 'How much is laid down as fans and valley floors.').default(1),
  glaciers: quantity('', 0, 3, 'How wide ice has made the valleys of cold highlands.').default(1),
  basins: quantity('', 0, 3, 'How much of the main valleys is hollowed out for lakes.').default(1),
  dunes: quantity('', 0, 3, 'Height of the dunes in sand desert.').default(1),
  strata: quantity('', 0, 3, 'How strongly hard beds stand out as mesas and cliff bands.').default(1),
});

export type LandformsParameters = z.output<typeof landformsSchema>;
export type ErodeParameters = z.output<typeof erodeSchema>;

/** Small worlds are scale models, as game levels are: a real valley would fill the whole map. */
export function valleyScale({ scale }: Pick<LandformsParameters, 'scale'>, size: Size): number {
  const span = Math.sqrt(size[0] * size[1]);
  return scale ?? 1000 * pow(span / 40000, span < 40000 ? 0.62 : 0.55);
}
