import { Trash2 } from 'lucide-preact';
import type { VNode } from 'preact';
import { recipeField } from '../../controls/field.js';
import { useItemKeys } from '../../controls/items.js';
import { schemaAt } from '../../controls/schema.js';
import { SchemaFields } from '../../controls/schema-controls.js';
import { shown, worldSide } from '../../state/generation.js';
import { recipe } from '../../state/recipe.js';
import { Button } from '../../ui/button.js';
import { distance, titled } from '../../ui/format.js';
import { Section } from '../../ui/section.js';
import { dotsAlong } from '../tools/line.js';
import { markers } from '../view-state.js';
import { circle, type List, rectangle } from './drawing.js';

interface Item {
  readonly title: string;
  readonly outlines: readonly (readonly (readonly number[])[])[];
  /** The keys that make no sense beside those that it has. */
  readonly except: readonly string[];
}

const RULES = ['count', 'spacing', 'slope', 'nearWater', 'biomes', 'altitude'];

function itemsOf(list: List): Item[] {
  const { sites, roads, rivers, locks } = recipe.value.checked;
  const unused = (item: object, keys: string[]): string[] => keys.filter((key) => !(key in item));
  const lines = (item: { points?: readonly number[][] }): Item['outlines'] => (item.points ? [item.points] : []);
  if (list === 'sites')
    return sites.map(({ name = 'site', at, count = 1 }) => ({
      title: at ? name : `${name}, ${count} by rules`,
      outlines: (shown.value?.sites ?? [])
        .filter((site) => site.name === name || site.name.startsWith(`${name}-`))
        .map(({ x, y, radius }) => circle([x, y], radius)),
      except: at ? RULES : ['at'],
    }));
  if (list === 'roads')
    return roads.map((road, index) => ({
      title:
        road.name ??
        road.between?.map((stop) => (typeof stop === 'string' ? stop : 'a place')).join(' to ') ??
        road.path ??
        'Drawn',
      outlines: road.points
        ? lines(road)
        : (shown.value?.roads ?? [])
            .filter(({ name }) => name === (road.name ?? `road-${index + 1}`))
            .map(({ points }) => points),
      except: unused(road, ['between', 'points', 'path']),
    }));
  if (list === 'rivers')
    return rivers.map((river) => ({
      title: river.name ?? river.path ?? 'Drawn',
      outlines: lines(river),
      except: unused(river, ['points', 'path']),
    }));
  return locks.map((lock) => ({
    title: lock.size.map(distance).join(' × '),
    outlines: [rectangle(lock.at, lock.size)],
    except: ['recipe', 'file', 'stamp', ...unused(lock, ['path', 'seed'])],
  }));
}

function dotsOn(outlines: Item['outlines']): number[] {
  return outlines.flatMap((line) => [
    ...dotsAlong(
      line.filter((_, i) => line.length < 100 || i % 8 === 0),
      worldSide() / 40,
    ),
  ]);
}

/** Sites and locks leave little or no mark on the ground. */
export function guidesFor(list: 'sites' | 'locks'): number[] {
  return dotsOn(itemsOf(list).flatMap(({ outlines }) => outlines));
}

/** The items of one list, newest first. Each stays open to change, and shows where it lies under the pointer. */
export function Items({ list }: { readonly list: List }): VNode | null {
  const items = itemsOf(list);
  const field = recipeField(list);
  const keys = useItemKeys(recipe.value.checked[list]);
  if (items.length === 0) return null;
  const card = ({ title: own, outlines, except }: Item, index: number): VNode => {
    const title = `${index + 1}. ${own}`;
    const point = (isOver: boolean): void => {
      markers.value = isOver ? Float32Array.from(dotsOn(outlines)) : null;
    };
    const remove = (): void => {
      point(false);
      (items.length > 1 ? field.at(index) : field).set(undefined);
    };
    return (
      <div key={keys[index]} onPointerEnter={() => point(true)} onPointerLeave={() => point(false)}>
        <Section
          title={title}
          look="card"
          startsOpen={false}
          actions={<Button kind="icon" icon={Trash2} label={`Remove ${title}`} onClick={remove} />}
        >
          <SchemaFields schema={schemaAt(list, '*')} field={field.at(index)} except={except} />
        </Section>
      </div>
    );
  };
  return <Section title={`${titled(list)} (${items.length})`}>{items.map(card).reverse()}</Section>;
}
