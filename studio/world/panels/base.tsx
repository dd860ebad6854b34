import { FileUp, Plus, Sparkles } from 'lucide-preact';
import type { VNode } from 'preact';
import { openInView } from '../../app/drop-zone.js';
import { recipeField } from '../../controls/field.js';
import { branchesOf, schemaAt } from '../../controls/schema.js';
import { ItemActions, TaggedFields } from '../../controls/schema-controls.js';
import { Gallery } from '../../dialogs/gallery.js';
import { Actions, Button } from '../../ui/button.js';
import { dialog } from '../../ui/dialog.js';
import { titled } from '../../ui/format.js';
import { Section } from '../../ui/section.js';
import { pickFiles } from '../../ui/transfer.js';

const NEW_LAYER = { type: 'noise', scale: 0.2 };

export function BasePanel(): VNode {
  const field = recipeField('base');
  const schema = { oneOf: branchesOf(schemaAt('base')).filter(({ type }) => type === 'object') };
  const layers = [field.written ?? { type: 'noise' }].flat();
  const change = (next: unknown[]): void => field.set(next.length === 1 ? next[0] : next);
  const controls = (index: number): VNode => (
    <TaggedFields
      schema={schema}
      field={Array.isArray(field.written) ? field.at(index) : field}
      except={index > 0 ? [] : layers.length > 1 ? ['blend'] : ['blend', 'opacity', 'mask']}
    />
  );
  return (
    <>
      <Actions>
        <Button
          icon={FileUp}
          label="Heightmap"
          hint="Builds on a heightmap or an elevation file."
          onClick={async () => openInView(await pickFiles())}
        />
        <Button
          icon={Sparkles}
          label="Learned"
          hint="Builds on ground from a model trained on real land."
          onClick={() => {
            dialog.value = <Gallery first="Learned ground" />;
          }}
        />
        <Button
          icon={Plus}
          label="Layer"
          hint="Blends another source into the base."
          onClick={() => change([...layers, NEW_LAYER])}
        />
      </Actions>
      {layers.length === 1
        ? controls(0)
        : layers.map((_, index) => {
            const title = `${index + 1}. ${titled(String(field.at(index, 'type').value))}`;
            const actions = <ItemActions title={title} items={layers} index={index} onChange={change} />;
            return (
              <Section
                key={String(index)}
                title={title}
                look="card"
                startsOpen={index === layers.length - 1}
                actions={actions}
              >
                {controls(index)}
              </Section>
            );
          })}
    </>
  );
}
