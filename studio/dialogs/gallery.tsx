import { Dices } from 'lucide-preact';
import type { VNode } from 'preact';
import { useMemo, useState } from 'preact/hooks';
import { type CheckedRecipe, PRESETS, presetText } from 'verdure/internal';
import { showWorld } from '../app/views.js';
import { spareEngine } from '../engine/client.js';
import { files } from '../state/files/files.js';
import { openPreset } from '../state/new-worlds.js';
import { attempt } from '../state/notices.js';
import { edit, recipe, type Version, versionOf } from '../state/recipe.js';
import type { BitmapData } from '../ui/bitmap.js';
import { Actions, Button, Segments } from '../ui/button.js';
import { closeDialog, Dialog } from '../ui/dialog.js';
import { titled } from '../ui/format.js';
import { Learned } from './learned.js';
import { Thumbnail } from './thumbnail.js';

const SEEDS_A_PAGE = 10;
const GLIMPSE_GRID = 193;
const GLIMPSE_PIXELS = 321;

function glimpse(checked: CheckedRecipe): { identity: string; make: () => Promise<BitmapData> } {
  const small = { ...checked, simulation: Math.min(checked.simulation, GLIMPSE_GRID) };
  return {
    identity: JSON.stringify([small, files.value.revision]),
    make: () => spareEngine.call((engine) => engine.glimpse(small, files.peek(), GLIMPSE_PIXELS)),
  };
}

async function choosePreset(name: string, version: Version): Promise<void> {
  closeDialog();
  if (await openPreset(name, version)) await showWorld();
}

function Presets(): VNode {
  const presets = useMemo(() => PRESETS.map((name) => ({ name, version: versionOf(presetText(name)) })), []);
  return (
    <div class="tiles presets">
      {presets.map(({ name, version }) => (
        <Thumbnail
          key={name}
          title={titled(name)}
          note={/^# (.*?\.)( |$)/m.exec(version.text)?.[1]}
          {...glimpse(version.checked)}
          onClick={() => attempt(() => choosePreset(name, version))}
        />
      ))}
    </div>
  );
}

function Seeds(): VNode {
  const { checked } = recipe.value;
  const [first, setFirst] = useState(checked.seed);
  return (
    <>
      <div class="tiles">
        {Array.from({ length: SEEDS_A_PAGE }, (_, index) => (first + index) >>> 0).map((seed) => (
          <Thumbnail
            key={seed}
            title={`Seed ${seed}`}
            pressed={seed === checked.seed}
            {...glimpse({ ...checked, seed })}
            onClick={() => edit(['seed'], seed, 'the change of seed') && showWorld()}
          />
        ))}
      </div>
      <Actions>
        <Button icon={Dices} label="More seeds" onClick={() => setFirst(first + SEEDS_A_PAGE)} />
      </Actions>
    </>
  );
}

const PAGES = { Presets, Seeds, 'Learned ground': Learned };
type Page = keyof typeof PAGES;

export function Gallery({ first = 'Presets' }: { readonly first?: Page }): VNode {
  const [page, setPage] = useState(first);
  const options = (Object.keys(PAGES) as Page[]).map((name) => ({ value: name, label: name }));
  const Content = PAGES[page];
  return (
    <Dialog
      title="Gallery"
      isWide
      beside={<Segments label="Gallery" look="tabs" options={options} value={page} onChange={setPage} />}
    >
      <Content />
    </Dialog>
  );
}
