// The only part of the studio that may reach another host. It is given no recipe and no file.
import '../thrown-errors.js';
import '../no-eval.js';
import { expose } from 'comlink';
import { type Action, GrowHouse, type HouseFacts, type LoggedAction } from 'verdure/culture';
import { type HouseNews, type PlotFrame, plotFrameOf, watchHouse } from 'verdure/internal';
import { heightPicture } from './house-ground.js';

let stop: (() => void) | undefined;

const link = {
  facts(address: string): Promise<HouseFacts> {
    return new GrowHouse(address).facts();
  },

  frame(address: string, plot: string, index: number): Promise<PlotFrame> {
    return plotFrameOf(new GrowHouse(address), plot, index);
  },

  heightPicture(address: string, plot: string, time: number): Promise<Blob> {
    return heightPicture(new GrowHouse(address), plot, time);
  },

  act(address: string, token: string, action: Action): Promise<LoggedAction> {
    return new GrowHouse(address, token).act(action);
  },

  /** Follows a house in place of any other. */
  follow(address: string, onNews: (news: HouseNews) => void): void {
    stop?.();
    stop = watchHouse(new GrowHouse(address), onNews);
  },

  stop(): void {
    stop?.();
  },
};

export type HouseLink = typeof link;
expose(link);
