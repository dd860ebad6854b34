import * as z from 'zod';
import { declared } from '../../core/generated/declarations.js';
import type { Registry, TargetDeclaration } from '../../graph/registry.js';
import * as sources from './built-in-sources.js';
import * as steps from './built-in-steps.js';

/** The build writes down what masks and targets declare, so that a recipe can be checked without their code. */
function declarations(kind: 'masks' | 'targets'): TargetDeclaration[] {
  return declared[kind].map(
    (entry) => ({ ...entry, parameters: z.fromJSONSchema(entry.parameters as never) }) as never,
  );
}

/** The registry of a call that has no plug-ins. */
export const BUILT_IN: Registry = {
  // The default comes first.
  sources: [...new Set([sources.noiseSource, ...Object.values(sources).sort((a, b) => (a.id < b.id ? -1 : 1))])],
  steps: Object.values(steps) as never[],
  masks: declarations('masks'),
  targets: declarations('targets'),
  plugins: [],
};
