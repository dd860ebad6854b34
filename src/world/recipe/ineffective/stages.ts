// Keys of the world pass's stages.
import { biomesSchema } from '../../../climate/biomes.js';
import { CORNERS, climateSchema } from '../../../climate/schema.js';
import { type Character, characterSchema } from '../../../terrain/character.js';
import { erodeSchema } from '../../../terrain/erosion-schema.js';
import { refineSchema } from '../../../terrain/refine.js';
import { waterSchema } from '../../../water/water.js';
import { defaultBiomeNames, resolveBiomes } from '../biome-types.js';
import type { CheckedRecipe } from '../recipe.js';
import { type IneffectiveKey, keysBut, rulesOf, wholeEntry } from './finding.js';
import { baseLayersOf, inSource } from './sources.js';

/** Each key of erosion that scales a trait of the biomes. */
const SCALED_TRAITS = { creep: 'creep', glaciers: 'glacial', dunes: 'dunes', strata: 'strata' } as const;

function whyOff(recipe: CheckedRecipe, stage: 'erosion' | 'refine'): string | false {
  const { enabled } = recipe[stage];
  if (enabled !== undefined) return !enabled && `${stage} is off; set ${stage}.enabled to true`;
  return baseLayersOf(recipe)[0].type === 'file' && `${stage} is off under a file base; set ${stage}.enabled to true`;
}

function whyNoErosion(recipe: CheckedRecipe): string | false {
  const isLevel =
    baseLayersOf(recipe).every(({ type, mask }) => type === 'flat' && !mask) &&
    recipe.sketch.every(({ paint }) => paint === 'biome') &&
    recipe.locks.length === 0;
  return whyOff(recipe, 'erosion') || (isLevel && 'a level base is not eroded; add a layer or a sketch with relief');
}

function whyNoExamples(recipe: CheckedRecipe): string | false {
  return whyOff(recipe, 'refine') || (recipe.refine.exampleWeight === 0 && 'refine.exampleWeight is 0; raise it');
}

export function inErosion(recipe: CheckedRecipe): IneffectiveKey[] {
  const { erosion } = recipe;
  const idle = rulesOf(['erosion'], erosion, erodeSchema.shape);
  const off = whyNoErosion(recipe);
  const { types } = resolveBiomes(recipe.biomes);
  return [
    // Soil and water read the scale and the hardness too, and the fine detail reads the strata.
    ...idle(keysBut(erodeSchema.shape, 'enabled', 'scale', 'hardness', 'strata'), off),
    ...idle(['strata'], whyOff(recipe, 'erosion')),
    ...(off ? [{ path: ['erosion', 'shield'], reason: off, isSet: erosion.shield !== undefined }] : []),
    ...(off && typeof erosion.hardness !== 'number'
      ? [{ path: ['erosion', 'hardness'], reason: off, isSet: true }]
      : []),
    // Every biome has some ledges for the strata to scale.
    ...(['creep', 'glaciers', 'dunes'] as const).flatMap((key) =>
      idle(
        [key],
        // Of two factors that are both 0, one must stay in use, or neither could be raised.
        erosion[key] !== 0 &&
          types.every(({ landform }) => landform[SCALED_TRAITS[key]] === 0) &&
          `every biome of the table has a landform.${SCALED_TRAITS[key]} of 0; raise one under biomes.types`,
      ),
    ),
    ...inSource(erosion.hardness, ['erosion', 'hardness'], 'mask'),
    ...inSource(erosion.shield, ['erosion', 'shield'], 'mask'),
  ];
}

export function inRefine(recipe: CheckedRecipe): IneffectiveKey[] {
  const idle = rulesOf(['refine'], recipe.refine, refineSchema.shape);
  return [
    ...idle(['baseWeight', 'exampleWeight'], whyOff(recipe, 'refine')),
    ...idle(['wavelength'], whyNoExamples(recipe)),
  ];
}

