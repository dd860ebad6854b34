import { Trash2 } from 'lucide-preact';
import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import type { CheckedSketch, CheckedStroke } from 'verdure/internal';
import { recipeField } from '../../controls/field.js';
import { useItemKeys } from '../../controls/items.js';
import { schemaAt } from '../../controls/schema.js';
import { SchemaFields } from '../../controls/schema-controls.js';
import { edit, recipe } from '../../state/recipe.js';
import { valueAtPath } from '../../state/values.js';
import { Actions, Button } from '../../ui/button.js';
import { distance, titled } from '../../ui/format.js';
import { Section } from '../../ui/section.js';
import { markers } from '../view-state.js';
import { dotsAlong } from './line.js';

type List = 'strokes' | 'sketch';

const PAGE = 20;

export function appendMark(list: List, mark: object, label: string): void {
  edit([list], [...((valueAtPath(recipe.peek().written, [list]) as unknown[] | undefined) ?? []), mark], label);
}

/** The keys that only other kinds of mark read. */
function unreadKeys(mark: CheckedStroke | CheckedSketch): string[] {
  if (!('brush' in mark)) return [mark.paint === 'biome' ? 'height' : 'biome'];
  const isPath = mark.brush === 'path';
  const isGeodesic = mark.falloff === 'geodesic' || (isPath && mark.route === 'geodesic');
  return [
    isPath ? 'steps' : 'route',
    ...(mark.action === 'flatten' ? [] : ['level']),
    ...(isGeodesic ? [] : ['climb']),
  ];
}

/** What has been drawn, newest first. Each stays open to change, and shows where it lies under the pointer. */
export function Marks({ list, title }: { readonly list: List; readonly title: string }): VNode | null {
  const [count, setCount] = useState(PAGE);
  const marks = recipe.value.checked[list];
  const field = recipeField(list);
  const keys = useItemKeys(marks);
  if (marks.length === 0) return null;
  const card = (index: number): VNode => {
    const mark = marks[index];
    const kind = 'brush' in mark ? `${titled(mark.brush)}, ${mark.action}` : titled(mark.biome ?? mark.paint);
    const name = `${index + 1}. ${kind}${mark.radius ? `, ${distance(mark.radius)}` : ''}`;
    const point = (isOver: boolean): void => {
      markers.value = isOver ? dotsAlong(mark.points, mark.radius ?? 100) : null;
    };
    const remove = (): void => {
      point(false);
      (marks.length > 1 ? field.at(index) : field).set(undefined);
    };
    return (
      <div key={keys[index]} onPointerEnter={() => point(true)} onPointerLeave={() => point(false)}>
        <Section
          title={name}
          look="card"
          startsOpen={false}
          actions={<Button kind="icon" icon={Trash2} label={`Remove ${name}`} onClick={remove} />}
        >
          <SchemaFields
            schema={schemaAt(list, '*')}
            field={field.at(index)}
            except={['brush', 'paint']}
            unlessSet={unreadKeys(mark)}
          />
        </Section>
      </div>
    );
  };
  return (
    <Section
      title={`${title} (${marks.length})`}
      actions={<Button kind="quiet" label="Clear" onClick={() => field.set(undefined)} />}
    >
      {[...marks.keys()].slice(-count).reverse().map(card)}
      {marks.length > count && (
        <Actions>
          <Button label="Show older ones" onClick={() => setCount(count + PAGE)} />
        </Actions>
      )}
    </Section>
  );
}
