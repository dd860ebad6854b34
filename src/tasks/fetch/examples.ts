import { readdir, readFile, stat } from 'node:fs/promises';
import { dirname, join, relative, resolve } from 'node:path';
import { type Document, isMap, isScalar, parse, parseDocument, YAMLMap } from 'yaml';
import { didYouMean, InputError } from '../../core/errors.js';
import { texts } from '../../core/generated/places-presets.js';
import type { Point } from '../../core/geometry.js';
import { decodeText, fold } from '../../core/text.js';
import type { Warning } from '../../core/warnings.js';
import { type NewFile, OutputFiles } from '../../disk/output-files.js';
import { pathError, systemCodeOf } from '../../node/files.js';
import { BUILT_IN } from '../../world/recipe/built-in.js';
import { recipeSchema } from '../../world/recipe/recipe.js';
import { MAX_RECIPE_BYTES } from '../../world/recipe/text.js';
import { groundPaths } from '../save-ground.js';
import { downloadGround, type FetchOptions } from './ground.js';

export interface ExampleOptions extends FetchOptions {
  /** Where the files go; by default `examples` beside the recipe. */
  readonly folder?: string;
  /** By default, all. */
  readonly biomes?: readonly string[];
  /** Also replaces a relief that the recipe already gives. */
  readonly force?: boolean;
}

export interface FetchedExamples {
  readonly recipe: string;
  readonly examples: { biome: string; place: string; path: string }[];
  readonly credits: string[];
  readonly warnings: Warning[];
}

const PLACES: Record<string, { place: string; centre: Point; size: number }> = parse(texts.examples);
const RESOLUTION = 513;
const RECIPE_NAME = /\.(ya?ml|json)$/i;
const COMMENT_LINE = /^[ \t]*#.*$/gm;
const RECIPE_KEYS = Object.keys(recipeSchema(BUILT_IN).shape).map(fold);

async function readRecipe(path: string): Promise<{ bytes?: Uint8Array; text: string; document: Document }> {
  const bytes = await readFile(path).catch((error) =>
    systemCodeOf(error) === 'ENOENT' ? undefined : Promise.reject(pathError(error, path)),
  );
  const text = bytes ? decodeText(bytes) : '';
  const document: Document = parseDocument(text || 'version: 1\n');
  if (document.errors.length > 0)
    throw new InputError(`${path}: ${document.errors[0].message.split('\n')[0].replace(/:$/, '')}`);
  return { bytes, text, document };
}

/** Other programs' settings may share a key or two with recipes, and must not be changed. */
async function looksLikeRecipe(path: string): Promise<boolean> {
  if (!RECIPE_NAME.test(path) || (await stat(path)).size > MAX_RECIPE_BYTES) return false;
  const { text, document } = await readRecipe(path);
  if (text.includes('$schema=./recipe.schema.json')) return true;
  const keys = isMap(document.contents) ? document.contents.items.map(({ key }) => fold(String(key))) : [];
  return keys.some((key) => key !== 'version') && keys.every((key) => RECIPE_KEYS.includes(key));
}

/** The one recipe in a folder, such as `verdure init` leaves. */
export async function onlyRecipeIn(folder: string): Promise<string> {
  const found: string[] = [];
  for (const name of (await readdir(folder)).sort())
    if (await looksLikeRecipe(join(folder, name)).catch(() => false)) found.push(name);
  if (found.length === 1) return join(folder, found[0]);
  throw new InputError(
    found.length === 0
      ? 'this folder holds no recipe; run "verdure init" first, or name one, as in --examples my-world.yaml'
      : `this folder holds several recipes (${found.join(', ')}); name one, as in --examples ${found[0]}`,
  );
}

/** A key as the recipe spells it, which may be in any case. */
function keyIn(map: YAMLMap, key: string): unknown {
  return map.items.find((pair) => isScalar(pair.key) && fold(String(pair.key.value)) === fold(key))?.key ?? key;
}

