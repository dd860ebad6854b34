import type { Grid } from '../core/grid.js';
import type { Codecs } from '../core/host.js';
import { decodePng } from '../formats/png.js';
import { type ColourClass, classColours, classify, DEFAULT_CLASSES } from './classes.js';
import { bandColours, type Colouring, type PlotFrame, WATER_LEVEL } from './colouring.js';
import type { DrawnGround } from './drawing.js';

export function heightsOfPng(bytes: Uint8Array, codecs: Codecs): Grid {
  const { columns, rows, samples, white } = decodePng(bytes, codecs);
  const data = new Float32Array(samples.length);
  for (let i = 0; i < data.length; i++) data[i] = samples[i] / white;
  return { columns, rows, data };
}

/** A plot's ground in one of the three colourings. */
export function colouredGround(
  frame: PlotFrame,
  colouring: Colouring,
  classes: readonly ColourClass[] = DEFAULT_CLASSES,
): DrawnGround {
  const { heights } = frame;
  if (colouring === 'bands') return { heights, colours: bandColours(heights), water: WATER_LEVEL };
  return colouring === 'own' ? frame : { heights, colours: classColours(classify(frame, classes), classes) };
}
