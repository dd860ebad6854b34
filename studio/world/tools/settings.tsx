import { effect, type Signal, signal } from '@preact/signals';
import type { VNode } from 'preact';
import { clamp } from 'verdure/internal';
import { NEXT, RecipeField, recipeDefaults, type Sink } from '../../controls/field.js';
import { schemaAt } from '../../controls/schema.js';
import { NumberControl } from '../../controls/value-controls.js';
import { worldSide } from '../../state/generation.js';
import { withValue } from '../../state/values.js';

interface Lengths {
  readonly radius?: number;
  readonly strength?: number;
  readonly height?: number;
}

export function toTwoDigits(metres: number): number {
  return Number(metres.toPrecision(2));
}

/** A tool's settings: the keys of the next mark that it adds to `list`. */
export class ToolSettings<Values extends Lengths> {
  private readonly own: Signal<Values>;

  constructor(
    private readonly list: 'strokes' | 'sketch' | 'masks',
    first: Values,
    /** The radius until one is set, as a share of the world. */
    private readonly usualShare: number,
  ) {
    this.own = signal(first);
    let side = 0;
    // Lengths that suited one world make no sense in one of quite another size.
    effect(() => {
      if (Math.abs(Math.log2(worldSide() / side)) < 1) return;
      side = worldSide();
      const { radius: _, strength: __, height: ___, ...rest } = this.own.peek();
      this.own.value = rest as Values;
    });
  }

  get values(): Values & { readonly radius: number } {
    const { radius = toTwoDigits(Math.max(1, this.usualShare * worldSide())) } = this.own.value;
    return { ...this.own.value, radius };
  }

  /** `usual` gives defaults to show beside those of the schema. */
  field(usual: Partial<Values> = {}): RecipeField {
    const set = Object.entries(this.values).filter(([, value]) => value !== undefined);
    const sink: Sink = (path, value) => {
      this.own.value = withValue(this.own.peek(), path, value) as Values;
    };
    return new RecipeField({ ...usual, ...Object.fromEntries(set) }, this.own.value, sink, [], (path, parent) =>
      recipeDefaults([this.list, NEXT, ...path], parent),
    );
  }

  resize(factor: number): void {
    this.own.value = {
      ...this.own.peek(),
      radius: toTwoDigits(clamp(factor * this.values.radius, 1, Math.min(1e5, worldSide() / 2))),
    };
  }

  /** A slider for a length, whose travel suits the world on show. */
  length(key: keyof Lengths, label: string, usual: Partial<Values> = {}): VNode {
    const schema = schemaAt(this.list, '*', key);
    const travel = {
      least: 1,
      greatest: Math.min(schema.maximum ?? Infinity, Math.max(50, toTwoDigits(worldSide() / 4))),
    };
    return <NumberControl label={label} schema={schema} field={this.field(usual).at(key)} travel={travel} />;
  }
}
