import { existsSync } from 'node:fs';
import { extname } from 'node:path';
import { InputError } from '../core/errors.js';
import { withFile } from '../core/files.js';
import { OutputFiles } from '../disk/output-files.js';
import { utf8 } from '../formats/bytes.js';
import { nodeCodecs } from '../node/codecs.js';
import { nodeFiles } from '../node/files.js';
import { blendDna, crossDna, mutateDna, randomDna } from '../plants/breeding.js';
import { writeDnaJson } from '../plants/dna.js';
import { dnaFromBytes, refuseLargeFile, writeDnaBytes } from '../plants/dna-binary.js';
import type { Dna } from '../plants/dna-schema.js';
import type { PlantKind } from '../plants/genes/genome.js';
import { type GrowOptions, growPlant } from '../plants/model.js';
import { listSpecies, speciesDna, speciesName } from '../plants/species.js';
import { printJson, warn } from './terminal.js';

interface Options {
  readonly out: string;
  readonly seed: number;
  readonly force?: boolean;
  readonly json?: boolean;
}

/** A species' name wins over a file or folder that happens to have it; `./name` means the file. */
async function readPlant(name: string, output: OutputFiles): Promise<Dna> {
  if (speciesName(name) || !(/[./\\]/.test(name) || existsSync(name))) return speciesDna(name);
  return withFile(nodeFiles('.', output.reads), name, async (file) => {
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
  return binary ? writeDnaBytes(dna) : utf8(writeDnaJson(dna, { everyGene: true }));
}

async function writeDna(dna: Dna, output: OutputFiles, { out, json }: Options): Promise<void> {
  await output.write([{ path: out, content: encode(dna, out) }]);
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

export async function growAction(name: string, options: Options & GrowOptions): Promise<void> {
  checkExtension(options.out, '.glb');
  const { seed, age, season, lod, crowding, form } = options;
  const output = new OutputFiles(options.force);
  const model = growPlant(await readPlant(name, output), { seed, age, season, lod, crowding, form });
  const { plantsToGlb } = await import('../export/plant-gltf.js');
  await output.write([{ path: options.out, content: plantsToGlb([model], nodeCodecs) }]);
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
  const output = new OutputFiles(options.force);
  const [a, b] = [await readPlant(first, output), await readPlant(second, output)];
  const { seed, mutation, blend } = options;
  const child =
    blend === undefined
      ? crossDna(a, b, { seed, mutation })
      : mutateDna(blendDna(a, b, blend), { seed, rate: mutation });
  await writeDna(child, output, options);
}

export async function copy(name: string, options: Options & { mutation: number }): Promise<void> {
  const output = new OutputFiles(options.force);
  const dna = mutateDna(await readPlant(name, output), { seed: options.seed, rate: options.mutation });
  await writeDna(dna, output, options);
}

export async function invent(kind: PlantKind | undefined, options: Options & { wildness: number }): Promise<void> {
  const dna = randomDna(kind, { seed: options.seed, wildness: options.wildness });
  await writeDna(dna, new OutputFiles(options.force), options);
}
