// Sliders for the thresholds and lengths in a formula, so that it can be tuned by eye.
import type { VNode } from 'preact';
import { type Expression, FORMULA_NAMES, parseFormula } from 'verdure/internal';
import { recipe } from '../state/recipe.js';
import { valueAtPath } from '../state/values.js';
import { titled } from '../ui/format.js';
import type { Gesture, RecipeField } from './field.js';
import { NumberInput, Row, Slider } from './inputs.js';
import { holding, type Range } from './scale.js';

/** A plain number in a formula. `subject` is the name that it is a threshold of. */
interface Knob {
  readonly label: string;
  readonly subject?: string;
  readonly value: number;
  readonly start: number;
  readonly end: number;
}

const MOST_KNOBS = 8;
const TUNED_PARAMETERS = ['from', 'to', 'low', 'high', 'edge', 'metres'];
const COMPARISONS: Readonly<Record<string, string>> = { '<': 'below', '<=': 'below', '>': 'above', '>=': 'above' };
const GREATEST: Readonly<Record<string, number>> = { slope: 90, aspect: 360, flow: 1, wetness: 1, occlusion: 1 };
const ANY_NUMBER = { least: -1e7, greatest: 1e7 };

function numberIn(part: Expression): number | undefined {
  if (part.kind === 'number') return part.value;
  return part.kind === 'call' && part.name === 'negative' && part.parts[0].kind === 'number'
    ? -part.parts[0].value
    : undefined;
}

function knobsIn(expression: Expression): Knob[] {
  if (expression.kind !== 'call') return [];
  const { name, parts } = expression;
  const parameters =
    FORMULA_NAMES.find((own) => own.name === name)?.parameters?.map((own) => own.replace('?', '')) ?? [];
  const [subject] = parts.flatMap((part) => (part.kind === 'name' ? part.name : []));
  return parts.flatMap((part, index) => {
    const word = TUNED_PARAMETERS.includes(parameters[index]) ? parameters[index] : index === 1 && COMPARISONS[name];
    const value = numberIn(part);
    if (!word || value === undefined) return knobsIn(part);
    const label = titled(word === 'metres' ? `${name} size` : `${subject ?? ''} ${word}`.trim());
    return [{ label, subject: word === 'metres' ? undefined : subject, value, start: part.start, end: part.end }];
  });
}

/** `formula` must be free of faults. */
export function knobsOf(formula: unknown, masks: readonly string[]): Knob[] {
  if (typeof formula !== 'string' || masks.includes(formula.trim())) return [];
  const knobs = knobsIn(parseFormula(formula, new Set(masks)));
  return [...new Map(knobs.map((knob) => [knob.start, knob])).values()]
    .sort((a, b) => a.start - b.start)
    .slice(0, MOST_KNOBS);
}

/** A round number well above the value, unless the subject has a range of its own. */
function travelOf({ subject = '', value }: Knob): Range {
  const greatest = Object.hasOwn(GREATEST, subject)
    ? GREATEST[subject]
    : 10 ** Math.ceil(Math.log10(Math.max(0.5, 2 * Math.abs(value))));
  return holding({ least: value < 0 ? -greatest : 0, greatest }, value);
}

export function FormulaSliders({ field }: { readonly field: RecipeField }): VNode {
  const { checked } = recipe.value;
  const [text, masks] = [
    valueAtPath(checked, field.path) as string,
    Object.keys({ ...checked.masks, ...checked.scatter.masks }),
  ];
  const knobs = knobsOf(text, masks);
  const tried = knobsOf(field.value, masks);
  return (
    <>
      {knobs.map((knob, index) => {
        const { value } = (tried.length === knobs.length && tried[index]) || knob;
        const set = (next: number | undefined, gesture?: Gesture): void =>
          field.set(text.slice(0, knob.start) + (next ?? knob.value) + text.slice(knob.end), gesture);
        return (
          <Row key={`${knob.label} ${index + 1}`} label={knob.label} hint="Changes this number in the formula.">
            <Slider label={knob.label} value={value} range={travelOf(knob)} onChange={set} />
            <NumberInput label={knob.label} value={value} range={ANY_NUMBER} onChange={set} />
          </Row>
        );
      })}
    </>
  );
}
