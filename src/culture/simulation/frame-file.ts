import type { Codecs } from '../../core/host.js';
import { utf8 } from '../../formats/bytes.js';
import { encodePng } from '../../formats/png-writer.js';
import { SIMULATED_NOTE, timestampOf } from '../pictures/header.js';
import type { SimulatedDish } from './dish.js';

/** Simulated time starts here, so that names tell the hours as a scanner's do. */
const START = Date.UTC(2000, 0, 1);

export function simulatedName(hours: number): string {
  return `simulated-${timestampOf(START + hours * 3_600_000)}.png`;
}

/** The dish as a PNG that says it is simulated in its name, its pixels and its text. */
export function frameFileOf(dish: SimulatedDish, codecs: Codecs): { name: string; bytes: Uint8Array } {
  const { columns, rows, samples } = dish.picture();
  const bytes = encodePng(samples, { columns, rows, channels: 3, depth: 8, text: utf8(SIMULATED_NOTE) }, codecs);
  return { name: simulatedName(dish.hours), bytes };
}
