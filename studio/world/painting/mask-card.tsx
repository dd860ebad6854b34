import { Brush, Contrast, Eraser, X } from 'lucide-preact';
import type { VNode } from 'preact';
import type { JsonSchema } from 'verdure/internal';
import { branchesOf, propertiesOf, schemaAt } from '../../controls/schema.js';
import { SchemaFields } from '../../controls/schema-controls.js';
import { NumberControl } from '../../controls/value-controls.js';
import { titleOfPlace } from '../../controls/wording.js';
import { worldSide } from '../../state/generation.js';
import { recipe } from '../../state/recipe.js';
import { isPaintable, isPainting, putBrushDown, showMask, shownMask } from '../../state/shown-mask.js';
import { Button, Segments } from '../../ui/button.js';
import { Swatch } from '../../ui/section.js';
import { useShortcuts } from '../../ui/use-event.js';
import { toTwoDigits } from '../tools/settings.js';
import { brushSettings } from './brush.js';
import { coverage, showsGrey, TINT_COLOUR } from './tint.js';

const MODES = [
  { value: false, label: 'Paint', icon: Brush, hint: 'Adds to the mask. Key: X.' },
  { value: true, label: 'Erase', icon: Eraser, hint: 'Takes away from the mask, even from a formula. Key: X.' },
];

function BrushControls(): VNode {
  const painted = branchesOf(schemaAt('masks', '*')).find((branch) => propertiesOf(branch).type?.const === 'painted');
  const schema = propertiesOf(painted ?? {}).strokes.items as JsonSchema;
  const [field, { erase }] = [brushSettings.field(), brushSettings.values];
  const travel = { least: toTwoDigits(worldSide() / 1000), greatest: toTwoDigits(worldSide() / 4) };
  const shown = { ...schema, required: Object.keys(propertiesOf(schema)) };
  useShortcuts({ x: () => field.at('erase').set(!erase) });
  return (
    <>
      <Segments label="Brush" options={MODES} value={erase} onChange={(next) => field.at('erase').set(next)} />
      <NumberControl
        label="Size"
        schema={propertiesOf(schema).radius}
        field={field.at('radius')}
        travel={travel}
        isRequired
      />
      <SchemaFields schema={shown} field={field} only={['softness', 'strength']} />
    </>
  );
}

function toggleGrey(): void {
  showsGrey.value = !showsGrey.peek();
}

/** Names the mask that is shown on the ground, and holds the brush's settings. */
export function MaskCard(): VNode | null {
  const [path, share] = [shownMask.value, coverage.value];
  if (!path) return null;
  const percent = share !== undefined && (share > 0 && share < 0.01 ? '<1' : Math.round(100 * share));
  return (
    <aside class="float mask-card" aria-label="Mask on show">
      <header>
        <Swatch colour={TINT_COLOUR} />
        <h3>
          {titleOfPlace(recipe.value.checked, path)}
          <small>{percent === false ? '…' : `${percent}% of the map`}</small>
        </h3>
        <Button kind="icon" icon={Contrast} label="Black and white" pressed={showsGrey.value} onClick={toggleGrey} />
        {isPainting.value ? (
          <Button kind="primary" label="Done" hint="Puts the brush down." onClick={putBrushDown} />
        ) : (
          isPaintable(path) && <Button icon={Brush} label="Paint" onClick={() => showMask(path, true)} />
        )}
        <Button
          kind="icon"
          icon={X}
          label="Hide the mask"
          hint="What you have painted stays."
          onClick={() => showMask(null)}
        />
      </header>
      {isPainting.value && <BrushControls />}
    </aside>
  );
}
