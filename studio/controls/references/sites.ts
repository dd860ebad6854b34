import { InputError, type RecipePath } from 'verdure';
import { entryName, namePads, type SiteRecipe, type SymmetryRecipe, symmetrySchema } from 'verdure/internal';
import { valueAtPath } from '../../state/values.js';
import { matchItems } from '../items.js';
import type { Draft } from './draft.js';

type Entry = Pick<SiteRecipe, 'name' | 'at' | 'count'>;
type Stop = string | readonly number[];

/** One of the sites that an entry makes. `id` is the same before and after an edit. */
interface Pad {
  readonly id: string;
  readonly entry: string;
  readonly name: string;
  readonly at?: readonly number[];
}

function entryOf(site: unknown): Entry {
  return Object.fromEntries(['name', 'at', 'count'].map((key) => [key, valueAtPath(site, [key])]));
}

function padsOf(
  entries: readonly Entry[],
  places: readonly number[],
  symmetry: Partial<SymmetryRecipe> | undefined,
): Pad[] {
  const players = symmetry ? Number(symmetry.players ?? symmetrySchema.parse({}).players) : 1;
  const pads = entries.flatMap((entry, index) =>
    Array.from({ length: (entry.count ?? 1) * players }, (_, own) => ({
      id: `${places[index]} ${Math.floor(own / players)} ${own % players}`,
      entry: entryName(entry),
      at: own === 0 ? entry.at : undefined,
    })),
  );
  return namePads(pads);
}

function named(pads: readonly Pad[], given: string): Pad[] {
  return pads.filter(({ name, entry }) => name === given || entry === given);
}

/** Roads name sites. A road follows a new name, and runs on to the place of a site that has gone. */
export function followSites(draft: Draft, path: RecipePath): void {
  const [olds, news] = [draft.before.sites.map(entryOf), draft.list('sites').map(entryOf)];
  const isRemoval = path.length === 2 && news.length < olds.length;
  const places = isRemoval ? [...olds.keys()].toSpliced(Number(path[1]), 1) : matchItems(olds, news);
  const before = padsOf(olds, [...olds.keys()], draft.before.symmetry);
  const after = padsOf(news, places, draft.at('symmetry') as SymmetryRecipe | undefined);
  const follow = (stop: Stop): Stop[] => {
    const meant = typeof stop === 'string' ? named(before, stop) : [];
    if (meant.length === 0) return [stop];
    const left = after.filter(({ id }) => meant.some((pad) => pad.id === id));
    if (left.length > 0) {
      const isWhole = meant[0].entry === stop;
      const kept = left.some(({ entry }) => entry === stop) ? [stop] : [];
      const others = left.filter(({ entry }) => entry !== stop).map(({ entry, name }) => (isWhole ? entry : name));
      return [...kept, ...new Set(others)];
    }
    const found = draft.sites.find(({ name }) => name === meant[0].name);
    const at = meant[0].at ?? (found && [Math.round(found.x), Math.round(found.y)]);
    if (meant.length > 1 && !meant[0].at) return [];
    if (at) draft.notes.add(`Roads to ${stop} now run to where it stood.`);
    return at ? [at] : [];
  };
  const countOf = (stops: readonly Stop[]): number =>
    stops.reduce((sum, stop) => sum + (typeof stop === 'string' ? named(after, stop).length : 1), 0);

  const renamed = path[2] === 'name' ? entryName(news[Number(path[1])]) : undefined;
  const isShared = news.filter((entry) => entryName(entry) === renamed).length > 1;
  const emptied = new Set<number>();
  for (const index of draft.list('roads').keys()) {
    const given = draft.list<Stop>('roads', index, 'between');
    const stops = given.flatMap(follow);
    if (isShared && stops.includes(renamed as string))
      throw new InputError(`Another site is called ${renamed}, and a road could not tell the two apart.`);
    if (given.length > 0 && countOf(stops) < 2) emptied.add(index);
    else if (given.length > 0) draft.set(['roads', index, 'between'], stops);
  }
  if (draft.keep(['roads'], (_, index) => !emptied.has(index)))
    draft.notes.add('Roads with nothing left to join were removed.');
}
