import type { Box } from '../core/geometry.js';
import { clamp } from '../core/maths.js';
import type { Window } from '../core/window.js';
import { colourOf, mixColours } from '../plants/colour.js';
import { lookFromAbove } from '../plants/look.js';
import type { TreeForm } from '../plants/options.js';
import type { Instances } from '../scatter/instances.js';
import type { Rules } from '../scatter/rules.js';
import type { Plan } from '../world/plan/plan.js';

/** An asset as the map draws it. */
export interface MapSymbol {
  /** 0xRRGGBB. */
  readonly colour: number;
  readonly opacity: number;
  /** In metres at scale 1; 0 if it is too small to draw. */
  readonly radius: number;
  /** One that the recipe gives a colour is meant to be seen, so no crown hides it. */
  readonly isOnTop?: boolean;
  /** For each variant, the share of that radius that its crown has. Default: 1. */
  readonly spreads?: readonly number[];
}

/** A drawn window, sample by sample. */
export interface MapImage {
  readonly pixels: Uint8Array;
  /** 128 for level ground in the sun. */
  readonly light: Uint8Array;
  /** How much of it is river. Crowns leave that showing, as on any map. */
  readonly rivers: Float32Array;
}

const BUILT = 0xc9ae90;
/** A crown is duller than its leaves, for the shade between them. */
const HAZE = 0x5a6a62;
/** A smaller share of a pixel would not change it. */
const LEAST_RADIUS = 0.07;
/** Shadows fall this many radii to the south-east. */
const SHADOW_REACH = 0.62;
const SHADOW_DEPTH = 0.42;
const SPREADS: Record<TreeForm, number> = { mature: 1, veteran: 1, sapling: 0.4, snag: 0, log: 0, stump: 0 };

export function markersFor({ scatter, recipe }: Plan, spacing: number): MapSymbol[] {
  return scatter.assets.map(({ entry, plant }, index) => {
    const { crown, footprint, class: kind, variants, ages } = scatter.rules.assets[index];
    const radius = crown || 1.5 * footprint || (entry.spacing ?? 0) / 2;
    if (scatter.rules.classes[kind].groundCover || radius < LEAST_RADIUS * spacing)
      return { colour: 0, opacity: 0, radius: 0 };
    const look = plant ? lookFromAbove(plant, recipe.season) : { colour: BUILT, opacity: 1 };
    return {
      ...look,
      colour: entry.colour ? colourOf(entry.colour) : mixColours(look.colour, HAZE, 0.16),
      radius,
      isOnTop: entry.colour !== undefined,
      spreads: Array.from(
        { length: variants },
        (_, variant) => SPREADS[ages[variant - variants + ages.length]?.form ?? 'mature'],
      ),
    };
  });
}

/** The ground whose instances can show in a strip. */
export function groundInView(
  { spacing, west, north, columns, rows }: Window,
  markers: readonly MapSymbol[],
  { assets }: Rules,
): Box {
  const widest = Math.max(0, ...markers.map(({ radius }, asset) => radius * assets[asset].scale[1]));
  const reach = widest * (1.02 + SHADOW_REACH) + 2 * spacing;
  return [
    west * spacing - reach,
    (north - rows) * spacing - reach,
    (west + columns) * spacing + reach,
    north * spacing + reach,
  ];
}

/**
 * Draws shadows and then lit crowns over a window's pixels. Instances
 * come from the north, so each overlaps those behind it, and strips join without a seam.
 */
export function drawPlants(
  { pixels, light, rivers }: MapImage,
  window: Window,
  instances: Instances,
  markers: readonly MapSymbol[],
): void {
  const { spacing, west, north, columns, rows } = window;
  const { count, asset, variant, x, y, scale, yaw } = instances;
  const shadows = new Uint8Array(columns * rows);
  for (const pass of markers.some(({ isOnTop }) => isOnTop) ? ['shadows', 'crowns', 'top'] : ['shadows', 'crowns']) {
    const isCrown = pass !== 'shadows';
    for (let i = 0; i < count; i++) {
      const { colour, opacity, radius: widest, isOnTop = false, spreads } = markers[asset[i]];
      const metres = widest * (spreads?.[variant[i]] ?? 1);
      if (metres === 0 || (isCrown && isOnTop !== (pass === 'top'))) continue;
      const radius = (metres * scale[i]) / spacing;
      const offset = isCrown ? 0 : SHADOW_REACH * radius;
      const centreX = x[i] / spacing - west + offset;
      const centreY = north - y[i] / spacing + offset;
      // A crown smaller than a pixel tints it by its share.
      const drawn = Math.max(radius, 0.56);
      const strength = (opacity * radius * radius) / (drawn * drawn);
      const tone = 0.74 + (0.22 * ((yaw[i] * 7) % 23)) / 23;
      const lastRow = Math.min(rows - 1, Math.floor(centreY + drawn + 0.5));
      const lastColumn = Math.min(columns - 1, Math.floor(centreX + drawn + 0.5));
      for (let row = Math.max(0, Math.ceil(centreY - drawn - 0.5)); row <= lastRow; row++) {
        for (let column = Math.max(0, Math.ceil(centreX - drawn - 0.5)); column <= lastColumn; column++) {
          const east = column - centreX;
          const south = row - centreY;
          const distance = Math.sqrt(east * east + south * south);
          const at = row * columns + column;
          const cover = strength * Math.min(1, drawn + 0.5 - distance) * Math.max(0, 1 - 1.6 * rivers[at]);
          if (cover <= 0) continue;
          if (!isCrown) {
            shadows[at] += (255 - shadows[at]) * cover;
            continue;
          }
          const dome = 1 - (0.3 * Math.min(1, radius) * (east + south)) / (drawn + 0.3) - (0.12 * distance) / drawn;
          const lit = (tone * dome * light[at]) / 128;
          for (let channel = 0; channel < 3; channel++) {
            const own = clamp(((colour >> (16 - 8 * channel)) & 255) * lit, 0, 255);
            pixels[3 * at + channel] += (own - pixels[3 * at + channel]) * cover + 0.5;
          }
        }
      }
    }
    for (let at = 0; at < shadows.length && !isCrown; at++) {
      if (shadows[at] === 0) continue;
      const kept = 1 - (SHADOW_DEPTH * shadows[at]) / 255;
      pixels[3 * at] *= kept;
      pixels[3 * at + 1] *= kept;
      pixels[3 * at + 2] *= 0.2 + 0.8 * kept;
    }
  }
}
