// What floats over the view.
import { TriangleAlert } from 'lucide-preact';
import type { VNode } from 'preact';
import type { Ramp } from '../engine/ramps.js';
import { opening } from '../state/files/open-files.js';
import { failure, progress, shown } from '../state/generation.js';
import { brief, distance, titled } from '../ui/format.js';
import { Swatch } from '../ui/section.js';
import { LockChoiceCard } from './level/locks.js';
import { STAGES } from './stages.js';
import { legend, probed, viewed } from './view-state.js';

const STAGE_WORDS: ReadonlyMap<string, string> = new Map([
  ['base', 'Laying the base'],
  ['landforms', 'Raising ranges'],
  ['climate', 'Running the weather'],
  ['biomes', 'Finding biomes'],
  ['refine', 'Refining'],
  ['erode', 'Eroding'],
  ['water', 'Filling rivers'],
  ['soil', 'Laying soil'],
  ['strokes', 'Replaying strokes'],
]);

function RampLegend({ title, unit, stops }: Ramp): VNode {
  // The sea's last stop and the land's first share a height, and so a place.
  const values = [...new Set(stops.map(([value]) => value))];
  const percent = (value: number): number => (100 * values.indexOf(value)) / (values.length - 1);
  const gradient = stops.map(([value, colour]) => `${colour} ${percent(value)}%`).join(', ');
  return (
    <>
      <h3>
        {title} <small>{unit}</small>
      </h3>
      <div class="ramp" style={{ background: `linear-gradient(to right, ${gradient})` }} />
      <div class="ticks">
        {values.map((value) => (
          <span key={value}>{brief(value)}</span>
        ))}
      </div>
    </>
  );
}

export function LegendCard(): VNode | null {
  const { ramp, swatches = [] } = legend.value;
  if (!ramp && swatches.length === 0) return null;
  return (
    <aside class="float legend" aria-label="Legend">
      {ramp && <RampLegend {...ramp} />}
      <ul>
        {swatches.slice(0, 12).map(({ label, colour, share }) => (
          <li key={label}>
            <Swatch colour={colour} />
            <span>{titled(label)}</span>
            {share !== undefined && <small>{share < 0.01 ? '<1' : Math.round(100 * share)}%</small>}
          </li>
        ))}
      </ul>
    </aside>
  );
}

export function Readout(): VNode | null {
  const probe = probed.value;
  if (!probe) return null;
  return (
    <dl class="float readout" aria-label="Under the pointer">
      {[...STAGES[viewed.value].readout(probe), ['East', distance(probe.x)], ['North', distance(probe.y)]].map(
        ([name, value]) => (
          <div key={name}>
            <dt>{name}</dt>
            <dd>{value}</dd>
          </div>
        ),
      )}
    </dl>
  );
}

export function Status(): VNode {
  const now = progress.value;
  const world = shown.value;
  const problems = failure.value ? [failure.value.fault] : world && !world.isDraft ? world.warnings : [];
  return (
    <div class="status">
      {opening.value && (
        <div class="float pill" role="status">
          {`${opening.value[0].toUpperCase()}${opening.value.slice(1)}…`}
        </div>
      )}
      {(now || world?.isDraft) && (
        <div class="float pill" role="status">
          {world?.isDraft && <b class="badge">Draft</b>}
          {now ? (STAGE_WORDS.get(now.step) ?? titled(now.step)) : 'The full world follows when you finish'}
          {now && <progress aria-label="Generating" value={now.fraction} />}
        </div>
      )}
      <LockChoiceCard />
      {problems.length > 0 && (
        <details class="float problems" open={failure.value !== null}>
          <summary>
            <TriangleAlert size={14} />
            {failure.value
              ? 'This recipe makes no world'
              : `${problems.length} ${problems.length > 1 ? 'notes' : 'note'} on this world`}
          </summary>
          {problems.map((text) => (
            <p key={text}>{text}</p>
          ))}
        </details>
      )}
    </div>
  );
}
