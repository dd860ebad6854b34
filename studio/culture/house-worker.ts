// The only part of the studio that may reach another host. It is given no recipe and no file.
import '../no-eval.js';
import { expose } from 'comlink';
import { InputError } from '../../src/core/errors.js';
import type { PlotFrame } from '../../src/culture/colouring.js';
import type { Action } from '../../src/culture/simulation/agar.js';
import { GrowHouse, type Listener } from '../../src/growhouse/client.js';
import type { HouseFacts, LoggedAction } from '../../src/growhouse/protocol.js';
import { plotFrameOf } from '../../src/growhouse/viewer/reel.js';

let stop: (() => void) | undefined;

const link = {
  facts(address: string): Promise<HouseFacts> {
    return new GrowHouse(address).facts().catch((error) => {
      throw error instanceof TypeError
        ? new InputError(`No grow house answers at ${address}. Start one with "verdure culture serve".`)
        : error;
    });
  },

  frame(address: string, plot: string, index: number): Promise<PlotFrame> {
    return plotFrameOf(new GrowHouse(address), plot, index);
  },

  act(address: string, token: string, action: Action): Promise<LoggedAction> {
    return new GrowHouse(address, token).act(action);
  },

  /** Follows a house from its first frame, in place of any other. */
  follow(address: string, onFrame: Listener['onFrame'], onReset: () => void, onAway: (isAway: boolean) => void): void {
    stop?.();
    stop = new GrowHouse(address).listen({
      frames: 0,
      onFrame: (frame, latest) => onFrame?.(frame, latest),
      onReset: () => onReset(),
      onStatus: (status) => onAway(status === 'away'),
    });
  },

  stop(): void {
    stop?.();
  },
};

export type HouseLink = typeof link;
expose(link);
