import { existsSync } from 'node:fs';
import { readFile } from 'node:fs/promises';
import { extname } from 'node:path';
import { InputError } from '../core/errors.js';
import { withFile } from '../core/files.js';
import { utf8 } from '../formats/bytes.js';
import { nodeCodecs } from '../node/codecs.js';
import { nodeFiles } from '../node/files.js';
import { writeWhole } from '../node/write-whole.js';
import { blendDna, crossDna, mutateDna, randomDna } from '../plants/breeding.js';
import { type Dna, dnaToJson } from '../plants/dna.js';
import { dnaFromBytes, dnaToBytes, refuseLargeFile } from '../plants/dna-binary.js';
import type { PlantKind } from '../plants/genes/genome.js';
import { type GrowOptions, growPlant } from '../plants/model.js';
import { listSpecies, speciesDna, speciesName } from '../plants/species.js';
import { printJson, warn } from './terminal.js';

interface Options {
  readonly out: string;
  readonly seed: number;
  readonly json?: boolean;
}

/** A species' name wins over a file or folder that happens to have it; `./name` means the file. */
async function readPlant(name: string): Promise<Dna> {
  if (speciesName(name) || !(/[./\\]/.test(name) || existsSync(name))) return speciesDna(name);
  return withFile(nodeFiles(), name, async (file) => {
    refuseLargeFile(file.length, name);
    return dnaFromBytes(await file.read(0, file.length), name);
  });
}

function checkExtension(path: string, ...allowed: string[]): string {
  const extension = extname(path).toLowerCase();
  if (!allowed.includes(extension)) throw new InputError(`--out must end in ${allowed.join(' or ')}, not "${path}"`);
  return extension;
}

function encode(dna: Dna, path: string): Uint8Array {
  const binary = checkExtension(path, '.json', '.dna') === '.dna';
  return binary ? dnaToBytes(dna) : utf8(dnaToJson(dna, { everyGene: true }));
}

async function writeDna(dna: Dna, { out, json }: Options): Promise<void> {
  await writeWhole(out, encode(dna, out));
  if (json) printJson({ path: out, name: dna.name, kind: dna.kind });
  else console.log(`${out}: ${dna.name} (${dna.kind})`);
}

export function list({ json }: Pick<Options, 'json'>): void {
  const species = listSpecies();
  if (json) printJson(species);
  else
    for (const { name, kind, habitats } of species)
      console.log(`${name.padEnd(20)}${kind.padEnd(11)}${habitats.join(', ')}`);
}

export async function grow(name: string, options: Options & GrowOptions): Promise<void> {
  checkExtension(options.out, '.glb');
  const { seed, age, season, lod } = options;
  const model = growPlant(await readPlant(name), { seed, age, season, lod });
  const { plantsToGlb } = await import('../export/plant-gltf.js');
  await writeWhole(options.out, plantsToGlb([model], nodeCodecs));
  const { height, radius } = model;
  const triangles = model.geometry.indices.length / 3;
  if (triangles === 0) warn(`${model.name} has no part with any size at this age, so the model is empty`);
  if (options.json) printJson({ path: options.out, name: model.name, triangles, height, radius });
  else console.log(`${options.out}: ${model.name}, ${height.toFixed(2)} m tall, ${triangles} triangles`);
}

export async function cross(
  first: string,
  second: string,
  options: Options & { mutation: number; blend?: number },
): Promise<void> {
  const [a, b] = [await readPlant(first), await readPlant(second)];
  const { seed, mutation, blend } = options;
  const child =
    blend === undefined
      ? crossDna(a, b, { seed, mutation })
      : mutateDna(blendDna(a, b, blend), { seed, rate: mutation });
  await writeDna(child, options);
}

export async function copy(name: string, options: Options & { mutation: number; force?: boolean }): Promise<void> {
  const { out, seed, mutation, force } = options;
  const dna = mutateDna(await readPlant(name), { seed, rate: mutation });
  // This file is written to be edited, so running the command again must not undo the edits.
  const before = force ? undefined : await readFile(out).catch(() => undefined);
  if (before && !before.equals(encode(dna, out)))
    throw new InputError(`${out} exists already and differs; name another file with --out, or replace it with --force`);
  await writeDna(dna, options);
}

export async function invent(kind: PlantKind | undefined, options: Options & { wildness: number }): Promise<void> {
  await writeDna(randomDna(kind, { seed: options.seed, wildness: options.wildness }), options);
}
