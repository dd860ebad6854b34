import type { VNode } from 'preact';
import { recipeField } from '../../controls/field.js';
import { schemaAt } from '../../controls/schema.js';
import { SchemaFields } from '../../controls/schema-controls.js';

export function AssetsPanel(): VNode {
  return <SchemaFields schema={schemaAt()} field={recipeField()} only={['season', 'scatter', 'soil']} />;
}
