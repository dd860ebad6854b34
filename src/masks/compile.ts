// From a recipe's masks to one program, with a list of what it reads.
import type { BiomeTable } from '../climate/whittaker.js';
import { didYouMean, type RecipePath } from '../core/errors.js';
import { seedFor } from '../core/hash.js';
import { clamp } from '../core/maths.js';
import { fold } from '../core/text.js';
import { Arithmetic } from '../formula/arithmetic.js';
import { FUNCTIONS, OPERATORS, type Signature } from '../formula/functions.js';
import { type Expression, FormulaFault, parseFormula, placeIn, type Span } from '../formula/parse.js';
import type { Program, Value } from '../formula/program.js';
import { biomeShare } from './biome-share.js';
import type { SimpleInput } from './mask.js';
import {
  MASK_STAGES,
  type MaskStage,
  MEASURES,
  type Measure,
  NAMES,
  WORLD_FUNCTIONS,
  type WorldReader,
} from './names.js';
import { isPainted, type PaintedMask } from './painted.js';

/** A mask as a recipe gives it: a name, a formula, a number or a source. */
export type MaskRecipe = string | number | { readonly type: string };

export interface MaskUse {
  readonly recipe: MaskRecipe;
  readonly path: RecipePath;
  /** Whether it is held between 0 and 1. Default: true. */
  readonly isClamped?: boolean;
  /** One of Verdure's own, whose names no recipe can hide. */
  readonly isBuiltIn?: boolean;
}

/** What the names in a formula can stand for. A recipe's masks come first, so that a new built-in name never changes one. */
export interface MaskScope {
  readonly masks: Readonly<Record<string, MaskRecipe>>;
  /** Those of `scatter.masks`, which only the keys of `scatter` know. */
  readonly scatterMasks?: Readonly<Record<string, MaskRecipe>>;
  /** Further named formulas, which are not clamped. */
  readonly terms?: Readonly<Record<string, string | number>>;
  /** Names whose values the caller supplies. */
  readonly given?: readonly string[];
  readonly stage: MaskStage;
  readonly seed: number;
  readonly seaLevel: number;
  readonly table: BiomeTable;
  /** Every biome, with the mask that places it whatever the climate, if it has one. Later ones lie over earlier ones. */
  readonly biomes: readonly { readonly name: string; readonly where?: MaskRecipe }[];
}

export type CompiledInput =
  | SimpleInput
  | { readonly kind: 'measure'; readonly name: Measure }
  | { readonly kind: 'source'; readonly recipe: Exclude<MaskRecipe, string | number>; readonly path: RecipePath }
  | { readonly kind: 'blur'; readonly metres: number; readonly of: CompiledMask }
  | { readonly kind: 'distance'; readonly of: CompiledMask };

export interface CompiledMask {
  readonly program: Program;
  readonly inputs: readonly CompiledInput[];
  readonly paths: readonly RecipePath[];
}

/** A fault at a place in the formula at `path`. */
export class MaskFault extends Error {
  constructor(
    readonly path: RecipePath,
    readonly text: string,
    readonly span: Span,
    readonly problem: string,
  ) {
    const { line, column } = placeIn(text, span.start);
    super(`line ${line}, column ${column} of the formula: ${problem}`);
  }
}

export const MAX_MASKS: number = 256;
/** For one use of masks, with all the masks that they name. */
const MOST = { operations: 40_000, inputs: 256, surveys: 64, depth: 1200 };
const NOISE = { octaves: 4, mostOctaves: 12, least: 0.01, greatest: 1e7 };
const WIDEST_BLUR = 1e6;
const NOT_YET: Record<MaskStage, string> = {
  base: "while the base is made. Use it in a step's mask",
  erosion: "before erosion. Use it in a step's mask",
  steps: 'before sites and roads are laid on the ground. Use it for a material, for plants or for an output',
  final: '',
};

type Call = Extract<Expression, { kind: 'call' }>;

/** What one use of masks and all its blurs and distances share. */
interface Job {
  readonly scope: MaskScope;
  /** The masks and terms that are being read, outermost first. */
  readonly open: string[];
  readonly hyphenated: ReadonlySet<string>;
  readonly count: typeof MOST;
}

function own<Item>(table: Readonly<Record<string, Item>> | undefined, name: string): Item | undefined {
  return table && Object.hasOwn(table, name) ? table[name] : undefined;
}

function checkCount({ name, parts, start, end }: Call, { parameters }: Signature): void {
  const least = parameters.filter((parameter) => !/[?.]$/.test(parameter)).length;
  if (parts.length >= least && (parts.length <= parameters.length || parameters.includes('...'))) return;
  const usage = `${name}(${parameters.join(', ')})`;
  throw new FormulaFault(
    { start, end },
    `it is written ${usage}, but here it has ${parts.length} value${parts.length === 1 ? '' : 's'}.`,
  );
}

