import { type Signal, signal } from '@preact/signals';
import { CircleDot, Spline, Tornado } from 'lucide-preact';
import type { VNode } from 'preact';
import type { Stroke } from 'verdure';
import { distance, lengthFault, MAX_POINTS } from 'verdure/internal';
import { schemaAt } from '../../controls/schema.js';
import { SchemaFields } from '../../controls/schema-controls.js';
import { type Option, Segments } from '../../ui/button.js';
import { randomSeed } from '../../ui/format.js';
import { Section } from '../../ui/section.js';
import { markers, stage, viewed } from '../view-state.js';
import type { MapPoint } from '../viewport/viewport.js';
import { dotsAlong, pointAt } from './line.js';
import { LiveBrush } from './live-brush.js';
import { Marks } from './marks.js';
import { ToolSettings, toTwoDigits } from './settings.js';
import type { Press, Tool } from './tool.js';

type Brush = Stroke['brush'];
type Action = NonNullable<Stroke['action']>;
type Route = 'freehand' | NonNullable<Stroke['route']>;

const ACTIONS: readonly Option<Action>[] = [
  { value: 'raise', label: 'Raise', hint: 'Builds a ridge or a hill.' },
  { value: 'lower', label: 'Lower', hint: 'Cuts a valley or a hollow. Rivers find it when you let go.' },
  { value: 'smooth', label: 'Smooth', hint: 'Evens the ground out.' },
  { value: 'flatten', label: 'Flatten', hint: 'Levels the ground to the height where you press.' },
];
const ROUTES: readonly Option<Route>[] = [
  { value: 'freehand', label: 'Freehand', hint: 'The swarm follows the pointer.' },
  { value: 'straight', label: 'Straight', hint: 'The swarm goes straight from where you press to where you let go.' },
  {
    value: 'geodesic',
    label: 'Geodesic',
    hint: 'The swarm takes the shortest way over the ground, round what is steep.',
  },
];
const COLOURS = { raise: '#ffd166', lower: '#6ec6ff', smooth: '#c5a3ff', flatten: '#ffffff' };

const settings = new ToolSettings<Omit<Stroke, 'brush' | 'points'>>('strokes', {}, 0.04);
const route: Signal<Route> = signal('freehand');

function action(): Action {
  return settings.values.action ?? 'raise';
}

function usualStrength(): number | undefined {
  return action() === 'raise' || action() === 'lower' ? toTwoDigits(settings.values.radius / 3) : undefined;
}

function isGeodesic(brush: Brush): boolean {
  return settings.values.falloff === 'geodesic' || (brush === 'path' && route.value === 'geodesic');
}

function strokeAt(brush: Brush, at: MapPoint): Stroke & { radius: number } {
  const { strength = usualStrength(), level, steps, climb, ...rest } = settings.values;
  const [ownLevel, ownSteps] = [action() === 'flatten' ? level : undefined, brush === 'wander' ? steps : undefined];
  // These two stages show the ground before any stroke.
  if (viewed.peek() === 'base' || viewed.peek() === 'refined') stage.value = 'assets';
  return {
    brush,
    points: [pointAt(at, rest.radius)],
    ...rest,
    strength,
    level: ownLevel,
    steps: ownSteps,
    climb: isGeodesic(brush) ? climb : undefined,
    seed: randomSeed(),
  };
}

function pressInPlace(brush: Brush, at: MapPoint): Press {
  const swarm = new LiveBrush(strokeAt(brush, at), true);
  return { move: () => undefined, release: () => swarm.release(), cancel: () => swarm.cancel() };
}

function pressFreehand(at: MapPoint): Press {
  const stroke = strokeAt('path', at);
  const [swarm, points, { radius }] = [new LiveBrush(stroke, true), [...stroke.points], stroke];
  let last = points[0];
  const extend = (leastGap: number): void => {
    const isFull = points.length >= MAX_POINTS || lengthFault([...points, last], radius) !== undefined;
    if (isFull || distance(points[points.length - 1], last) <= leastGap) return;
    points.push(last);
    swarm.extend(last);
  };
  return {
    move(to: MapPoint): void {
      last = pointAt(to, radius);
      extend(radius / 2);
    },
    release(): void {
      extend(0);
      swarm.release();
    },
    cancel: () => swarm.cancel(),
  };
}

function pressEndToEnd(at: MapPoint, way: Stroke['route']): Press {
  const stroke = strokeAt('path', at);
  const points = [stroke.points[0], stroke.points[0]];
  const cancel = (): void => {
    markers.value = null;
  };
  return {
    move(to: MapPoint): void {
      points[1] = pointAt(to, stroke.radius);
      markers.value = dotsAlong(points, stroke.radius);
    },
    release: () => void new LiveBrush({ ...stroke, points, route: way }, false),
    cancel,
  };
}

function BrushPanel({ brush }: { readonly brush: Brush }): VNode {
  const shared = { schema: schemaAt('strokes', '*'), field: settings.field() };
  const chooseRoute = (next: Route): void => {
    route.value = next;
  };
  return (
    <>
      <Segments
        label="Action"
        options={ACTIONS}
        value={action()}
        onChange={(next) => shared.field.at('action').set(next)}
      />
      {brush === 'path' && <Segments label="Route" options={ROUTES} value={route.value} onChange={chooseRoute} />}
      {settings.length('radius', 'Radius')}
      {settings.length('strength', 'Strength', { strength: usualStrength() })}
      <SchemaFields
        {...shared}
        only={[...(action() === 'flatten' ? ['level'] : []), ...(brush === 'wander' ? ['steps'] : [])]}
      />
      <Section title="Swarm">
        <SchemaFields {...shared} only={['swarm', 'cohesion', 'falloff', ...(isGeodesic(brush) ? ['climb'] : [])]} />
      </Section>
      <Marks list="strokes" title="Strokes" />
    </>
  );
}

function brushTool(brush: Brush, own: Pick<Tool, 'name' | 'icon' | 'key' | 'hint'>): Tool {
  return {
    ...own,
    group: 'Swarm brushes',
    Panel: () => <BrushPanel brush={brush} />,
    ring: () => ({ radius: settings.values.radius, colour: COLOURS[action()] }),
    resize: (factor) => settings.resize(factor),
    press(at: MapPoint): Press {
      const way = route.peek();
      if (brush !== 'path') return pressInPlace(brush, at);
      return way === 'freehand' ? pressFreehand(at) : pressEndToEnd(at, way);
    },
  };
}

export const BRUSHES: readonly Tool[] = [
  brushTool('grow', {
    name: 'Grow',
    icon: CircleDot,
    key: 'g',
    hint: 'Press on the ground, and hold to widen the patch.',
  }),
  brushTool('wander', {
    name: 'Wander',
    icon: Tornado,
    key: 'n',
    hint: 'Click on the ground, and a swarm wanders off from there.',
  }),
  brushTool('path', {
    name: 'Path',
    icon: Spline,
    key: 'p',
    hint: 'Drag over the ground, and a swarm travels the way.',
  }),
];
