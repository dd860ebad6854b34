import { truncate } from 'node:fs/promises';
import pLimit, { type LimitFunction } from 'p-limit';
import type * as z from 'zod';
import { InputError, refuseNewer } from '../core/errors.js';
import { hypot } from '../core/maths.js';
import { plotNamed } from '../culture/plots.js';
import { placementOf, UNMOVED } from '../culture/sampling.js';
import type { actionSchema } from '../culture/simulation/agar.js';
import { appendDurably, readIfThere } from './durable.js';
import type { House } from './house.js';
import type { LoggedAction } from './protocol.js';

const VERSION = 1;

/** What players have asked for, one line of JSON each, so that a device can also follow the file. */
export class ActionLog {
  /** No action is written during another's turn. */
  readonly turns: LimitFunction = pLimit(1);

  private constructor(
    private readonly path: string,
    readonly actions: LoggedAction[],
  ) {}

  static async open(path: string): Promise<ActionLog> {
    const bytes = (await readIfThere(path)) ?? Buffer.alloc(0);
    // A line that a crash cut short was never acknowledged.
    const whole = bytes.lastIndexOf('\n') + 1;
    const actions = bytes
      .toString('utf8', 0, whole)
      .split('\n')
      .filter((line) => line.trim())
      .map((line, index) => {
        let parsed: LoggedAction & { version: number };
        try {
          parsed = JSON.parse(line);
        } catch {
          throw new InputError(`${path}: line ${index + 1} is damaged`);
        }
        const { version, ...action } = parsed;
        refuseNewer(version, VERSION, path);
        return action;
      });
    if (whole < bytes.length) await truncate(path, whole);
    return new ActionLog(path, actions);
  }

  /** `hourNow` gives the simulation's hour, if there is one. */
  add(asked: z.output<typeof actionSchema>, house: House, hourNow?: () => number): Promise<LoggedAction> {
    if (house.plots.length === 0) throw new InputError('there is no dish yet');
    const { id, dish, view } = plotNamed(house.plots, asked.plot);
    const [x, y] = [
      view.x + (asked.x * view.columns - 0.5) * view.step,
      view.y + (asked.y * view.rows - 0.5) * view.step,
    ];
    const { floor } = house.dishes[dish];
    if (floor && hypot(x - floor.x, y - floor.y) > floor.radius) throw new InputError('the spot lies outside the dish');
    const [east, south] = placementOf({ ...view, x, y }, house.poseOf(dish) ?? UNMOVED);
    const pixel = [east, south, asked.radius * view.columns * view.step].map((value) => +value.toFixed(1));
    return this.turns(async () => {
      const when = {
        index: this.actions.length,
        time: new Date().toISOString(),
        frame: house.frames.length,
        hour: hourNow?.(),
      };
      const action = { ...asked, ...when, plot: id, dish: dish + 1, pixel };
      await appendDurably(this.path, `${JSON.stringify({ version: VERSION, ...action })}\n`);
      this.actions.push(action);
      return action;
    });
  }
}