class Compiler implements WorldReader {
  readonly math: Arithmetic = new Arithmetic();
  readonly seaLevel: number;
  private readonly inputs: CompiledInput[] = [];
  private readonly inputKeys: string[] = [];
  private readonly named: Map<string, Value> = new Map();
  /** The formula that is being read, and its name that is. */
  private at: { use: MaskUse; name?: Expression & { name: string } };

  constructor(
    private readonly job: Job,
    use: MaskUse,
  ) {
    this.seaLevel = job.scope.seaLevel;
    this.at = { use };
  }

  finish(outputs: readonly Value[], paths: readonly RecipePath[]): CompiledMask {
    return { program: this.math.finish(outputs), inputs: this.inputs, paths };
  }

  use(use: MaskUse): Value {
    const { recipe, path, isClamped = true } = use;
    const local = path[0] === 'scatter' ? Object.keys(this.job.scope.scatterMasks ?? {}) : [];
    if (isPainted(recipe)) return this.painted(recipe, use);
    if (typeof recipe === 'object') return this.load({ kind: 'source', recipe, path });
    const [text, outer] = [String(recipe), this.at];
    this.at = { use };
    try {
      // A whole name needs no parsing, so it may hold spaces or any sign.
      const whole =
        [...local, ...Object.keys(this.job.scope.masks)].find((name) => name === text.trim()) ??
        local.find((name) => fold(name) === fold(text));
      const span = { start: 0, end: text.length };
      const value = this.value(
        whole ? { ...span, kind: 'name', name: whole } : parseFormula(text, this.job.hyphenated),
      );
      return isClamped ? this.math.checkedClamp(value) : value;
    } catch (error) {
      throw error instanceof FormulaFault ? new MaskFault(path, text, error.span, error.message) : error;
    } finally {
      this.at = outer;
    }
  }

  height(east: number = 0, south: number = 0): Value {
    return this.load({ kind: 'height' }, east, south);
  }

  measure(name: Measure): Value {
    const { stage } = this.job.scope;
    const asker = this.at.name as Call;
    if (MASK_STAGES.indexOf(MEASURES[name]) > MASK_STAGES.indexOf(stage))
      throw new FormulaFault(asker, `"${asker.name}" is not known ${NOT_YET[stage]}.`);
    return this.load({ kind: 'measure', name });
  }

  /** A stroke moves each value part of the way to 0 or 1, so the strokes' work on those two tells it for any value. */
  private painted({ over = 0, strokes }: PaintedMask, { path, isBuiltIn }: MaskUse): Value {
    const on = (under: number): Value => this.load({ kind: 'strokes', strokes, under });
    if (typeof over === 'number') return on(clamp(over, 0, 1));
    return this.math.mix(on(0), on(1), this.use({ recipe: over, path: [...path, 'over'], isBuiltIn }));
  }

  private load(input: CompiledInput, east: number = 0, south: number = 0): Value {
    const key = JSON.stringify(input);
    if (!this.inputKeys.includes(key)) {
      this.inputKeys.push(key);
      this.inputs.push(input);
      this.job.count.inputs++;
    }
    return this.math.add('load', this.inputKeys.indexOf(key), east, south);
  }

  private value(expression: Expression): Value {
    const { count } = this.job;
    count.operations++;
    count.depth++;
    try {
      if (Object.entries(MOST).some(([name, most]) => count[name as keyof typeof MOST] > most))
        throw new FormulaFault(
          expression,
          `with the masks that it names, it may have at most ${MOST.operations} operations, ${MOST.depth} within each other, ${MOST.inputs} sources and noises, and ${MOST.surveys} blurs and distances.`,
        );
      if (expression.kind === 'number') return this.math.constant(expression.value);
      if (expression.kind === 'text')
        throw new FormulaFault(expression, "only a biome's name goes in quotes, as in biome('taiga').");
      this.at.name = expression;
      return expression.kind === 'call' ? this.call(expression) : this.name(expression);
    } finally {
      count.depth--;
    }
  }

  private name(expression: Span & { name: string }): Value {
    const [{ name }, { masks, terms, given = [] }] = [expression, this.job.scope];
    const { path, isBuiltIn } = this.at.use;
    const local = path[0] === 'scatter' && path[1] !== 'masks' ? this.job.scope.scatterMasks : undefined;
    const scattered = own(local, name);
    if (scattered !== undefined)
      return this.once(`scatter.masks.${name}`, expression, { recipe: scattered, path: ['scatter', 'masks', name] });
    const mask = isBuiltIn ? undefined : own(masks, name);
    const [term, builtIn] = [own(terms, name), own(NAMES, name)];
    // So that `slope: slope / 45` can be written.
    const isHiding = this.job.open.at(-1) === name && builtIn;
    if (mask !== undefined && !isHiding) return this.once(name, expression, { recipe: mask, path: ['masks', name] });
    if (term !== undefined)
      return this.once(`the term ${name}`, expression, {
        recipe: term,
        path: this.at.use.path,
        isClamped: false,
        isBuiltIn: true,
      });
    if (given.includes(name)) return this.load({ kind: 'given', name });
    if (builtIn) return builtIn.read(this);
    const signature = own<Signature>({ ...FUNCTIONS, ...WORLD_FUNCTIONS }, name);
    if (signature)
      throw new FormulaFault(expression, `"${name}" is a function: write ${name}(${signature.parameters.join(', ')}).`);
    const biome = this.job.scope.biomes.find((type) => fold(type.name) === fold(name));
    const known = [...Object.keys({ ...local, ...masks, ...NAMES, ...terms }), ...given];
    const hint = biome ? ` Did you mean biome('${biome.name}')?` : didYouMean(name, known);
    throw new FormulaFault(expression, `there is no mask or name "${name}".${hint}`);
  }

