// A preset, a recipe or other ground makes a new world. With a recipe file the user may mean to replace it, and is asked.
import { NO_FILES } from '../engine/file-set.js';
import { namedFiles } from '../plugins.js';
import { askChoice } from '../ui/confirm.js';
import { titled } from '../ui/format.js';
import { rewrite } from './editing/rewrite.js';
import { copiesOf } from './files/files.js';
import { commitWithFiles, filesWith, whileOpening } from './files/open-files.js';
import { type Blobs, isAmong } from './files/paths.js';
import { notify } from './notices.js';
import { openWorld, recipeFile } from './project.js';
import { commit, recipe, rewritten } from './recipe.js';
import { checkSources, sourceFilesOf } from './sources.js';
import { finishWork } from './underway.js';
import { valueAtPath, withValue } from './values.js';
import { type Version, versionOf } from './version.js';
import { addWorld, openStartingPoint } from './worlds.js';

interface Arrival {
  /** Of the new world. */
  readonly name: string;
  /** For undo, where it replaces a file's recipe. */
  readonly label: string;
  /** What replacing would do. */
  readonly loss: string;
  /** Whether it may name the open world's files too. */
  readonly isDerived: boolean;
}

const DRAWN = ['strokes', 'sketch', 'sites', 'roads', 'rivers', 'locks'];
/** An elevation file brings its own size and ground, so what was fitted to the old base goes. */
const FITTED_TO_BASE = ['size', 'resolution', 'heightRange', 'symmetry', ...DRAWN];

/** Other programs may read a recipe file that is JSON, so it stays so. */
function forFile(version: Version): Version {
  return /\.json$/i.test(recipeFile.peek()?.name ?? '') ? versionOf(rewrite('{}', version.written)) : version;
}

/** Does one of the two, unless the user cancels, and says whether it did. */
async function createOrReplace(loss: string, create: () => Promise<boolean>, replace: () => unknown): Promise<boolean> {
  await finishWork();
  const [former, file] = [openWorld.peek(), recipeFile.peek()];
  if (file) {
    const text = `A new world is kept in this browser, and leaves ${file.name} as it is. Replace changes the file: ${loss} Undo brings all back.`;
    const chosen = await askChoice(`Make a new world, or replace ${file.name}?`, text, ['Replace', 'New world']);
    if (!chosen || former.id !== openWorld.peek().id) return false;
    if (chosen === 'Replace') return Promise.resolve(replace()).then(() => true);
  }
  if (!(await create())) return false;
  if (former.id !== openWorld.peek().id)
    notify('done', `This is “${openWorld.peek().name}”. “${former.name}” is in the list of worlds, as you left it.`);
  return true;
}

export function openPreset(name: string, version: Version): Promise<boolean> {
  return createOrReplace(
    `the ${name} preset takes the place of all that is in it.`,
    () => openStartingPoint(titled(name), version.text),
    () => commit(forFile(version), `choosing the ${name} preset`),
  );
}

/** The files are read first, so that a bad one is refused before any question. */
export async function openWithFiles(version: Version, blobs: Blobs, arrival: Arrival): Promise<boolean> {
  const { name, label, loss, isDerived } = arrival;
  const set = isDerived ? filesWith(blobs) : { ...NO_FILES, blobs };
  await whileOpening(label, (signal) => checkSources(version, set).then(() => signal.throwIfAborted()));
  const gather = async (signal: AbortSignal): Promise<Blobs> => {
    const borrows = namedFiles(version.checked).some((path) => !isAmong(blobs, path));
    const own = await copiesOf({ ...(borrows && (await sourceFilesOf(version, set))), ...blobs });
    signal.throwIfAborted();
    return own;
  };
  return createOrReplace(
    loss,
    async () => addWorld(name, version.text, await whileOpening(label, gather)),
    () => commitWithFiles(forFile(version), blobs, label, { isChecked: true }),
  );
}

/** Makes a world on another base, with the open world's other settings and nothing that was drawn on it. */
export async function useAsBase(
  base: { readonly type: string },
  blobs: Blobs,
  { name, label }: Pick<Arrival, 'name' | 'label'>,
): Promise<boolean> {
  await finishWork();
  const { written } = recipe.peek();
  const has = (key: string): boolean => [valueAtPath(written, [key]) ?? []].flat().length > 0;
  const removed = (base.type === 'file' ? FITTED_TO_BASE : DRAWN).filter(has);
  const lost = new Intl.ListFormat('en-GB').format(removed.map((key) => titled(key).toLowerCase()));
  const loss = `${name} takes the place of the base${lost && `, and the ${lost} will go`}.`;
  const cleared = removed.reduce((rest, key) => withValue(rest, [key], undefined), written);
  return openWithFiles(rewritten(withValue(cleared, ['base'], base)), blobs, { name, label, loss, isDerived: true });
}
