import { FolderOpen, ScanEye } from 'lucide-preact';
import type { VNode } from 'preact';
import { type JsonSchema, type MaterialEdit, materialOf, type RampRecipe } from 'verdure/internal';
import { type RecipeField, recipeField } from '../../controls/field.js';
import { Row } from '../../controls/inputs.js';
import { RampControl } from '../../controls/ramp-control.js';
import { propertiesOf, schemaAt } from '../../controls/schema.js';
import { SchemaControl, SchemaFields } from '../../controls/schema-controls.js';
import { spareEngine } from '../../engine/client.js';
import { editWithFiles } from '../../state/files/open-files.js';
import { shown } from '../../state/generation.js';
import { attempt } from '../../state/notices.js';
import { recipe } from '../../state/recipe.js';
import { isMaskShown, showMask } from '../../state/shown-mask.js';
import { valueAtPath } from '../../state/values.js';
import { type BitmapData, LazyBitmap, thumbnailSamples } from '../../ui/bitmap.js';
import { Actions, Button, Segments } from '../../ui/button.js';
import { Section } from '../../ui/section.js';
import { pickFiles } from '../../ui/transfer.js';
import { mapsAmong } from './map-files.js';

const COLOURINGS = [
  { value: false, label: 'One colour' },
  { value: true, label: 'Ramp', hint: 'Colours that change along height, or any formula or mask.' },
];
/** In CSS pixels. */
const SWATCH_SIDE = 96;
const TEXTURE_KEYS = ['texture', 'tileSize', 'roughness'];
const CLIMATE_KEYS = ['dryColour', 'tint'];

/** One tile of a generated texture. */
export function TextureSwatch({ name, edit }: { readonly name: string; readonly edit?: MaterialEdit }): VNode {
  const { texture, colour } = materialOf(name, edit);
  const make = (): Promise<BitmapData> =>
    spareEngine.call((engine) =>
      engine.texturePicture(materialOf(name, { texture, colour }), thumbnailSamples(SWATCH_SIDE)),
    );
  return <LazyBitmap name={`texture ${texture} ${colour}`} make={make} />;
}

/** Gives a material the maps among some files. A new colour map begins a new set, and any other joins the old. */
export async function giveMaps(name: string, files: readonly File[]): Promise<void> {
  const path = ['materials', name, 'maps'];
  const old = valueAtPath(recipe.peek().written, path) as object | undefined;
  const maps = mapsAmong(
    files.map((file) => file.name),
    old === undefined,
  );
  const used = files.filter((file) => Object.values(maps).includes(file.name));
  const value = maps.albedo ? maps : { ...old, ...(maps.normal && { green: undefined }), ...maps };
  await editWithFiles(
    path,
    value,
    used,
    `giving ${name} its maps`,
    Object.keys(maps).map((kind) => [...path, kind]),
  );
}

/** Bands of a colour over the land's heights, as a start. */
function firstRamp(colour: string): object {
  const { heightRange: [least, high] = [0, 100], seaLevel = 0 } = shown.peek() ?? {};
  const low = high > seaLevel ? Math.max(least, seaLevel) : least;
  return {
    over: 'height',
    colours: [colour, '#e8dcc4'],
    between: [Math.round(low), Math.round(Math.max(high, low + 1))],
  };
}

function Colouring({ schema, field }: { readonly schema: JsonSchema; readonly field: RecipeField }): VNode {
  const ramp = field.at('ramp');
  const rampSchema = propertiesOf(schema).ramp;
  const { colour: _, ramp: __, ...others } = (field.written ?? {}) as MaterialEdit;
  const choose = (wantsRamp: boolean): void => {
    if (wantsRamp === Boolean(ramp.value)) return;
    const colour = (ramp.value as RampRecipe | undefined)?.colours[0] ?? String(field.at('colour').inUse);
    field.set({ ...others, ...(wantsRamp ? { ramp: firstRamp(colour) } : { colour }) });
  };
  return (
    <>
      <Segments label="Colouring" options={COLOURINGS} value={Boolean(ramp.value)} onChange={choose} />
      {ramp.value ? (
        <>
          <RampControl field={ramp} />
          <SchemaFields schema={rampSchema} field={ramp} except={['colours', 'stops', 'between']} />
        </>
      ) : (
        <SchemaControl label="Colour" schema={propertiesOf(schema).colour} field={field.at('colour')} />
      )}
    </>
  );
}

export function MaterialFields({ name, isDefault }: { readonly name: string; readonly isDefault: boolean }): VNode {
  const [schema, field] = [schemaAt('materials', '*'), recipeField('materials', name)];
  const maps = field.at('maps');
  // A default has a rule of its own, which most edits add to or take from.
  const [first, later] = isDefault
    ? [
        ['also', 'except'],
        ['where', 'under'],
      ]
    : [['where'], ['also', 'except', 'under']];
  const isShown = isMaskShown(field.path);
  const show = (
    <Button
      kind="icon"
      icon={ScanEye}
      label="Show where it ends up"
      pressed={isShown}
      onClick={() => showMask(isShown ? null : field.path)}
    />
  );
  const pick = async (): Promise<void> => {
    const files = await pickFiles({ accept: 'image/*' });
    if (files.length > 0) await attempt(() => giveMaps(name, files));
  };
  return (
    <>
      <Section title="Colour">
        <Colouring schema={schema} field={field} />
        <Section title="With the climate" look="more" startsOpen={false}>
          <SchemaFields schema={schema} field={field} only={CLIMATE_KEYS} />
        </Section>
      </Section>
      <Section title="Where it lies" actions={show}>
        <SchemaFields schema={schema} field={field} only={[...first, 'opacity']} />
        <Section title="More" look="more" startsOpen={later.some((key) => field.at(key).written !== undefined)}>
          <SchemaFields schema={schema} field={field} only={later} />
        </Section>
      </Section>
      <Section title="Texture">
        <SchemaFields schema={schema} field={field} only={TEXTURE_KEYS} except={maps.value ? ['texture'] : []} />
        {maps.value ? (
          <>
            <SchemaFields schema={propertiesOf(schema).maps} field={maps} />
            <Actions>
              <Button label="Use a generated texture" onClick={() => maps.set(undefined)} />
            </Actions>
          </>
        ) : (
          <Row
            label="Your own maps"
            hint="Albedo, normal, roughness, occlusion and height are told apart by their names."
          >
            <button type="button" class="drop-well" aria-label="Choose PBR maps" onClick={pick}>
              <FolderOpen size={14} /> Drop PBR maps, or choose
            </button>
          </Row>
        )}
      </Section>
    </>
  );
}