  private once(name: string, span: Span, use: MaskUse): Value {
    const { open } = this.job;
    if (open.includes(name))
      throw new FormulaFault(
        span,
        `masks refer to each other in a circle: ${[...open.slice(open.indexOf(name)), name].join(' → ')}.`,
      );
    if (!this.named.has(name)) {
      open.push(name);
      this.named.set(name, this.use(use));
      open.pop();
    }
    return this.named.get(name) as Value;
  }

  private call(call: Call): Value {
    const { name, parts } = call;
    const values = (): Value[] => parts.map((part) => this.value(part));
    const operator = own(OPERATORS, name);
    if (operator) return operator(this.math, ...values());
    const [pure, signature] = [own(FUNCTIONS, name), own<Signature>(WORLD_FUNCTIONS, name)];
    if (!pure && !signature)
      throw new FormulaFault(
        call,
        `there is no function "${name}".${didYouMean(name, Object.keys({ ...FUNCTIONS, ...WORLD_FUNCTIONS }))}`,
      );
    checkCount(call, pure ?? (signature as Signature));
    if (pure) return pure.build(this.math, ...values());
    if (name === 'biome') return this.biome(call);
    if (name === 'blur')
      return this.load({ kind: 'blur', metres: this.fixed(parts[1], 0, WIDEST_BLUR), of: this.apart(parts[0]) });
    if (name === 'distance')
      return this.math.extreme('max', this.load({ kind: 'distance', of: this.apart(parts[0]) }), this.math.constant(0));
    const noise = {
      wavelength: this.fixed(parts[0], NOISE.least, NOISE.greatest),
      octaves: parts[1] ? Math.round(this.fixed(parts[1], 1, NOISE.mostOctaves)) : NOISE.octaves,
      seed: seedFor(this.job.scope.seed, `formula noise ${parts[2] ? this.fixed(parts[2], 0, 1e7) : 0}`),
      style: name === 'ridges' ? ('ridged' as const) : ('fbm' as const),
    };
    return this.load({ kind: 'noise', noise });
  }

  private fixed(part: Expression, least: number, greatest: number): number {
    const number = this.math.numberOf(this.value(part));
    if (number !== undefined && number >= Math.fround(least) && number <= greatest) return number;
    throw new FormulaFault(part, `this must be a plain number from ${least} to ${greatest}.`);
  }

  /** A part that is worked out over an area before the rest can read it. */
  private apart(part: Expression): CompiledMask {
    this.job.count.surveys++;
    const inner = new Compiler(this.job, this.at.use);
    const compiled = inner.finish([inner.value(part)], [this.at.use.path]);
    const given = compiled.inputs.find(({ kind }) => kind === 'given');
    if (given) throw new FormulaFault(part, `blur and distance cannot read "${(given as { name: string }).name}".`);
    return compiled;
  }

  private biome({ parts: [part] }: Call): Value {
    const { table, biomes } = this.job.scope;
    const wanted = part.kind === 'text' || part.kind === 'name' ? part.name : '';
    const names = biomes.map(({ name }) => name);
    const name = names.find((known) => fold(known) === fold(wanted));
    if (name === undefined)
      throw new FormulaFault(part, `expected a biome's name, as in biome('${names[0]}').${didYouMean(wanted, names)}`);
    let share = biomeShare(this, table, name);
    // A biome's own mask reads the biomes as the climate left them.
    if (this.job.open.some((open) => open.startsWith('the biome ')) || this.at.use.path[0] === 'biomes') return share;
    for (const { name: other, where } of biomes) {
      if (where === undefined) continue;
      const mask = this.once(`the biome ${other}`, part, { recipe: where, path: ['biomes', 'types', other, 'where'] });
      share = this.math.mix(share, this.math.constant(Number(other === name)), mask);
    }
    return share;
  }
}

/** One program with an output for each use. Throws a MaskFault. */
export function compileMasks(uses: readonly MaskUse[], scope: MaskScope): CompiledMask {
  const names = [
    ...Object.keys({ ...scope.masks, ...scope.scatterMasks, ...scope.terms }),
    ...(scope.given ?? []),
    ...scope.biomes.map(({ name }) => name),
  ];
  const count = { operations: 0, inputs: 0, surveys: 0, depth: 0 };
  const compiler = new Compiler({ scope, open: [], hyphenated: new Set(names), count }, uses[0]);
  return compiler.finish(
    uses.map((use) => compiler.use(use)),
    uses.map(({ path }) => path),
  );
}
