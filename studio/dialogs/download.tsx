import { proxy } from 'comlink';
import { Download, FileText } from 'lucide-preact';
import type { VNode } from 'preact';
import { useEffect, useState } from 'preact/hooks';
import { windowOver } from '../../src/core/window.js';
import type { Progress } from '../../src/world/pipeline.js';
import { recipeField } from '../controls/field.js';
import { schemaAt } from '../controls/schema.js';
import { SchemaFields } from '../controls/schema-controls.js';
import { finalEngine } from '../engine/client.js';
import { files } from '../state/files.js';
import { shown } from '../state/generation.js';
import { attempt } from '../state/notices.js';
import { worldName } from '../state/project.js';
import { recipe } from '../state/recipe.js';
import { Button } from '../ui/button.js';
import { closeDialog, Dialog } from '../ui/dialog.js';
import { distance, titled } from '../ui/format.js';
import { Section } from '../ui/section.js';
import { download } from '../ui/transfer.js';

function cancel(): void {
  finalEngine.call((engine) => engine.cancel('zip')).catch(() => undefined);
}

function Extent(): VNode | null {
  const resolved = shown.value?.resolved;
  if (!resolved) return null;
  const { columns, rows, spacing } = windowOver(resolved.size, recipe.value.checked.resolution ?? resolved.resolution);
  return (
    <p class="note">
      {columns} × {rows} samples, {distance(spacing)} apart. The zip holds heights, water, biomes, paint layers, rivers
      and a map.
    </p>
  );
}

export function DownloadDialog(): VNode {
  const [progress, setProgress] = useState<Progress | null>(null);
  useEffect(() => cancel, []);
  const build = async (): Promise<void> => {
    const { checked, text } = recipe.peek();
    let isBuilding = true;
    const onProgress = proxy((now: Progress): void => void (isBuilding && setProgress(now)));
    setProgress({ step: 'base', fraction: 0 });
    await attempt(async () => {
      download(
        `${worldName()}.zip`,
        await finalEngine.call((engine) => engine.zip(checked, text, files.peek(), onProgress)),
      );
      closeDialog();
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
      <fieldset class="plain" disabled={progress !== null}>
        <SchemaFields schema={schemaAt()} field={recipeField()} only={['resolution']} />
        <Extent />
        <Section title="Masks for texturing" startsOpen={false}>
          <SchemaFields schema={schemaAt('output')} field={recipeField('output')} />
        </Section>
      </fieldset>
    </Dialog>
  );
}
