// Following a grow house for a screen. The viewer and the studio share it.
import type { GrowHouse } from '../client.js';
import type { FrameFacts, HouseFacts } from '../protocol.js';

/** All that is known of a house at one moment. */
export interface HouseNews {
  readonly isAway: boolean;
  /** Undefined until there is a frame. */
  readonly facts?: HouseFacts;
  readonly frames: readonly FrameFacts[];
}

/** Follows a house from its first frame, until the function that it gives is called. */
export function watchHouse(house: GrowHouse, onNews: (news: HouseNews) => void): () => void {
  let news: HouseNews = { isAway: false, frames: [] };
  let frames: FrameFacts[] = [];
  const tell = (change: Partial<HouseNews>): void => {
    news = { ...news, ...change };
    onNews(news);
  };
  return house.listen({
    frames: 0,
    async onFrame(frame: FrameFacts, latest: number): Promise<void> {
      frames[frame.index] = frame;
      if (frame.index < Math.max(latest, (news.facts?.frames ?? 0) - 1)) return;
      // The facts say whether this frame ends a simulation, and how many more are on their way.
      tell({ facts: await house.facts(), frames: [...frames] });
    },
    onReset(): void {
      frames = [];
      tell({ facts: undefined, frames: [] });
    },
    onStatus: (status) => tell({ isAway: status === 'away' }),
  });
}

/** For a status line. `isFollowing` is whether the screen keeps to the latest frame. */
export function standingOf({ isAway, facts }: HouseNews, isFollowing: boolean): string {
  if (isAway) return 'The server is away; trying again…';
  if (!facts) return 'Waiting for the first scan…';
  if (facts.finished) return 'The simulation has finished';
  return isFollowing ? 'Live' : 'Showing an earlier frame';
}
