import { codeOf, type OperatorRef } from '../../graph/registry.js';
import { BUILT_IN_TARGETS } from './built-in.js';
import type { AnyTarget } from './export-context.js';

export async function loadTarget(ref: OperatorRef): Promise<AnyTarget> {
  const named = Object.entries(BUILT_IN_TARGETS).filter(([id]) => id === ref.id);
  return codeOf<AnyTarget>('targets', ref, await Promise.all(named.map(([, load]) => load())));
}
