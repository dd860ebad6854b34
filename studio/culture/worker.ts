// Reads pictures off the page's thread.
import '../thrown-errors.js';
import '../no-eval.js';
import { expose } from 'comlink';
import { InputError } from 'verdure';
import {
  type CultureOptions,
  checked,
  cultureSchema,
  frameFileOf,
  openSequence,
  type PlotFacts,
  type PlotFrame,
  plotFacts,
  plotNamed,
  portableCodecs,
  type Sequence,
  SimulatedDish,
  simulationSchema,
} from 'verdure/internal';
import { studioHost } from '../engine/host.js';
import { type Copy, copyPictures } from './copy-pictures.js';
import type { Pictures } from './setup.js';

export interface Opened {
  readonly id: number;
  readonly names: readonly string[];
  readonly plots: readonly PlotFacts[];
  readonly simulated: boolean;
}

const [SIMULATED_FRAMES, SIMULATED_STEP] = [25, 8];
let current: { id: number; sequence: Sequence } | undefined;
let warnings: string[] = [];

const reader = {
  /** The sequence before stays open if this one fails. */
  async open({ path, files }: Pictures, options: CultureOptions): Promise<Opened> {
    const sequence = await openSequence(path, checked(cultureSchema, options), studioHost(files), {
      warn: (message) => warnings.push(message),
    });
    current = { id: (current?.id ?? 0) + 1, sequence };
    return {
      id: current.id,
      names: sequence.frames.map(({ name }) => name),
      plots: sequence.plots.map(plotFacts),
      simulated: sequence.simulated,
    };
  },

  /** A damaged frame gives the last sound one before it. */
  async frame(id: number, name: string, index: number): Promise<PlotFrame> {
    if (current?.id !== id) throw new DOMException('Other pictures have been opened.', 'AbortError');
    const { sequence } = current;
    const plot = plotNamed(sequence.plots, name);
    for (let earlier = index; earlier >= 0; earlier--) {
      const scan = await sequence.scan(earlier);
      if (scan) return { heights: scan.heights(plot), colours: scan.colours(plot) };
    }
    throw new InputError('No frame up to this one is sound.');
  },

  copy(pictures: Pictures, options: CultureOptions): Promise<Copy> {
    return copyPictures(pictures, options, studioHost(pictures.files));
  },

  takeWarnings(): string[] {
    const taken = warnings;
    warnings = [];
    return taken;
  },

  simulate(seed: number): File[] {
    const dish = new SimulatedDish(checked(simulationSchema, { seed, size: 560 }));
    return Array.from({ length: SIMULATED_FRAMES }, (_, index) => {
      dish.grow(index === 0 ? 0 : SIMULATED_STEP);
      const { name, bytes } = frameFileOf(dish, portableCodecs);
      return new File([bytes as BlobPart], name);
    });
  },
};

export type CultureReader = typeof reader;
expose(reader);
