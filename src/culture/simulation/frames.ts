import type * as z from 'zod';
import type { PictureFrame } from '../pictures/frames.js';
import { SimulatedDish, type simulationSchema } from './dish.js';

/** Pictures of one dish at these hours, which must rise, with no file between. */
export function simulatedFrames(settings: z.output<typeof simulationSchema>, hours: readonly number[]): PictureFrame[] {
  const dish = new SimulatedDish(settings);
  return hours.map((hour) => {
    dish.grow(hour - dish.hours);
    const picture = dish.picture();
    const { columns, rows } = picture;
    return {
      kind: 'png',
      name: `hour ${hour}`,
      columns,
      rows,
      orientation: 1,
      simulated: true,
      load: async () => picture,
    };
  });
}
