import * as z from 'zod';
import { checked } from '../core/checked.js';
import { SEASONS, type Season } from '../plants/options.js';

export const QUALITIES = ['low', 'medium', 'high'] as const;
/** How much a frame may cost. */
export type Quality = (typeof QUALITIES)[number];

/** All that `Landscape.set` can change. */
export interface LandscapeSettings {
  readonly quality: Quality;
  readonly season: Season;
  /** In degrees: by the compass, and above the horizon. */
  readonly sun: { readonly azimuth: number; readonly elevation: number };
  /** 1 is a clear day, and 0 no air at all. */
  readonly haze: number;
  /** Compass degrees, and metres a second. */
  readonly wind: { readonly from: number; readonly speed: number };
  readonly plants: boolean;
  readonly water: boolean;
  readonly shadows: boolean;
}

export const DEFAULT_SETTINGS: LandscapeSettings = {
  quality: 'medium',
  season: 'summer',
  sun: { azimuth: 245, elevation: 32 },
  haze: 1,
  wind: { from: 270, speed: 3 },
  plants: true,
  water: true,
  shadows: true,
};

const schema = z.strictObject({
  quality: z.enum(QUALITIES),
  season: z.enum(SEASONS),
  sun: z.strictObject({ azimuth: z.number(), elevation: z.number().min(0).max(90) }),
  haze: z.number().min(0).max(100),
  wind: z.strictObject({ from: z.number(), speed: z.number().min(0).max(100) }),
  plants: z.boolean(),
  water: z.boolean(),
  shadows: z.boolean(),
});

export function changedSettings(settings: LandscapeSettings, changes: Partial<LandscapeSettings>): LandscapeSettings {
  const given = Object.entries(changes).filter(([, value]) => value !== undefined);
  return checked(schema, { ...settings, ...Object.fromEntries(given) });
}

/** What a quality may spend. */
export interface RenderBudget {
  /** The most chunks of ground, and the size on the screen, in radians, below which one is not split. */
  readonly chunks: number;
  readonly chunkAngle: number;
  /** Metres within which the ground's materials show. */
  readonly grainReach: number;
  /** Whether textures are shuffled, shade themselves and show from afar. */
  readonly fineGround: boolean;
  /** The side of the water's mirror image, as a share of the picture's. */
  readonly mirror: number;
  /** The most steps of a ray through the clouds. */
  readonly cloudSteps: number;
  /** Samples a side of the map of hills' shadows. */
  readonly survey: number;
  /** Pixels a side. */
  readonly textures: number;
  readonly shadowMap: number;
  /** Whether the nearest trees cast shadows with their finest mesh. */
  readonly fineShadows: boolean;
  /** Factor on the distances at which plants lose detail. */
  readonly plantReach: number;
  /** Of grass round the eye. */
  readonly blades: number;
  /** Individuals of each species. */
  readonly variants: number;
  /** Square kilometres of single trees; woods further off are drawn as a canopy. */
  readonly forestArea: number;
  readonly pixelRatio: number;
}

export const BUDGETS: Readonly<Record<Quality, RenderBudget>> = {
  low: {
    chunks: 40,
    chunkAngle: 0.36,
    grainReach: 60,
    fineGround: false,
    mirror: 0.3,
    cloudSteps: 14,
    survey: 256,
    textures: 256,
    shadowMap: 1024,
    fineShadows: false,
    plantReach: 0.45,
    blades: 40_000,
    variants: 1,
    forestArea: 5,
    pixelRatio: 1,
  },
  medium: {
    chunks: 110,
    chunkAngle: 0.2,
    grainReach: 200,
    fineGround: true,
    mirror: 0.5,
    cloudSteps: 64,
    survey: 512,
    textures: 512,
    shadowMap: 2048,
    fineShadows: true,
    plantReach: 0.85,
    blades: 200_000,
    variants: 2,
    forestArea: 48,
    pixelRatio: 1.5,
  },
  high: {
    chunks: 170,
    chunkAngle: 0.13,
    grainReach: 400,
    fineGround: true,
    mirror: 0.75,
    cloudSteps: 96,
    survey: 1024,
    textures: 512,
    shadowMap: 4096,
    fineShadows: true,
    plantReach: 1.3,
    blades: 450_000,
    variants: 3,
    forestArea: 80,
    pixelRatio: 2,
  },
};
