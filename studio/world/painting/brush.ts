// The brush that paints masks.
import { batch, computed, type ReadonlySignal, type Signal, signal } from '@preact/signals';
import { Brush } from 'lucide-preact';
import { type BrushStroke, distance, footOn, MAX_BRUSH_POINTS, type Point } from 'verdure/internal';
import { edit, recipe } from '../../state/recipe.js';
import { shownMask } from '../../state/shown-mask.js';
import { pointAt } from '../tools/line.js';
import { ToolSettings } from '../tools/settings.js';
import type { Press, Tool } from '../tools/tool.js';
import type { MapPoint } from '../viewport/viewport.js';
import { withStroke } from './painted-value.js';

type Settings = Omit<BrushStroke, 'points' | 'radius'> & { readonly radius?: number };

/** A point is left out while the line without it strays less than this share of the radius. */
const TOLERANCE = 0.04;
const USUAL_RADIUS_SHARE = 0.035;

export const brushSettings: ToolSettings<Settings> = new ToolSettings<Settings>(
  'masks',
  { softness: 0.6, strength: 1, erase: false },
  USUAL_RADIUS_SHARE,
);

const underway: Signal<BrushStroke | null> = signal(null);
/** The stroke that is being painted, which the recipe does not have yet. */
export const liveStroke: ReadonlySignal<BrushStroke | null> = computed(() => underway.value);

function press(at: MapPoint): Press {
  const settings = brushSettings.values;
  const { radius } = settings;
  const corners: Point[] = [pointAt(at, radius)];
  /** The places since the last corner. */
  let trail: Point[] = [];
  const show = (): void => {
    underway.value = { ...settings, points: [...corners, ...trail.slice(-1)] as BrushStroke['points'] };
  };
  const cancel = (): void => {
    underway.value = null;
  };
  const commit = (): void => {
    const [path, stroke] = [shownMask.peek(), underway.peek()];
    if (path && stroke) edit(path, withStroke(recipe.peek(), path, stroke), 'the brush stroke');
  };
  show();
  return {
    move(to: MapPoint): void {
      const [from, now] = [corners[corners.length - 1], pointAt(to, radius)];
      const strays = trail.some((point) => distance(point, footOn(from, now, point)) > TOLERANCE * radius);
      if (strays) corners.push(...trail.slice(-1));
      trail = strays ? [now] : [...trail, now];
      // A stroke that is longer than one may be goes on as another.
      if (corners.length === MAX_BRUSH_POINTS) {
        commit();
        corners.splice(0, MAX_BRUSH_POINTS - 1);
      }
      show();
    },
    release(): void {
      batch(() => {
        commit();
        cancel();
      });
    },
    cancel,
  };
}

export const MASK_BRUSH: Tool = {
  name: 'Mask brush',
  icon: Brush,
  group: 'Stacks',
  hint: 'Drag to paint the mask. X swaps painting and erasing; [ and ] change the size.',
  ring: () => ({ radius: brushSettings.values.radius, colour: brushSettings.values.erase ? '#8fd0ff' : '#ffffff' }),
  resize: (factor) => brushSettings.resize(factor),
  press,
};
