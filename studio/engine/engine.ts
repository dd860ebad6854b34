// What a worker does for the page. Worlds stay here, and the page asks for windows and pictures of them by number.

import { transfer } from 'comlink';
import type {
  Area,
  InstanceOptions,
  Instances,
  LearnedRecipe,
  LiveStroke,
  LockFile,
  Material,
  PlayReport,
  Progress,
  Stroke,
  World,
  WorldWindow,
} from 'verdure';
import { InputError } from 'verdure';
import type { Box, CheckedRecipe, MaskUse, Session, SessionOptions, Window } from 'verdure/internal';
import {
  createWorld,
  fileOf,
  keepRecent,
  LockStore,
  planWorld,
  rangeOf,
  runWorldPass,
  SourceMemory,
  stampOf,
  windowOf,
  windowOver,
  withFile,
  withSession,
} from 'verdure/internal';
import type { Dna, GrowOptions, PlantModel } from 'verdure/plants';
import { growPlant } from 'verdure/plants';
import { registry } from '../plugins.js';
import type { Blobs } from '../state/files/paths.js';
import type { BitmapData } from '../ui/bitmap.js';
import { advance, type BrushFrame, type BrushInput } from './brushing.js';
import { type FileSet, NO_FILES } from './file-set.js';
import { type HeldWorld, STAGE_NAMES, type StageName, type Subject } from './generated.js';
import { studioHost } from './host.js';
import { inStudioWords, type LockChoice, type LockFacts, openWithLocks, settingsFor, withLockFiles } from './locks.js';
import { maskValues } from './masks.js';
import { type Measures, measure } from './measures.js';
import { Painter, type StagePicture } from './pictures.js';
import { landClimates, type Probe, probe } from './probe.js';
import { drawRoads } from './roads.js';
import { learnedPicture, portrait } from './samples.js';
import { SourceFiles } from './source-files.js';
import { maskPicture, materialPictures, type StackPictures, stepPictures, texturePicture } from './stack-pictures.js';
import { clearStance, type Stance } from './standing.js';
import { buildZip, type Order, type Zipped } from './zip-build.js';

/** What the page knows of a world. */
export interface WorldSummary
  extends Pick<World, 'size' | 'seaLevel' | 'heightRange' | 'materials' | 'assets' | 'sites' | 'roads'>,
    LockFacts {
  readonly id: number;
  /** Of the files that it was made from. */
  readonly revision: number;
  /** With the defaults that depend on the base. */
  readonly resolved: HeldWorld['plan']['recipe'];
  readonly measures: Measures;
  readonly ranges: Readonly<Record<'base' | 'refined', readonly [number, number]>>;
  /** The temperature and precipitation of places spread over the land. */
  readonly landClimates: readonly (readonly [number, number])[];
  /** Whether every stage ran, with none from the cache. */
  readonly isFresh: boolean;
  readonly warnings: readonly string[];
}

/** The world on show, and those that a view may still be drawing while it loads. */
const WORLDS_KEPT = 3;
/** In bytes. A draft of larger files would come no sooner than the true world, and would hold a second copy of them. */
const LARGEST_DRAFTED_BASE = 100e6;

function stale(): DOMException {
  return new DOMException('Newer work took its place.', 'AbortError');
}

async function baseBytesOf({ base }: CheckedRecipe, set: FileSet): Promise<number> {
  const { files } = studioHost(set);
  let bytes = 0;
  for (const named of [base].flat().flatMap((layer) => (layer.type === 'file' ? layer.path : [])))
    for (const path of (await files.list(named)) ?? [named])
      bytes += await withFile(files, path, async ({ length }) => length);
  return bytes;
}

async function generated(
  recipe: CheckedRecipe,
  files: FileSet,
  options: SessionOptions,
  manner: Pick<Session, 'draft' | 'memory'> = {},
): Promise<HeldWorld> {
  // Starting workers costs more than the world pass gains from them.
  return withSession(
    studioHost(files),
    { ...options, registry, threads: 1, locks: { owner: files.recipeName, ...options.locks } },
    async (plain) => {
      const session = { ...plain, ...manner };
      const plan = await planWorld(recipe, session);
      const pass = await runWorldPass(plan, session);
      return { plan, pass, world: createWorld(plan, pass), isDraft: manner.draft ?? false, session };
    },
  );
}

export class Engine {
  private readonly worlds: Map<number, HeldWorld> = new Map();
  private readonly jobs: Map<string, AbortController> = new Map();
  private sources: { revision: number; memory: SourceMemory } = { revision: 0, memory: new SourceMemory() };
  private live?: LiveStroke;

