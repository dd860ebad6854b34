import type { PlotFrame } from '../../culture/colouring.js';
import type { PlotFacts } from '../../culture/plots.js';
import type { GrowHouse } from '../client.js';

/** Frames of plots, from a server or from dropped pictures. */
export interface FrameSource {
  readonly plots: readonly PlotFacts[];
  readonly simulated: boolean;
  frame(plot: string, index: number): Promise<PlotFrame>;
}

export async function plotFrameOf(house: GrowHouse, plot: string, index: number): Promise<PlotFrame> {
  const [heights, colours] = await Promise.all([house.heights(plot, index), house.colours(plot, index)]);
  return { heights, colours };
}

export function plotLabel({ id, dish }: PlotFacts): string {
  const [, number] = id.split(/(?<=\d)p/);
  return id === 'crop' ? 'Crop' : `Dish ${dish}${number ? `, plot ${number}` : ''}`;
}