export function inBiomes(recipe: CheckedRecipe): IneffectiveKey[] {
  const { table, types } = resolveBiomes(recipe.biomes);
  const noExamples = whyNoExamples(recipe);
  const whyUnscaled = (key: keyof typeof SCALED_TRAITS): string | false =>
    (key === 'strata' ? whyOff(recipe, 'erosion') : whyNoErosion(recipe)) ||
    (recipe.erosion[key] === 0 && `erosion.${key} is 0; raise it`);
  const unused = Object.entries(recipe.biomes.types).flatMap(([name, { spare }]) =>
    wholeEntry(
      ['biomes', 'types', name],
      !spare &&
        !types.some((type) => type.name === name) &&
        'the table has no cell for it; give it one in biomes.table, or a where',
    ),
  );
  const used = types.flatMap(({ name, landform, relief }) => {
    const [path, own] = [['biomes', 'types', name], recipe.biomes.types[name]];
    const idle = rulesOf([...path, 'landform'], own?.landform, characterSchema.shape);
    const noRelief = noExamples || (landform.relief === 0 && 'its landform.relief is 0; raise it');
    const unshaped = 'a mask places a biome after the ground is made; give it a cell in biomes.table, or use a step';
    const isShaped = table.cells.some((row) => row.includes(name));
    return [
      ...(['relief', 'landform'] as const).flatMap((key) =>
        wholeEntry([...path, key], !isShaped && own?.[key] && unshaped),
      ),
      ...wholeEntry(
        [...path, 'like'],
        own?.like && defaultBiomeNames().includes(name) && 'a default biome has its own plants',
      ),
      ...inSource(own?.where, [...path, 'where'], 'mask'),
      ...(noRelief ? [{ path: [...path, 'relief'], reason: noRelief, isSet: own?.relief !== undefined }] : []),
      ...idle(['relief'], noExamples),
      ...Object.entries(SCALED_TRAITS).flatMap(([key, trait]) =>
        idle([trait satisfies keyof Character], whyUnscaled(key as keyof typeof SCALED_TRAITS)),
      ),
      ...inSource(relief, [...path, 'relief'], 'example'),
    ];
  });
  const isAlone = types.length === 1 && 'the table has only one biome, so there are no borders; add another';
  return [
    ...rulesOf(['biomes'], recipe.biomes, biomesSchema.shape)(['distortion', 'blend'], isAlone),
    ...unused,
    ...used,
  ];
}

export function inClimate({ climate }: CheckedRecipe): IneffectiveKey[] {
  const { temperature, wind, precipitation } = climate;
  const { shape } = climateSchema;
  const idle = rulesOf(['climate'], climate, shape);
  const idleWarmth = rulesOf(['climate', 'temperature'], temperature, shape.temperature.unwrap().shape);
  const windShape = shape.wind.unwrap().shape;
  const idleWind = rulesOf(['climate', 'wind'], wind, windShape);
  const rainShape = shape.precipitation.unwrap().shape;
  const idleRain = rulesOf(['climate', 'precipitation'], precipitation, rainShape);
  const [hasNorth, hasSouth] = [CORNERS.slice(0, 2), CORNERS.slice(2)].map((corners) =>
    corners.every((corner) => temperature[corner] !== undefined),
  );
  const byCorners = (key: 'from' | 'speed'): boolean => CORNERS.every((corner) => wind[corner]?.[key] !== undefined);
  const isCalm = (corner: (typeof CORNERS)[number]): boolean => (wind[corner]?.speed ?? wind.speed) === 0;
  const [calm, cornered] = ["the wind's speed is 0; raise it", 'every corner has its own; change those'];
  const isAllGiven =
    (hasNorth || temperature.north !== undefined) &&
    (hasSouth || temperature.south !== undefined) &&
    (byCorners('from') || wind.from !== undefined) &&
    precipitation.amount !== undefined;
  return [
    ...idle(
      ['latitude'],
      isAllGiven && 'the temperatures, wind and rain that it would set are all given; remove one of those',
    ),
    ...idleWarmth(['middle'], temperature.mode !== 'sine' && 'only the sine mode has a middle; set mode to sine'),
    ...idleWarmth(['north'], hasNorth && 'northWest and northEast are both given; change those'),
    ...idleWarmth(['south'], hasSouth && 'southWest and southEast are both given; change those'),
    ...idleRain(keysBut(rainShape, 'amount'), precipitation.amount === 0 && 'no rain falls; raise its amount'),
    ...idleRain(['dispersion', 'lift'], CORNERS.every(isCalm) && calm),
    ...idleWind(['from'], (byCorners('from') && cornered) || (CORNERS.every(isCalm) && calm)),
    ...idleWind(['speed'], byCorners('speed') && cornered),
    ...CORNERS.flatMap((corner) =>
      rulesOf(['climate', 'wind', corner], wind[corner], windShape)(['from'], isCalm(corner) && calm),
    ),
  ];
}

export function inWater({ water, rivers, locks }: CheckedRecipe): IneffectiveKey[] {
  const idle = rulesOf(['water'], water, waterSchema.shape);
  const isDry = water.rivers === 0 && rivers.length + locks.length === 0;
  return [
    ...idle(['leastLake'], water.lakes === 'none' && 'there are no lakes; set water.lakes to auto'),
    ...idle(['width', 'meanders'], isDry && 'there are no rivers; raise water.rivers'),
  ];
}
