// The read-only viewer. The plot is in the address, so that each pupil can be given a link.
import { messageOf } from '../../core/errors.js';
import type { Colouring } from '../../culture/colouring.js';
import { GrowHouse } from '../client.js';
import type { FrameFacts } from '../protocol.js';
import { Projector } from './projector.js';
import { plotFrameOf, plotLabel, type Reel } from './reel.js';

function element<Kind extends HTMLElement>(id: string): Kind {
  return document.getElementById(id) as Kind;
}

const [plots, colourings] = ['plot', 'colouring'].map(element<HTMLSelectElement>);
const [slider, status, playButton] = [element<HTMLInputElement>('time'), element('status'), element('play')];
const house = new GrowHouse(location.href);
const projector = new Projector(element('scan'), element('land'), (error) => {
  status.textContent = messageOf(error);
});
const frames: FrameFacts[] = [];
let reel: Reel | undefined;
let time = 0;
/** Names the run of playing that is under way. */
let playing: object | undefined;
/** Whether new frames are played as they come. */
let following = true;

function show(next: number = time): void {
  time = next;
  const nearest = frames[Math.round(time)];
  if (!reel || !nearest) return;
  Object.assign(slider, { max: frames.length - 1, value: time });
  const hours = (Date.parse(nearest.time) - Date.parse(frames[0].time)) / 3_600_000;
  element('when').textContent =
    `Frame ${nearest.index + 1} of ${frames.length}${hours >= 0.05 ? `, ${hours.toFixed(1)} h` : ''}`;
  void projector.show({ reel, plot: plots.value, time, colouring: colourings.value as Colouring });
}

function setPlaying(run?: object): void {
  playing = run;
  playButton.textContent = run ? 'Pause' : 'Play';
}

async function play(): Promise<void> {
  const run = {};
  setPlaying(run);
  following = true;
  await projector.play(
    time,
    () => frames.length - 1,
    frames.length,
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

async function onFrame(frame: FrameFacts, latest: number): Promise<void> {
  frames[frame.index] = frame;
  if (frame.index < latest) return;
  status.textContent = 'Live';
  if (reel) {
    show();
    if (following && !playing) void play();
    return;
  }
  reel = { ...(await house.facts()), frame: (plot, index) => plotFrameOf(house, plot, index) };
  element('simulated').hidden = !reel.simulated;
  plots.replaceChildren(...reel.plots.map((plot) => new Option(plotLabel(plot), plot.id)));
  time = latest;
  choosePlot();
}

plots.onchange = (): void => location.replace(`#${plots.value}`);
addEventListener('hashchange', choosePlot);
colourings.onchange = (): void => show();
slider.oninput = (): void => {
  setPlaying();
  following = slider.valueAsNumber >= frames.length - 1;
  show(slider.valueAsNumber);
};
playButton.onclick = (): void => {
  following = false;
  if (playing) setPlaying();
  else {
    if (time >= frames.length - 1) time = 0;
    void play();
  }
};
house.listen({
  frames: 0,
  onFrame,
  onReset: () => location.reload(),
  onStatus(state: string): void {
    status.textContent =
      state === 'away'
        ? 'The server is away; trying again…'
        : frames.length > 0
          ? 'Live'
          : 'Waiting for the first scan';
  },
});
