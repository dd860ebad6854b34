import { useSignal, useSignalEffect } from '@preact/signals';
import { Dices, Mountain } from 'lucide-preact';
import type { VNode } from 'preact';
import { useRef, useState } from 'preact/hooks';
import type { LearnedRecipe } from 'verdure';
import { clamp, DEFAULT_SIZE } from 'verdure/internal';
import { showWorld } from '../app/views.js';
import { Slider } from '../controls/inputs.js';
import { LANDFORMS } from '../controls/wording.js';
import { spareEngine } from '../engine/client.js';
import { attempt } from '../state/notices.js';
import { commit, recipe, rewritten } from '../state/recipe.js';
import { withValue } from '../state/values.js';
import { Bitmap, type BitmapData } from '../ui/bitmap.js';
import { Actions, Button, Segments } from '../ui/button.js';
import { distance, titled } from '../ui/format.js';
import { Thumbnail } from './thumbnail.js';

interface Sample {
  readonly seed: number;
  /** The paper's network has none. */
  readonly landform?: string;
}

type Pair = readonly [Sample, Sample];

const PAPER = 'alps-dcgan';
const A_PAGE = 12;
/** A sample shows this many metres of real ground, whatever the size of the world that it goes into. */
const SIDE = 24_000;
const KINDS = [
  { value: 'all', label: 'All' },
  ...LANDFORMS.map((name) => ({ value: name, label: titled(name) })),
  { value: PAPER, label: 'Alps DCGAN' },
];

function sourceOf([from, to]: Pair, amount: number): LearnedRecipe {
  const own = amount === 1 ? to : from;
  return { ...(own.landform ? {} : { model: PAPER }), ...own, ...(amount % 1 > 0 && { morph: { ...to, amount } }) };
}

function pictureOf(source: LearnedRecipe, samples: number): Promise<BitmapData> {
  return spareEngine.call((engine) => engine.learnedPicture(source, SIDE, samples));
}

function samplesOf(kind: string, page: number): Sample[] {
  return Array.from({ length: A_PAGE }, (_, index) => ({
    seed: 1 + page * A_PAGE + index,
    ...(kind !== PAPER && { landform: kind === 'all' ? LANDFORMS[index % LANDFORMS.length] : kind }),
  }));
}

function nameOf({ seed, landform }: Sample): string {
  return `${titled(landform ?? 'map')} ${seed}`;
}

function takeAsBase(source: LearnedRecipe): Promise<void> {
  // The world on show may have its size from a file, which goes with the old base.
  const side = Math.max(...[recipe.peek().checked.size ?? DEFAULT_SIZE].flat());
  const scale = clamp(Number((side / SIDE).toPrecision(3)), 0.01, 100);
  const base = { type: 'learned', ...source, scale };
  commit(rewritten(withValue(recipe.peek().written, ['base'], base)), 'choosing learned ground');
  return showWorld();
}

/** One picture is made at a time; a slider that has moved on meanwhile gets the next. */
function Between({ source }: { readonly source: () => LearnedRecipe }): VNode {
  const picture = useSignal<BitmapData>();
  const latest = useRef({ turn: 0, queue: Promise.resolve(true) });
  useSignalEffect(() => {
    const [wanted, turn] = [source(), ++latest.current.turn];
    const draw = async (samples: number): Promise<void> => {
      if (turn === latest.current.turn) picture.value = await pictureOf(wanted, samples);
    };
    latest.current.queue = latest.current.queue.then(() => attempt(() => draw(97).then(() => draw(321))));
  });
  return (
    <span class="lazy-bitmap">
      <Bitmap picture={picture.value} />
    </span>
  );
}

/** Ground from the shipped models: pick two samples, slide between them, and build on the result. */
export function Learned(): VNode {
  const [{ kind, page }, setListing] = useState({ kind: 'all', page: 0 });
  const pair = useSignal<Pair>(samplesOf('all', 0).slice(0, 2) as unknown as Pair);
  const amount = useSignal(0);
  const [end, setEnd] = useState(0);
  const choose = (sample: Sample): void => {
    [pair.value, amount.value] = [pair.value.with(end, sample) as unknown as Pair, end];
    setEnd(1 - end);
  };
  const list = (next: string): void => {
    // The two networks share no space to slide through.
    if ((next === PAPER) !== (kind === PAPER)) pair.value = samplesOf(next, 0).slice(0, 2) as unknown as Pair;
    setListing({ kind: next, page: 0 });
  };
  const ends = pair.value.map((sample, index) => ({ value: index, label: `${'AB'[index]}: ${nameOf(sample)}` }));
  return (
    <div class="learned">
      <div>
        <Segments label="Landform" options={KINDS} value={kind} onChange={list} />
        <div class="tiles">
          {samplesOf(kind, page).map((sample) => {
            const place = pair.value.findIndex((picked) => nameOf(picked) === nameOf(sample));
            const source = sourceOf([sample, sample], 0);
            return (
              <Thumbnail
                key={nameOf(sample)}
                title={nameOf(sample)}
                identity={JSON.stringify(source)}
                make={() => pictureOf(source, 161)}
                pressed={place >= 0}
                badge={'AB'[place]}
                onClick={() => choose(sample)}
              />
            );
          })}
        </div>
      </div>
      <aside>
        <Between source={() => sourceOf(pair.value, amount.value)} />
        <Slider
          label="From A to B"
          value={amount.value}
          range={{ least: 0, greatest: 1 }}
          onChange={(value) => {
            amount.value = value;
          }}
        />
        <Segments label="The end that a click replaces" options={ends} value={end} onChange={setEnd} />
        <p class="note">
          Networks trained on real land made these. Click a sample to make it {'AB'[end]}, and slide between the two.
          Each shows {distance(SIDE)}, and is scaled to your world.
        </p>
        <Actions>
          <Button icon={Dices} label="More samples" onClick={() => setListing({ kind, page: page + 1 })} />
          <Button
            kind="primary"
            icon={Mountain}
            label="Use as the base"
            onClick={() => attempt(() => takeAsBase(sourceOf(pair.peek(), amount.peek())))}
          />
        </Actions>
      </aside>
    </div>
  );
}
