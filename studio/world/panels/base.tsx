import { FileUp, Plus, Sparkles } from 'lucide-preact';
import type { VNode } from 'preact';
import { openInView } from '../../app/drop-zone.js';
import { measures, recipeField } from '../../controls/field.js';
import { useItemKeys } from '../../controls/items.js';
import { branchesOf, schemaAt } from '../../controls/schema.js';
import { ItemActions, TaggedFields } from '../../controls/schema-controls.js';
import { Gallery } from '../../dialogs/gallery.js';
import { edit, recipe } from '../../state/recipe.js';
import { Actions, Button } from '../../ui/button.js';
import { dialog } from '../../ui/dialog.js';
import { titled } from '../../ui/format.js';
import { Section } from '../../ui/section.js';
import { pickFiles } from '../../ui/transfer.js';
import { restacked } from './restack.js';

const NEW_LAYER = { type: 'noise', scale: 0.2 };

export function BasePanel(): VNode {
  const field = recipeField('base');
  const schema = { oneOf: branchesOf(schemaAt('base')).filter(({ type }) => type === 'object') };
  const layers = [field.written ?? { type: 'noise' }].flat();
  const keys = useItemKeys(layers);
  const reorder = (order: number[]): void =>
    void edit(
      [],
      restacked(recipe.peek(), measures.peek(), order),
      order.length < layers.length ? 'removing the layer' : 'moving the layer',
    );
  const controls = (index: number): VNode => (
    <TaggedFields
      schema={schema}
      field={Array.isArray(field.written) ? field.at(index) : field}
      unlessSet={index > 0 ? [] : layers.length > 1 ? ['blend'] : ['blend', 'opacity', 'mask']}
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
          onClick={() => field.set([...layers, NEW_LAYER])}
        />
      </Actions>
      {layers.length === 1
        ? controls(0)
        : layers.map((_, index) => {
            const title = `${index + 1}. ${titled(String(field.at(index, 'type').value))}`;
            const actions = <ItemActions title={title} count={layers.length} index={index} onChange={reorder} />;
            return (
              <Section
                key={keys[index]}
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
