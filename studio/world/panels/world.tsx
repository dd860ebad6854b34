import { LayoutGrid, Shuffle } from 'lucide-preact';
import type { VNode } from 'preact';
import { RecipeField, recipeField } from '../../controls/field.js';
import { Row, Toggle } from '../../controls/inputs.js';
import { branchesOf, propertiesOf, schemaAt } from '../../controls/schema.js';
import { SchemaFields } from '../../controls/schema-controls.js';
import { NumberControl } from '../../controls/value-controls.js';
import { Gallery } from '../../dialogs/gallery.js';
import { Actions, Button } from '../../ui/button.js';
import { dialog } from '../../ui/dialog.js';
import { Section } from '../../ui/section.js';

const GRIDS = ['resolution', 'simulation', 'heightRange'];
/** Keys that have their controls in a stage, a tool or a dialog. Any other key of the recipe appears here. */
const ELSEWHERE = [
  ...['$schema', 'version', 'seed', 'size', 'seaLevel', ...GRIDS, 'base', 'climate', 'biomes', 'refine', 'erosion'],
  ...['water', 'soil', 'detail', 'steps', 'output', 'targets', 'strokes', 'sketch', 'scatter', 'season'],
  ...['sites', 'roads', 'rivers', 'symmetry', 'connect', 'play', 'locks', 'masks', 'materials'],
];

function Size(): VNode {
  const field = recipeField('size');
  const sides = [field.inUse].flat() as number[];
  const isSquare = sides.length === 1 || (sides[0] === sides[1] && !Array.isArray(field.written));
  const schema = { ...branchesOf(schemaAt('size'))[0], description: 'The length of the world.' };
  const side = (label: string, axis: number): VNode => {
    const own = new RecipeField(sides[axis], field.written, (_, value, gesture) =>
      field.set(isSquare || value === undefined ? value : sides.with(axis, value as number), gesture),
    );
    return (
      <NumberControl key={label} label={label} schema={schema} field={own} travel={{ least: 250, greatest: 400_000 }} />
    );
  };
  return (
    <>
      {isSquare ? side('Size', 0) : [side('East–west', 0), side('North–south', 1)]}
      <Row label="Square" hint="Switch it off to set the two sides apart.">
        <Toggle
          label="Square"
          value={isSquare}
          onChange={() => field.set(isSquare ? [sides[0], sides[0]] : sides[0])}
        />
      </Row>
    </>
  );
}

export function WorldPanel(): VNode {
  const shared = { schema: schemaAt(), field: recipeField() };
  const others = Object.keys(propertiesOf(shared.schema)).filter((key) => !ELSEWHERE.includes(key));
  const open = (first: 'Presets' | 'Seeds') => (): void => {
    dialog.value = <Gallery first={first} />;
  };
  return (
    <>
      <Actions>
        <Button icon={LayoutGrid} label="Presets" hint="Start from another kind of world." onClick={open('Presets')} />
        <Button icon={Shuffle} label="Compare seeds" hint="See this recipe with other seeds." onClick={open('Seeds')} />
      </Actions>
      <SchemaFields {...shared} only={['seed']} />
      <Size />
      <SchemaFields {...shared} only={['seaLevel']} />
      <Section title="Grids">
        <SchemaFields {...shared} only={GRIDS} />
      </Section>
      {others.length > 0 && (
        <Section title="Further settings" startsOpen={false}>
          <SchemaFields {...shared} only={others} />
        </Section>
      )}
    </>
  );
}
