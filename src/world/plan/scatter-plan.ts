import * as z from 'zod';
import { InputError, labelled } from '../../core/errors.js';
import { withFile } from '../../core/files.js';
import type { Host } from '../../core/host.js';
import { lettersOf, readWhole, viewOf } from '../../formats/bytes.js';
import type { MaskUse } from '../../masks/compile.js';
import { parseDna } from '../../plants/dna.js';
import { dnaFromBytes, MAX_DNA_BYTES } from '../../plants/dna-binary.js';
import type { Dna } from '../../plants/dna-schema.js';
import { makeSeed } from '../../plants/seed.js';
import { type AssetEntry, findName, isDnaPath } from '../../scatter/catalogue.js';
import { floorMasks } from '../../scatter/forest-floor.js';
import { masksOf, type Rules } from '../../scatter/rules.js';
import { ScatterFault } from '../../scatter/schema.js';
import type { MaskPlanner, PlannedMask } from '../masks/planner.js';
import { resolveBiomes } from '../recipe/biome-types.js';
import { ineffectiveScatterKeys } from '../recipe/ineffective/scatter.js';
import type { CheckedRecipe } from '../recipe/recipe.js';
import { compileScatter, knownKind } from '../recipe/scatter-schema.js';

const MAX_MODEL_BYTES = 256 << 20;

/** An asset with its species or its model's bytes; a mere name has neither. */
export interface LoadedAsset {
  readonly entry: AssetEntry;
  readonly plant?: string | Dna;
  readonly model?: Uint8Array;
}

export interface ScatterPlan {
  readonly rules: Rules;
  readonly assets: readonly LoadedAsset[];
  readonly masks: readonly PlannedMask[];
  /** Pairs of a mask and a density, for the woods that make a forest's floor. */
  readonly woods: readonly MaskUse[];
  /** With those that have no assets. */
  readonly classNames: readonly string[];
  readonly ineffective: ReturnType<typeof ineffectiveScatterKeys>;
}

async function readFile(path: string, limit: number, { files }: Host): Promise<Uint8Array> {
  return withFile(files, path, async (source) => {
    if (source.length > limit) throw new InputError(`${path}: it may hold at most ${limit >> 20} MB`);
    return readWhole(source);
  });
}

async function loadModel(path: string, host: Host): Promise<Uint8Array> {
  const bytes = await readFile(path, MAX_MODEL_BYTES, host);
  if (bytes.length < 20 || lettersOf(bytes, 0, 4) !== 'glTF')
    throw new InputError(`${path}: it is not a GLB file. Export the model as glTF Binary.`);
  const promised = viewOf(bytes).getUint32(8, true);
  if (promised > bytes.length)
    throw new InputError(`${path}: it is cut short: it has ${bytes.length} of ${promised} bytes.`);
  return bytes;
}

const crossSchema = z.strictObject({
  cross: z.tuple([z.string(), z.string()]),
  seed: z.int().min(0).max(0xffffffff).optional(),
  mutation: z.number().min(0).max(1).optional(),
});

/** The child that `verdure plant cross` gives for the same parents and seed. */
async function breed(given: object): Promise<Dna> {
  const { data } = crossSchema.safeParse(given);
  if (!data)
    throw new InputError('a cross is two species, as in { cross: [rose, lily], seed: 4, mutation: 0.1 }, and no more.');
  const { cross, ...options } = data;
  return (await import('../../plants/breeding.js')).crossDna(...cross, options);
}

async function loadDna(species: string | object, host: Host): Promise<Dna> {
  const dna =
    typeof species === 'string'
      ? dnaFromBytes(await readFile(species, MAX_DNA_BYTES, host), species)
      : 'cross' in species
        ? await breed(species)
        : parseDna(species);
  // DNA past the triangle limit is refused here, before the world is made.
  return makeSeed(dna).dna;
}

export async function planScatter(recipe: CheckedRecipe, host: Host, planner: MaskPlanner): Promise<ScatterPlan> {
  const off = { defaults: false, groups: {}, assets: {}, clear: [], masks: {} };
  const scatter = recipe.scatter.enabled ? recipe.scatter : { ...recipe.scatter, ...off };
  const files = new Map<string, { plant?: Dna; model?: Uint8Array }>();
  for (const [name, { species, model }] of Object.entries(scatter.assets)) {
    if (model !== undefined)
      files.set(name, { model: await labelled(['scatter', 'assets', name, 'model'], () => loadModel(model, host)) });
    else if (typeof species === 'object' || (species !== undefined && isDnaPath(species)))
      files.set(name, { plant: await labelled(['scatter', 'assets', name, 'species'], () => loadDna(species, host)) });
  }
  const filesOf = (name: string): { plant?: Dna; model?: Uint8Array } | undefined =>
    files.get(name) ?? [...files].find(([given]) => findName(given, [name]) && !(name in scatter.assets))?.[1];
  try {
    const { catalogue, rules } = compileScatter(
      { ...recipe, scatter },
      (name, species) => filesOf(name)?.plant?.kind ?? knownKind(species) ?? 'flower',
    );
    const masks: PlannedMask[] = [];
    for (const use of masksOf(catalogue)) masks.push(await planner.planAll([use]));
    const assets = catalogue.entries.map((entry) => ({
      entry,
      plant: entry.species as string | undefined,
      ...filesOf(entry.name),
    }));
    return {
      rules,
      assets,
      masks,
      woods: floorMasks(
        catalogue,
        resolveBiomes(recipe.biomes).types.map(({ name }) => name),
      ),
      classNames: catalogue.classNames,
      ineffective: ineffectiveScatterKeys(recipe, catalogue),
    };
  } catch (error) {
    throw error instanceof ScatterFault
      ? new InputError(`scatter.${error.path.join('.')}: ${error.message}`, { recipePath: ['scatter', ...error.path] })
      : error;
  }
}
