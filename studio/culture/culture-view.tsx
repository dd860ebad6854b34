import { batch, computed, effect, untracked } from '@preact/signals';
import { FlaskConical, Pause, Play } from 'lucide-preact';
import type { VNode } from 'preact';
import { useEffect, useLayoutEffect, useRef } from 'preact/hooks';
import { type Playing, Projector, standingOf } from 'verdure/internal';
import { Slider } from '../controls/inputs.js';
import { attempt, report } from '../state/notices.js';
import { Button } from '../ui/button.js';
import { HelpLine } from '../ui/help-line.js';
import { useShortcuts } from '../ui/use-event.js';
import { CulturePanel } from './culture-panel.js';
import {
  act,
  colouring,
  frameNames,
  frameSource,
  goTo,
  isFollowing,
  isPlaying,
  lastFrame,
  news,
  plot,
  simulateDish,
  source,
  task,
  time,
} from './culture-state.js';
import { followWorld } from './culture-world.js';

export { openPictures as openDropped, undoing } from './culture-state.js';
export { saving } from './culture-world.js';

export const dropHint = (): string => 'Drop scans or photos of a Petri dish, a folder of them, or an animated GIF';

const isAway = computed(() => news.value?.isAway ?? false);

function togglePlaying(): void {
  batch(() => {
    if (!isPlaying.peek() && time.peek() >= lastFrame()) time.value = 0;
    [isPlaying.value, isFollowing.value] = [!isPlaying.peek(), false];
  });
}

/** Keeps a projector in step with the state, until the function that it gives is called. */
function project(scan: HTMLCanvasElement, land: HTMLCanvasElement): () => void {
  // The status line tells of an outage, and what it kept from the screen is fetched when it ends.
  const projector = new Projector(scan, land, (error) => isAway.peek() || report(error));
  const stopShowing = effect(() => {
    void isAway.value;
    if (frameSource.value && plot.value)
      void projector.show({
        frameSource: frameSource.value,
        plot: plot.value,
        time: time.value,
        colouring: colouring.value,
      });
  });
  const playing = (): Playing => untracked(() => ({ last: lastFrame(), isLive: isFollowing.value }));
  const stopPlaying = effect(() => {
    let isCurrent = isPlaying.value;
    const onTime = (next: number): boolean => {
      if (isCurrent) [time.value, isFollowing.value] = [next, isFollowing.peek() || next >= playing().last];
      return isCurrent;
    };
    if (isCurrent) {
      void projector.play(time.peek(), playing, onTime).then(() => {
        if (isCurrent) isPlaying.value = false;
      });
    }
    return () => {
      isCurrent = false;
    };
  });
  return () => {
    stopShowing();
    stopPlaying();
    projector.dispose();
  };
}

/** The scan keeps its shape within its box, so a click may fall beside it. */
function onScanClick({ currentTarget, offsetX, offsetY }: MouseEvent): void {
  const { width, height, clientWidth, clientHeight } = currentTarget as HTMLCanvasElement;
  const scale = Math.min(clientWidth / width, clientHeight / height);
  const [x, y] = [
    0.5 + (offsetX - clientWidth / 2) / (scale * width),
    0.5 + (offsetY - clientHeight / 2) / (scale * height),
  ];
  if (Math.min(x, y) >= 0 && Math.max(x, y) <= 1) void attempt(() => act(x, y));
}

function Screens(): VNode {
  const [scan, land] = [useRef<HTMLCanvasElement>(null), useRef<HTMLCanvasElement>(null)];
  useEffect(() => project(scan.current as HTMLCanvasElement, land.current as HTMLCanvasElement), []);
  return (
    <div class="culture-screens">
      <canvas ref={scan} class={source.value.address ? 'aiming' : ''} aria-label="The scan" onClick={onScanClick} />
      <canvas ref={land} tabIndex={0} aria-label="Its ground" />
    </div>
  );
}

function Timeline(): VNode | null {
  useShortcuts({ k: togglePlaying });
  const [names, playing] = [frameNames.value, isPlaying.value];
  if (names.length < 2) return null;
  return (
    <section class="culture-time" aria-label="Time">
      <Button
        kind="icon"
        icon={playing ? Pause : Play}
        label={playing ? 'Pause' : 'Play'}
        hint="Plays the growth, or stops it. Key: K."
        onClick={togglePlaying}
      />
      <Slider
        label="Time"
        value={time.value / Math.max(1, names.length - 1)}
        range={{ least: 0, greatest: 1 }}
        onChange={goTo}
      />
      <output aria-label="Frame" aria-live="off">
        {Math.round(time.value) + 1} of {names.length}
      </output>
      <span>{names[Math.round(time.value)]}</span>
    </section>
  );
}

function Tags(): VNode {
  const status = task.value || (news.value && standingOf(news.value, isFollowing.value));
  return (
    <div class="culture-tags" role="status">
      {frameSource.value?.simulated && <b>Simulated</b>}
      {status && <span>{status}</span>}
    </div>
  );
}

export function View(): VNode {
  // Before any drop can come, which must not be put aside for the world's pictures.
  useLayoutEffect(followWorld, []);
  const shown = frameSource.value;
  return (
    <main class="workspace culture">
      <div class="stage">
        {shown ? (
          <Screens />
        ) : (
          <div class="culture-welcome">
            <h2>Terrain that grows in a Petri dish</h2>
            <p>{dropHint()}. With no scanner, try a virtual dish.</p>
            <Button
              kind="primary"
              icon={FlaskConical}
              label="Grow a simulated dish"
              disabled={task.value !== ''}
              onClick={() => attempt(simulateDish)}
            />
          </div>
        )}
        <Tags />
      </div>
      {shown && <Timeline />}
      <aside class="inspector" aria-label="The culture">
        <CulturePanel />
        <HelpLine
          otherwise={
            shown
              ? 'The scan is at the left and its ground at the right. Drag the ground to turn it, and scroll to come closer.'
              : 'Open pictures of a dish, simulate one, or connect to a grow house.'
          }
        />
      </aside>
    </main>
  );
}
