import { MountainSnow, Paintbrush, TreePalm, Waves } from 'lucide-preact';
import type { VNode } from 'preact';
import type { Sketch } from 'verdure';
import { distance, MAX_POINTS, resolveBiomes } from 'verdure/internal';
import { schemaAt } from '../../controls/schema.js';
import { SchemaFields } from '../../controls/schema-controls.js';
import { biomeNames } from '../../controls/wording.js';
import { keyColour } from '../../engine/ramps.js';
import { recipe } from '../../state/recipe.js';
import { titled } from '../../ui/format.js';
import { Swatch } from '../../ui/section.js';
import { markers } from '../view-state.js';
import type { MapPoint } from '../viewport/viewport.js';
import { dotsAlong, pointAt } from './line.js';
import { appendMark, Marks } from './marks.js';
import { ToolSettings } from './settings.js';
import type { Press, Tool } from './tool.js';

type Paint = Sketch['paint'];
type Own = ToolSettings<Omit<Sketch, 'points'>>;

function biomeOf(settings: Own): string {
  const [names, { biome = 'desert' }] = [biomeNames(), settings.values];
  return names.includes(biome) ? biome : names[0];
}

function press(paint: Paint, settings: Own, at: MapPoint): Press {
  const { radius } = settings.values;
  const points = [pointAt(at, radius)];
  let last = points[0];
  const cancel = (): void => {
    markers.value = null;
  };
  markers.value = dotsAlong(points, radius);
  return {
    move(to: MapPoint): void {
      last = pointAt(to, radius);
      if (distance(points[points.length - 1], last) > radius / 3 && points.length < MAX_POINTS - 1) points.push(last);
      markers.value = dotsAlong([...points, last], radius / 2);
    },
    release(): void {
      if (distance(points[points.length - 1], last) > 0) points.push(last);
      cancel();
      const biome = paint === 'biome' ? biomeOf(settings) : undefined;
      appendMark('sketch', { ...settings.values, biome, points }, `the sketch of ${biome ?? paint}`);
    },
    cancel,
  };
}

function SketchPanel({ paint, settings }: { readonly paint: Paint; readonly settings: Own }): VNode {
  const field = settings.field();
  return (
    <>
      {paint === 'biome' && (
        <fieldset class="palette" aria-label="Biome to paint with">
          {resolveBiomes(recipe.value.checked.biomes).types.map(({ name, colour }) => (
            <button
              key={name}
              type="button"
              aria-pressed={name === biomeOf(settings)}
              onClick={() => field.at('biome').set(name)}
            >
              <Swatch colour={keyColour({ name, colour })} />
              {titled(name)}
            </button>
          ))}
        </fieldset>
      )}
      {settings.length('radius', 'Radius')}
      {paint !== 'biome' && settings.length('height', paint === 'sea' ? 'Depth' : 'Height')}
      <SchemaFields schema={schemaAt('sketch', '*')} field={field} only={['ragged']} />
      <Marks list="sketch" title="Sketches" />
    </>
  );
}

function sketchTool(paint: Paint, colour: string, own: Pick<Tool, 'icon' | 'key' | 'hint'>): Tool {
  const settings = new ToolSettings<Omit<Sketch, 'points'>>('sketch', { paint }, paint === 'fault' ? 0.09 : 0.06);
  return {
    ...own,
    name: titled(paint),
    group: 'Sketching',
    Panel: () => <SketchPanel paint={paint} settings={settings} />,
    ring: () => ({ radius: settings.values.radius, colour }),
    resize: (factor) => settings.resize(factor),
    press: (at) => press(paint, settings, at),
  };
}

export const SKETCHING: readonly Tool[] = [
  sketchTool('land', '#a6e08c', {
    icon: TreePalm,
    key: 'l',
    hint: 'Drag to paint land. Weather and erosion then shape it.',
  }),
  sketchTool('sea', '#6ec6ff', { icon: Waves, key: 'o', hint: 'Drag to paint sea, from the coast inwards.' }),
  sketchTool('biome', '#ffb86b', {
    icon: Paintbrush,
    key: 'b',
    hint: 'Drag to paint a biome, whatever the climate there.',
  }),
  sketchTool('fault', '#ff8a7a', {
    icon: MountainSnow,
    key: 'r',
    hint: 'Drag a line, and a mountain range rises along it.',
  }),
];
