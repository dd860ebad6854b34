import * as z from 'zod';
import { quantity, share } from '../core/parameter.js';

function corners<Value extends z.ZodType>(
  value: Value,
): z.ZodObject<Record<'northWest' | 'northEast' | 'southWest' | 'southEast', z.ZodOptional<Value>>, z.core.$strict> {
  const optional = value.optional();
  return z.strictObject({ northWest: optional, northEast: optional, southWest: optional, southEast: optional });
}

const celsius = (description: string): z.ZodOptional<z.ZodNumber> => quantity('°C', -50, 50, description).optional();

const temperature = z.strictObject({
  mode: z
    .enum(['bilinear', 'sine'])
    .default('bilinear')
    .describe('Even between the corners, or with a warm belt across the middle.'),
  north: celsius('Yearly mean at sea level on the north edge. Default: from the latitude, else 10.'),
  south: celsius('The same on the south edge. Default: from the latitude, else 14.'),
  ...corners(quantity('°C', -50, 50, 'The same at this corner. Default: that of its edge.')).shape,
  middle: celsius('The same across the middle, in sine mode. Default: 12 above the mean of the corners.'),
  lapse: quantity(
    '°C a km',
    0,
    100,
    'Fall with height. Default: 6.5 under a file base and from 40 km; up to 18 in smaller worlds.',
  ).optional(),
});

const force = {
  from: quantity(
    '°',
    0,
    360,
    'Compass bearing that the wind comes from. Default: from the latitude, else 270.',
  ).optional(),
  speed: quantity('m/s', 0, 50, 'Strength of the wind. Default: 8.').optional(),
};

const precipitation = z.strictObject({
  amount: quantity(
    'mm a year',
    0,
    12000,
    'What moist air drops on level lowland. Default: from the latitude, else 1150.',
  ).optional(),
  border: share("Humidity of the air that blows in over the map's edge.").default(1),
  evaporation: quantity('', 0, 10, 'How fast water and land moisten the air.').default(1),
  dispersion: share('How widely the wind fans moisture out.').default(0.4),
  equalisation: share('How much moisture evens out between neighbouring places.').default(0.3),
  lift: quantity('', 0, 5, 'How much rising ground adds, and falling ground takes away.').default(1),
  shadow: quantity('', 0, 3, 'How much air dries as it crosses mountains and land.').default(1),
});

export const climateSchema = z.strictObject({
  latitude: quantity(
    '°',
    -90,
    90,
    'Sets the default temperature, wind and rain. Default: that of a georeferenced base.',
  ).optional(),
  temperature: temperature.prefault({}),
  wind: z
    .strictObject({ ...force, ...corners(z.strictObject(force).describe('A force of its own at this corner.')).shape })
    .prefault({}),
  precipitation: precipitation.prefault({}),
});

export type ClimateParameters = z.output<typeof climateSchema>;
export const CORNERS = ['northWest', 'northEast', 'southWest', 'southEast'] as const;
