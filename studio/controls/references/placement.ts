import type { RecipePath } from 'verdure';
import {
  type AssetRecipe,
  defaultPlacement,
  findName,
  isOn,
  RULE_LEVELS,
  type RuleLevel,
  writtenAt,
} from 'verdure/internal';
import { valueAtPath } from '../../state/values.js';
import type { Draft } from './draft.js';

function nodePaths(draft: Draft): RecipePath[] {
  return RULE_LEVELS.flatMap((level) => draft.names('scatter', level).map((name) => ['scatter', level, name]));
}

function hasDefaults(draft: Draft): boolean {
  return isOn(draft.at('scatter', 'defaults') ?? true);
}

/** Whether a name stands for anything at these levels. */
function isKnown(draft: Draft, name: unknown, levels: readonly RuleLevel[] = RULE_LEVELS): boolean {
  const names = levels.flatMap((level) => [
    ...draft.names('scatter', level),
    ...(level === 'classes' || hasDefaults(draft) ? Object.keys(defaultPlacement()[level]) : []),
  ]);
  return findName(String(name), names) !== undefined;
}

/** What was left of a default asset or group without the defaults must say for itself what it is. */
function standAlone(draft: Draft): void {
  for (const path of nodePaths(draft)) {
    const standard = writtenAt(defaultPlacement(), path.slice(1));
    const isTold = ['species', 'model', 'external'].some((key) => draft.at(...path, key) !== undefined);
    if (standard?.species && !isTold) draft.set([...path, 'species'], standard.species);
  }
}

function leaveParents(draft: Draft, path: RecipePath): void {
  const group = draft.at(...path, 'group');
  if (group !== undefined && !isKnown(draft, group, ['groups'])) {
    const place = ['groups', String(group)];
    const was: AssetRecipe = { ...writtenAt(defaultPlacement(), place), ...writtenAt(draft.before.scatter, place) };
    draft.set([...path, 'class'], draft.at(...path, 'class') ?? was.class);
    draft.set([...path, 'group'], undefined);
    draft.notes.add(`The assets of ${group} are now in no group.`);
  }
  const kind = draft.at(...path, 'class');
  if (kind !== undefined && !isKnown(draft, kind, ['classes'])) {
    draft.set([...path, 'class'], undefined);
    draft.notes.add(`The assets of ${kind} are now in the classes that fit them.`);
  }
}

function dropRules(draft: Draft, path: RecipePath): void {
  const hasTarget = (rule: unknown): boolean =>
    isKnown(draft, valueAtPath(rule, ['repel']) ?? valueAtPath(rule, ['attract']));
  if (draft.keep([...path, 'rules'], hasTarget)) draft.notes.add('Rules towards what has gone were removed.');
  const mask = draft.at(...path, 'mask');
  const isAmong = (names: readonly string[]): boolean =>
    typeof mask === 'string' && findName(mask, names) !== undefined;
  if (!isAmong(Object.keys(draft.before.scatter.masks)) || isAmong(draft.names('scatter', 'masks'))) return;
  draft.set([...path, 'mask'], undefined);
  draft.notes.add(`Nothing is limited by the mask ${mask} any more.`);
}

function dropClearings(draft: Draft): void {
  const emptied = new Set<number>();
  for (const index of draft.list('scatter', 'clear').keys()) {
    const path = ['scatter', 'clear', index, 'only'];
    // With no names left, it would keep everything out.
    if (draft.keep(path, (name) => isKnown(draft, name)) && !draft.at(...path)) emptied.add(index);
  }
  if (draft.keep(['scatter', 'clear'], (_, index) => !emptied.has(index)))
    draft.notes.add('Cleared areas with nothing left to keep out were removed.');
}

/** Rules, cleared areas and engine targets name assets, groups and classes, and those name each other and masks. */
export function followPlacement(draft: Draft): void {
  if (draft.before.scatter.defaults && !hasDefaults(draft)) standAlone(draft);
  for (const path of nodePaths(draft)) {
    leaveParents(draft, path);
    dropRules(draft, path);
  }
  dropClearings(draft);
  for (const name of draft.names('targets', 'assets')) {
    if (isKnown(draft, name, ['assets'])) continue;
    draft.set(['targets', 'assets', name], undefined);
    draft.notes.add(`The engine assets for ${name} were removed with it.`);
  }
}