  /** Cancels the generation before it. */
  async generate(
    id: number,
    recipe: CheckedRecipe,
    files: FileSet,
    draft: boolean,
    onProgress?: (progress: Progress) => void,
  ): Promise<WorldSummary> {
    const warnings: string[] = [];
    const signal = this.restart('generate');
    const onWarning = (message: string): void => void warnings.push(message);
    if (draft && (await baseBytesOf(recipe, files)) > LARGEST_DRAFTED_BASE) throw stale();
    if (files.revision !== this.sources.revision)
      this.sources = { revision: files.revision, memory: new SourceMemory() };
    const { made, ...lockFacts } = await openWithLocks((locks) => {
      warnings.length = 0;
      return generated(recipe, files, { signal, onProgress, onWarning, locks }, { draft, memory: this.sources.memory });
    });
    signal.throwIfAborted();
    keepRecent(this.worlds, id, made, WORLDS_KEPT);
    const { size, seaLevel, heightRange } = made.world;
    const assets = draft ? [] : made.world.assets;
    const ranges = { base: rangeOf(made.pass.layers.base.data), refined: rangeOf(made.pass.layers.refined.data) };
    return {
      id,
      size,
      seaLevel,
      heightRange,
      // Their maps may take 100 MB, so the view asks for those that it lacks.
      materials: made.world.materials.map(({ maps: _, ...rest }) => rest),
      revision: files.revision,
      assets,
      sites: made.world.sites,
      roads: made.world.roads,
      resolved: made.plan.recipe,
      measures: measure(made),
      ranges,
      landClimates: landClimates(made),
      isFresh: made.pass.stages.every(({ cached }) => !cached),
      warnings,
      ...lockFacts,
    };
  }

  cancel(job: 'generate' | 'zip'): void {
    this.jobs.get(job)?.abort(stale());
  }

  /** Reads a recipe's files, and throws what a generation would throw about them. */
  async check(recipe: CheckedRecipe, files: FileSet): Promise<void> {
    const host = studioHost(files);
    await withSession(host, { threads: 1, registry }, (session) => planWorld(recipe, session));
    for (const lock of recipe.locks) await LockStore.open(fileOf(lock), host);
  }

  /** The files that a recipe names, with their sidecars. A recipe that makes no world has them too. */
  async sourceFiles(recipe: CheckedRecipe, files: FileSet, mostBytes?: number): Promise<Blobs> {
    const sources = new SourceFiles(files);
    await withSession(sources.host, { threads: 1, registry }, (session) => planWorld(recipe, session)).catch(
      () => undefined,
    );
    return sources.blobs(recipe, mostBytes);
  }

  /** Whether a world can be made from a recipe. It is not kept, but its stages are cached. */
  works(recipe: CheckedRecipe, files: FileSet): Promise<boolean> {
    const memory = files.revision === this.sources.revision ? this.sources.memory : undefined;
    return generated(recipe, files, { signal: this.restart('generate'), acceptLocks: true }, { memory }).then(
      () => true,
      (error) => (error instanceof InputError ? false : Promise.reject(error)),
    );
  }

  /** The ground as it stands after `stage`. */
  window(id: number, area: Area, stage: StageName = 'assets'): WorldWindow {
    const { world, pass } = this.held(id);
    const window = world.window(area);
    if (stage !== 'base' && stage !== 'refined') return window;
    const { x, y, spacing, columns, rows } = window;
    const lattice = {
      spacing,
      columns,
      rows,
      west: Math.round(x / spacing),
      north: Math.round(y / spacing) + rows - 1,
    };
    const heights = windowOf(pass.layers[stage], pass.terrain.size, lattice).data;
    return { ...window, heights, water: heights.map(() => Number.NaN) };
  }

  instances(id: number, area: Area, options: InstanceOptions): Instances {
    return this.held(id).world.instances(area, options);
  }

  /** A stage's view of a window, or of the whole world at so many samples a side. */
  picture(id: number, stage: Subject, extent: Window | number, isLit: boolean): StagePicture {
    const held = this.held(id);
    const window = typeof extent === 'number' ? windowOver(held.world.size, extent) : extent;
    const picture = new Painter(held, window).draw(stage, isLit);
    if (stage === 'assets') drawRoads(picture.pixels, window, held.pass.terrain.infrastructure?.ways ?? []);
    return transfer(picture, [picture.pixels.buffer]);
  }