/** The mapping at `keys`, made where it is absent or left empty. */
function mapAt(document: Document, keys: readonly string[], path: string): YAMLMap {
  const parent = keys.length > 0 ? mapAt(document, keys.slice(0, -1), path) : undefined;
  const key = parent && keyIn(parent, keys[keys.length - 1]);
  const node: unknown = parent ? parent.get(key, true) : document.contents;
  if (isMap(node)) return node;
  if (node && !(isScalar(node) && node.value === null)) {
    throw new InputError(
      `${path}: ${keys.join('.') || 'the recipe'} must be a mapping of its own for an example to be added`,
    );
  }
  const map = new YAMLMap();
  if (isScalar(node)) map.commentBefore = node.comment ?? node.commentBefore;
  if (parent) parent.set(key, map);
  else document.contents = map;
  return map;
}

/** The YAML library indents comments as the key before them is, which would spoil commented-out settings. */
function withCommentsAsIn(original: string, text: string): string {
  const comments: string[] = original.match(COMMENT_LINE) ?? [];
  return text.replace(COMMENT_LINE, (line) => {
    const index = comments.findIndex((comment) => comment.trim() === line.trim());
    return index < 0 ? line : comments.splice(0, index + 1)[index];
  });
}

function textOf(document: Document, original: string, path: string): string {
  const indent = /^[ \t]+(?=[^\s#])/m.exec(original)?.[0] ?? '  ';
  const text = /\.json$/i.test(path)
    ? `${JSON.stringify(document.toJS(), null, indent)}\n`
    : withCommentsAsIn(original, document.toString({ lineWidth: 0, indent: indent.length }));
  return original.includes('\r\n') ? text.replace(/\r?\n/g, '\r\n') : text;
}

/** Fetches a real landscape for each biome, and names them in a recipe, which is made if need be and keeps its comments. */
export async function fetchExamples(recipe: string, options: ExampleOptions = {}): Promise<FetchedExamples> {
  const { folder = join(dirname(recipe), 'examples'), biomes = Object.keys(PLACES) } = options;
  const unknown = biomes.find((biome) => !Object.hasOwn(PLACES, biome));
  if (unknown !== undefined)
    throw new InputError(`there is no example for the biome "${unknown}".${didYouMean(unknown, Object.keys(PLACES))}`);
  if (!RECIPE_NAME.test(recipe)) throw new InputError(`${recipe}: a recipe's name ends in .yaml or .json`);
  const { bytes, text, document } = await readRecipe(recipe);
  const result: FetchedExamples = { recipe, examples: [], credits: [], warnings: [] };

  for (const biome of biomes) {
    const path = join(folder, `${biome}.tif`);
    const relief = { type: 'file', path: relative(resolve(dirname(recipe)), resolve(path)).replaceAll('\\', '/') };
    const settings = mapAt(document, ['biomes', 'types', biome], recipe);
    const key = keyIn(settings, 'relief');
    const ours = settings.getIn([key, 'path']) === relief.path;
    if (settings.get(key) && !ours && !options.force) {
      result.warnings.push({
        code: 'file-kept',
        message: `${biome} keeps the relief that the recipe gives it; --force replaces it`,
      });
      continue;
    }
    if (!ours) settings.set(key, document.createNode(relief, { flow: true }));
    result.examples.push({ biome, place: PLACES[biome].place, path });
  }
  if (result.examples.length === 0) return result;
  const output = new OutputFiles(options.force);
  await output.check((await Promise.all(result.examples.map(({ path }) => groundPaths(path)))).flat());
  const files: NewFile[] = [{ path: recipe, content: textOf(document, text, recipe), edits: bytes ?? '' }];
  for (const [index, { biome, path }] of result.examples.entries()) {
    const { centre, size } = PLACES[biome];
    const download = await downloadGround({ centre, size: [size, size] }, path, {
      ...options,
      resolution: options.resolution ?? RESOLUTION,
      onProgress: (done, total) => options.onProgress?.(index + done / total, result.examples.length),
    });
    const { credits, warnings } = download.fetched;
    files.push(...download.files);
    result.credits.push(...credits.filter((credit) => !result.credits.includes(credit)));
    result.warnings.push(...warnings.map(({ code, message }) => ({ code, message: `${biome}: ${message}` })));
  }
  await output.write(files);
  return result;
}
