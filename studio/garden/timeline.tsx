import { Droplets, Pause, Play } from 'lucide-preact';
import type { VNode } from 'preact';
import { SEASONS } from 'verdure/internal';
import { Slider } from '../controls/inputs.js';
import { Button, Segments } from '../ui/button.js';
import { titled } from '../ui/format.js';
import { useShortcuts } from '../ui/use-event.js';
import { saveGrowth, season, ticks } from './bed.js';
import { breeze, chosen, isGrowing, pace, scrub, setSeason, waterPlants } from './garden-state.js';

const PACES = [
  { value: 1, label: '1×', hint: 'Real time: a plant grows in about a minute.' },
  { value: 8, label: '8×', hint: 'Plants grow eight times as fast.' },
];

function togglePlaying(): void {
  isGrowing.value = !isGrowing.peek();
  if (!isGrowing.peek()) saveGrowth();
}

function Growth(): VNode {
  void ticks.value;
  const age = chosen.value?.plant.age ?? 0;
  return (
    <>
      <Slider label="Growth" value={age} range={{ least: 0, greatest: 1 }} onChange={scrub} />
      <output aria-label="Grown" aria-live="off">
        {Math.round(100 * age)}%
      </output>
    </>
  );
}

function Moisture(): VNode {
  void ticks.value;
  const { water: left = 0, wilt = 0 } = chosen.value?.plant.state ?? {};
  return (
    <>
      <progress aria-label="Water left" value={left} />
      {left === 0 && chosen.value && <span class="thirst">{wilt > 0.2 ? 'Wilted' : 'Dry'}</span>}
    </>
  );
}

export function Timeline(): VNode {
  useShortcuts({ k: togglePlaying, w: waterPlants });
  const playing = isGrowing.value;
  return (
    <section class="timeline" aria-label="Time">
      <div data-hint="Drag to any moment of the chosen plant’s life.">
        <Button
          kind="icon"
          icon={playing ? Pause : Play}
          label={playing ? 'Pause' : 'Play'}
          hint="Lets time run, or stops it. Key: K."
          onClick={togglePlaying}
        />
        <div class="gauge">
          <span>Growth</span>
          <Growth />
        </div>
        <Segments
          label="Pace"
          options={PACES}
          value={pace.value}
          onChange={(next) => {
            pace.value = next;
          }}
        />
      </div>
      <div>
        <Button
          icon={Droplets}
          label="Water"
          hint="Waters the bed. A dry plant stops growing and wilts. Key: W."
          onClick={waterPlants}
        />
        <Moisture />
        <div class="gauge">
          <span>Wind</span>
          <Slider
            label="Wind"
            value={breeze.value}
            range={{ least: 0, greatest: 15 }}
            onChange={(speed) => {
              breeze.value = speed;
              isGrowing.value = true;
            }}
          />
        </div>
        <Segments
          label="Season"
          options={SEASONS.map((value) => ({ value, label: titled(value) }))}
          value={season.value}
          onChange={setSeason}
        />
      </div>
    </section>
  );
}