  thumbnails(id: number, resolution: number): StagePicture[] {
    const held = this.held(id);
    const painter = new Painter(held, windowOver(held.world.size, resolution));
    return STAGE_NAMES.map((stage) => painter.draw(stage, true));
  }

  materialMaps(id: number, name: string): Material['maps'] {
    return this.held(id).world.materials.find((material) => material.name === name)?.maps;
  }

  stepPictures(id: number): StackPictures {
    return stepPictures(this.held(id));
  }

  /** The picture of the first step of a recipe that is not kept. */
  async stepSample(recipe: CheckedRecipe): Promise<BitmapData> {
    return stepPictures(await generated(recipe, NO_FILES, {}, { draft: true }))[0];
  }

  materialPictures(id: number, resolution: number): Record<'textures' | 'places', StackPictures> {
    return materialPictures(this.held(id), resolution);
  }

  /** A mask that is faulty, and that the world does not use, has no picture. */
  async maskPictures(id: number, resolution: number): Promise<StackPictures> {
    const { plan, world } = this.held(id);
    const [window, pictures] = [windowOver(world.size, 2 * resolution), new Map<string, BitmapData>()];
    for (const [name, recipe] of Object.entries(plan.recipe.masks)) {
      const [values] = await this.maskValues(id, { recipe, path: ['masks', name] }, plan.recipe.masks, [window]).catch(
        () => [],
      );
      if (values) pictures.set(name, maskPicture(values, window));
    }
    return Object.fromEntries(pictures);
  }

  async maskValues(
    id: number,
    use: MaskUse,
    masks: CheckedRecipe['masks'],
    windows: readonly Window[],
  ): Promise<Float32Array[]> {
    const all = await maskValues(this.held(id), use, masks, windows);
    return transfer(
      all,
      all.map(({ buffer }) => buffer),
    );
  }

  texturePicture(material: Material, size: number): BitmapData {
    return texturePicture(material, size);
  }

  /** The map of a recipe that is not kept. */
  async glimpse(recipe: CheckedRecipe, files: FileSet, resolution: number): Promise<StagePicture> {
    const made = await generated(recipe, files, { cache: false }, { draft: true });
    return new Painter(made, windowOver(made.world.size, resolution)).draw('assets', true);
  }

  /** What vouches for the ground that a recipe makes in an area. */
  async stamp(recipe: CheckedRecipe, files: FileSet, area: Box): Promise<string> {
    return stampOf((await generated(recipe, files, {})).pass.terrain, area);
  }

  /** The locks' files that a recipe makes, or changes once the user has chosen. */
  async settleLocks(recipe: CheckedRecipe, files: FileSet, choice?: LockChoice): Promise<readonly LockFile[]> {
    const settling = withLockFiles(choice ? settingsFor(choice) : {}, (locks) => generated(recipe, files, { locks }));
    return (await settling.catch(inStudioWords)).lockFiles;
  }

  play(id: number): PlayReport {
    return this.held(id).world.playReport({ resolution: 1025 });
  }

  clearStance(id: number, wanted: Stance): Stance {
    return clearStance(this.held(id).world, wanted);
  }

  probe(id: number, x: number, y: number): Probe {
    return probe(this.held(id), x, y);
  }

  beginStroke(id: number, stroke: Stroke, held: boolean): void {
    this.live = this.held(id).world.sculpt(stroke, { held });
  }

  advanceStroke(input: BrushInput): BrushFrame {
    if (!this.live) throw stale();
    return advance(this.live, input);
  }

  cancelStroke(id: number): Area | null {
    return this.held(id).world.undoStroke();
  }

  learnedPicture(recipe: LearnedRecipe, side: number, samples: number): Promise<BitmapData> {
    return learnedPicture(studioHost({ blobs: {}, fromServer: false, revision: 0 }), recipe, side, samples);
  }

  portrait(plant: string | Dna): BitmapData {
    return portrait(plant);
  }

  grow(plant: string | Dna, options?: GrowOptions): PlantModel {
    return growPlant(plant, options);
  }

  zip(order: Order, files: FileSet, onProgress: (progress: Progress) => void): Promise<Zipped> {
    return buildZip(order, files, { signal: this.restart('zip'), onProgress }).catch((error) =>
      inStudioWords(error, ' Keep the old ground or accept the new, and then download.'),
    );
  }

  private restart(job: 'generate' | 'zip'): AbortSignal {
    this.cancel(job);
    const controller = new AbortController();
    this.jobs.set(job, controller);
    return controller.signal;
  }

  private held(id: number): HeldWorld {
    const held = this.worlds.get(id);
    if (!held) throw stale();
    return held;
  }
}
