// The read-only viewer. The plot is in the address, so that each pupil can be given a link.
import { messageOf } from '../../core/errors.js';
import type { Colouring } from '../../culture/colouring.js';
import { GrowHouse } from '../client.js';
import { type FrameSource, plotFrameOf, plotLabel } from './frame-source.js';
import { type HouseNews, standingOf, watchHouse } from './house-news.js';
import { Projector } from './projector.js';

function element<Kind extends HTMLElement>(id: string): Kind {
  return document.getElementById(id) as Kind;
}

const [plots, colourings] = ['plot', 'colouring'].map(element<HTMLSelectElement>);
const [slider, status, playButton] = [element<HTMLInputElement>('time'), element('status'), element('play')];
const house = new GrowHouse(location.href);
const projector = new Projector(element('scan'), element('land'), (error) => {
  if (!news.isAway) status.textContent = messageOf(error);
});
let news: HouseNews = { isAway: false, frames: [] };
let frameSource: FrameSource | undefined;
let time = 0;
/** Names the run of playing that is under way. */
let playing: object | undefined;
/** Whether new frames are played as they come. */
let following = true;

function show(next: number = time): void {
  const { frames } = news;
  time = next;
  following ||= time >= frames.length - 1;
  status.textContent = standingOf(news, following);
  const nearest = frames[Math.round(time)];
  if (!frameSource || !nearest) return;
  Object.assign(slider, { max: frames.length - 1, value: time });
  const hours = (Date.parse(nearest.time) - Date.parse(frames[0].time)) / 3_600_000;
  element('when').textContent =
    `Frame ${nearest.index + 1} of ${frames.length}${hours >= 0.05 ? `, ${hours.toFixed(1)} h` : ''}`;
  void projector.show({ frameSource, plot: plots.value, time, colouring: colourings.value as Colouring });
}

function setPlaying(run?: object): void {
  playing = run;
  playButton.textContent = run ? 'Pause' : 'Play';
}

async function play(): Promise<void> {
  const run = {};
  setPlaying(run);
  await projector.play(
    time,
    () => ({ last: news.frames.length - 1, isLive: following }),
    (next) => {
      if (playing === run) show(next);
      return playing === run;
    },
  );
  if (playing === run) setPlaying();
}

function choosePlot(): void {
  plots.value = location.hash.slice(1);
  if (!plots.value) plots.selectedIndex = 0;
  show();
}

function onNews(next: HouseNews): void {
  if (frameSource && next.facts?.id !== news.facts?.id) {
    location.reload();
    return;
  }
  news = next;
  if (news.facts && !frameSource) {
    frameSource = { ...news.facts, frame: (plot, index) => plotFrameOf(house, plot, index) };
    element('simulated').hidden = !frameSource.simulated;
    plots.replaceChildren(...frameSource.plots.map((plot) => new Option(plotLabel(plot), plot.id)));
    time = news.frames.length - 1;
    choosePlot();
  }
  show();
  if (following && !playing && time < news.frames.length - 1) void play();
}

plots.onchange = (): void => location.replace(`#${plots.value}`);
addEventListener('hashchange', choosePlot);
colourings.onchange = (): void => show();
slider.oninput = (): void => {
  setPlaying();
  following = slider.valueAsNumber >= news.frames.length - 1;
  show(slider.valueAsNumber);
};
playButton.onclick = (): void => {
  following = false;
  if (playing) setPlaying();
  else {
    if (time >= news.frames.length - 1) time = 0;
    void play();
  }
  show();
};
watchHouse(house, onNews);
