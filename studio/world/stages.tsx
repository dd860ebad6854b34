import type { FunctionComponent, VNode } from 'preact';
import { recipeField } from '../controls/field.js';
import { schemaAt } from '../controls/schema.js';
import { SchemaFields } from '../controls/schema-controls.js';
import type { StageName } from '../engine/generated.js';
import type { Probe } from '../engine/probe.js';
import { brief, titled } from '../ui/format.js';
import { Section } from '../ui/section.js';
import { AssetsPanel } from './panels/assets.js';
import { BasePanel } from './panels/base.js';
import { BiomesPanel } from './panels/biomes.js';

type Reading = readonly [name: string, value: string];

export interface StageView {
  /** What it does, for someone who has not read the docs. */
  readonly about: string;
  readonly Panel: FunctionComponent;
  readout(probe: Probe): readonly Reading[];
}

const AIR_KEYS = ['border', 'evaporation', 'dispersion', 'equalisation'];
const COMPASS = ['N', 'NE', 'E', 'SE', 'S', 'SW', 'W', 'NW'];

function fields(path: string, choice: { only?: string[]; except?: string[] } = {}): VNode {
  const keys = path.split('.').filter(Boolean);
  return <SchemaFields schema={schemaAt(...keys)} field={recipeField(...keys)} {...choice} />;
}

const metres = (name: string, value: number): Reading => [name, `${brief(value)} m`];
const warmth = ({ temperature }: Probe): Reading => ['Temperature', `${brief(temperature)} °C`];
const rain = ({ precipitation }: Probe): Reading => ['Rain', `${brief(precipitation)} mm a year`];
const biome = (probe: Probe): Reading => ['Biome', titled(probe.biome)];

export const STAGES: Readonly<Record<StageName, StageView>> = {
  base: {
    about: 'The first shape of the land. Erosion reads it as uplift, so rough forms are enough.',
    Panel: BasePanel,
    readout: ({ base }) => [metres('Base', base)],
  },
  temperature: {
    about: 'The yearly mean, from north to south and falling with height. With rain it decides the biomes.',
    Panel: () => (
      <>
        {fields('climate', { only: ['latitude'] })}
        {fields('climate.temperature')}
      </>
    ),
    readout: (probe) => [warmth(probe), metres('Height', probe.height)],
  },
  wind: {
    about: 'The prevailing wind carries moisture inland, and leaves dry land behind mountains.',
    Panel: () => fields('climate.wind'),
    readout: ({ windFrom, windSpeed }) => [
      ['From', `${Math.round(windFrom)}° ${COMPASS[Math.round(windFrom / 45) % 8]}`],
      ['Speed', `${brief(windSpeed)} m/s`],
    ],
  },
  moisture: {
    about: 'Air takes up water over the sea, and loses it as it crosses land.',
    Panel: () => fields('climate.precipitation', { only: AIR_KEYS }),
    readout: ({ moisture }) => [['Humidity', `${Math.round(100 * moisture)}%`]],
  },
  rain: {
    about: 'Moist air rains where the ground lifts it. Rain feeds the rivers and the forests.',
    Panel: () => fields('climate.precipitation', { except: AIR_KEYS }),
    readout: (probe) => [rain(probe)],
  },
  biomes: {
    about:
      'The table gives a biome for each temperature and rainfall. Choose a biome, then click cells to give it those climates.',
    Panel: BiomesPanel,
    readout: (probe) => [biome(probe), warmth(probe), rain(probe)],
  },
  refined: {
    about: 'Ranges are raised from the base, and each biome adds a relief of its own.',
    Panel: () => fields('refine'),
    readout: ({ refined, base }) => [metres('Refined', refined), metres('Base', base)],
  },
  eroded: {
    about: 'Streams, ice and creeping soil wear the ground down, and lay it in the valleys.',
    Panel: () => (
      <>
        {fields('erosion')}
        <Section title="Fine detail">{fields('detail')}</Section>
      </>
    ),
    readout: ({ height, wear, deposits }) => [
      metres('Height', height),
      metres('Worn', wear),
      metres('Laid down', deposits),
    ],
  },
  water: {
    about: 'Rain runs down the eroded ground, and makes rivers and lakes.',
    Panel: () => (
      <>
        {fields('', { only: ['seaLevel'] })}
        {fields('water')}
        <Section title="Soil">{fields('soil')}</Section>
      </>
    ),
    readout: ({ water, height, discharge, wetness }) => [
      water === null ? ['Wetness', `${Math.round(100 * wetness)}%`] : metres('Depth', water - height),
      ['Flow', `${Number(discharge.toPrecision(2))} m³/s`],
    ],
  },
  assets: {
    about: 'The finished world. Rules place its trees, rocks and flowers.',
    Panel: AssetsPanel,
    readout: (probe) => [metres('Height', probe.height), biome(probe), warmth(probe), rain(probe)],
  },
};
