import { type Signal, signal } from '@preact/signals';
import { proxy } from 'comlink';
import { Check, Download, FileText } from 'lucide-preact';
import type { VNode } from 'preact';
import { useEffect, useState } from 'preact/hooks';
import type { Progress } from 'verdure';
import { windowOver } from 'verdure/internal';
import { recipeField } from '../controls/field.js';
import { schemaAt } from '../controls/schema.js';
import { SchemaFields } from '../controls/schema-controls.js';
import { finalEngine } from '../engine/client.js';
import { registry } from '../plugins.js';
import { files } from '../state/files/files.js';
import { shown } from '../state/generation.js';
import { attempt } from '../state/notices.js';
import { worldName } from '../state/project.js';
import { recipe } from '../state/recipe.js';
import { readStored, writeStored } from '../state/storing/storage.js';
import { finishWork } from '../state/underway.js';
import { Button } from '../ui/button.js';
import { closeDialog, Dialog } from '../ui/dialog.js';
import { distance, titled } from '../ui/format.js';
import { HelpLine } from '../ui/help-line.js';
import { Section } from '../ui/section.js';
import { download } from '../ui/transfer.js';

const TARGETS = registry.targets.map(({ id }) => id);

const chosen: Signal<readonly string[]> = signal(
  TARGETS.filter((name) => readStored('targets')?.split(' ').includes(name)),
);

function cancel(): void {
  finalEngine.call((engine) => engine.cancel('zip')).catch(() => undefined);
}

function showWhole(element: Element | null): void {
  element?.scrollIntoView({ block: 'nearest' });
}

function Targets(): VNode {
  const toggle = (target: string): void => {
    chosen.value = TARGETS.filter((name) => chosen.peek().includes(name) !== (name === target));
    writeStored('targets', chosen.peek().join(' '));
  };
  return (
    <fieldset class="targets" aria-label="Engines">
      {registry.targets.map(({ id: target, title = titled(target), description }) => (
        <button
          key={target}
          type="button"
          aria-label={title}
          aria-pressed={chosen.value.includes(target)}
          onClick={() => toggle(target)}
        >
          <strong>
            {title} <Check size={14} />
          </strong>
          <small>{description.replace(/\.$/, '')}</small>
        </button>
      ))}
    </fieldset>
  );
}

function Choices(): VNode {
  const resolved = shown.value?.resolved;
  const window = resolved && windowOver(resolved.size, recipe.value.checked.resolution ?? resolved.resolution);
  const targets = { schema: schemaAt('targets'), field: recipeField('targets') };
  return (
    <>
      <Targets />
      <SchemaFields schema={schemaAt()} field={recipeField()} only={['resolution']} />
      {window && <p class="note">{`${window.columns} × ${window.rows} samples, ${distance(window.spacing)} apart.`}</p>}
      {chosen.value.length > 0 && (
        <Section title="For all engines" startsOpen={false}>
          <SchemaFields {...targets} except={TARGETS} />
        </Section>
      )}
      {registry.targets
        .filter(({ id }) => chosen.value.includes(id) && schemaAt('targets', id))
        .map(({ id: target, title = titled(target) }) => (
          <Section key={target} title={`For ${title}`} startsOpen={false}>
            <SchemaFields schema={schemaAt('targets', target)} field={targets.field.at(target)} />
          </Section>
        ))}
      <Section title="Masks for texturing" startsOpen={false}>
        <SchemaFields schema={schemaAt('output')} field={recipeField('output')} />
      </Section>
    </>
  );
}

export function DownloadDialog(): VNode {
  const [progress, setProgress] = useState<Progress | null>(null);
  const [warnings, setWarnings] = useState<readonly string[]>([]);
  useEffect(() => cancel, []);
  const build = async (): Promise<void> => {
    await finishWork();
    const order = { recipe: recipe.peek(), targets: chosen.peek() };
    let isBuilding = true;
    const onProgress = proxy((now: Progress): void => void (isBuilding && setProgress(now)));
    setProgress({ step: 'base', fraction: 0 });
    await attempt(async () => {
      const built = await finalEngine.call((engine) => engine.zip(order, files.peek(), onProgress));
      download(`${worldName()}.zip`, built.zip);
      setWarnings(built.warnings);
      if (built.warnings.length === 0) closeDialog();
    });
    isBuilding = false;
    setProgress(null);
  };
  const footer = progress ? (
    <>
      <progress aria-label="Building" value={progress.fraction} />
      <span class="note">{titled(progress.step)}</span>
      <Button label="Cancel" onClick={cancel} />
    </>
  ) : (
    <>
      <Button icon={FileText} label="Recipe only" onClick={() => download(`${worldName()}.yaml`, recipe.peek().text)} />
      <Button kind="primary" icon={Download} label="Build the zip" onClick={build} />
    </>
  );
  return (
    <Dialog title="Download" footer={footer}>
      {warnings.length > 0 && (
        <div class="problems" role="status" ref={showWhole}>
          <strong>The zip is downloaded, with these notes</strong>
          {warnings.map((text) => (
            <p key={text}>{text}</p>
          ))}
        </div>
      )}
      <fieldset disabled={progress !== null}>
        <Choices />
      </fieldset>
      <HelpLine otherwise="The zip always holds heights, water, biomes, paint layers, rivers, plants and a map. Each engine that you pick adds a folder with its importer." />
    </Dialog>
  );
}
