import { writeFileSync } from 'node:fs';
import { recipeReference } from './recipe-reference.js';

writeFileSync(new URL('../docs/reference.md', import.meta.url), recipeReference());
