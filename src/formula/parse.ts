// Acorn reads a formula's text. Only arithmetic is taken from its tree, and nothing is ever run as JavaScript.
import { type AnyNode, parseExpressionAt } from 'acorn';

export const MAX_FORMULA_LENGTH: number = 8000;
const MAX_NESTING = 300;

/** A stretch of a formula's text, from its first character to the one after its last. */
export interface Span {
  readonly start: number;
  readonly end: number;
}

/** An operator is a call, named by its sign. */
export type Expression = Span &
  (
    | { readonly kind: 'number'; readonly value: number }
    | { readonly kind: 'name' | 'text'; readonly name: string }
    | { readonly kind: 'call'; readonly name: string; readonly parts: readonly Expression[] }
  );

export class FormulaFault extends Error {
  constructor(
    readonly span: Span,
    message: string,
  ) {
    super(message);
  }
}

const SIGNS = new Set(['+', '-', '*', '/', '%', '**', '<', '<=', '>', '>=', '==', '!=', '&&', '||']);
const MEANT_SIGNS: Readonly<Record<string, string>> = {
  '^': '** for a power',
  '=': '== to compare',
  '===': '==',
  '!==': '!=',
  '&': 'and',
  '|': 'or',
};
const COMPARISONS = new Set(['<', '<=', '>', '>=']);
/** Each has the length of what it stands for, so that places in the text do not move. */
const SPELLINGS: ReadonlyMap<string, string> = new Map([
  ['and', '&& '],
  ['or', '||'],
  ['not', '!  '],
]);
/** Quoted text, a number, or a word with any that hyphens join to it. */
const TOKENS = /'[^']*'|"[^"]*"|[\d.][\d._]*(?:e[-+]?\d+)?|([\p{L}_][\p{L}\p{N}_]*(?:-[\p{L}\p{N}_]+)*)/giu;
const PICTURE_FILE = /^[\p{L}\p{N}_]+\.(?:png|jpe?g|tiff?|exr)$/iu;
const OPTIONS = { ecmaVersion: 2022, sourceType: 'module', preserveParens: true } as const;
const SPACE_AND_COMMENTS = /^(?:\s|\/\/.*|\/\*[\s\S]*?\*\/)*/;

/** Hides from the parser the hyphens in `names`, and the words that it would take for its own. */
function disguised(text: string, names: ReadonlySet<string>): string {
  return text.replace(TOKENS, (token, words?: string) => {
    if (!words) return token;
    const parts = words.split('-');
    const last = parts.findLastIndex((_, index) => index === 0 || names.has(parts.slice(0, index + 1).join('-')));
    const name = parts.slice(0, last + 1).join('-');
    return (
      (SPELLINGS.get(names.has(name) ? name : name.toLowerCase()) ?? '_'.repeat(name.length)) +
      disguised(words.slice(name.length), names)
    );
  });
}

/** Word processors and chat programs swap these signs in. */
function asTyped(text: string): string {
  return text.replace(/[−–]/g, '-').replace(/×/g, '*').replace(/[‘’]/g, "'").replace(/[“”]/g, '"');
}

function unexpected(text: string, at: number): FormulaFault {
  const [found = ''] = /^(?:[\p{L}\p{N}_.]+|\S)/u.exec(text.slice(at)) ?? [];
  const span = { start: at, end: at + found.length };
  const open = text.split('(').length - text.split(')').length;
  if (!found) return new FormulaFault(span, open > 0 ? 'a bracket is never closed.' : 'the formula ends too soon.');
  const hint =
    found === ')' && open < 0
      ? ' No bracket is open here.'
      : /\d\s*$/.test(text.slice(0, at)) && /^(k?m|°|deg)/.test(found)
        ? ' Write numbers without a unit: lengths are in metres, and angles in degrees.'
        : found === '*'
          ? ' Put brackets round a negative number that is raised to a power.'
          : '';
  return new FormulaFault(span, `"${found}" is not expected here.${hint}`);
}

function tooDeep(span: Span): FormulaFault {
  return new FormulaFault(span, `it is over ${MAX_NESTING} operations deep. Make its parts masks of their own.`);
}

/** The expression without the `not` that it begins with; null if it begins with none. */
function withoutNot(node: AnyNode): AnyNode | null {
  if (node.type === 'UnaryExpression') return node.operator === '!' ? node.argument : null;
  const left = node.type === 'BinaryExpression' && withoutNot(node.left);
  return left ? ({ ...node, left } as AnyNode) : null;
}

function expressionOf(node: AnyNode, text: string, depth: number): Expression {
  const span = { start: node.start, end: node.end };
  if (depth > MAX_NESTING) throw tooDeep(span);
  const call = (name: string, parts: AnyNode[]): Expression => ({
    ...span,
    kind: 'call',
    name,
    parts: parts.map((part) => expressionOf(part, text, depth + 1)),
  });
  const own = text.slice(node.start, node.end);
  if (node.type === 'Identifier') return { ...span, kind: 'name', name: own };
  if (node.type === 'ParenthesizedExpression') return expressionOf(node.expression, text, depth + 1);
  if (node.type === 'Literal' && typeof node.value === 'string') return { ...span, kind: 'text', name: node.value };
  if (node.type === 'Literal' && typeof node.value === 'number') return { ...span, kind: 'number', value: node.value };
  if (node.type === 'ConditionalExpression') return call('?', [node.test, node.consequent, node.alternate]);
  if (node.type === 'UnaryExpression' && node.operator === '+') return expressionOf(node.argument, text, depth + 1);
  if (node.type === 'UnaryExpression' && '-!'.includes(node.operator))
    return call(node.operator === '-' ? 'negative' : '!', [node.argument]);
  if (node.type === 'CallExpression' && node.callee.type === 'Identifier' && !node.optional)
    return { ...call(text.slice(node.callee.start, node.callee.end), node.arguments), end: node.callee.end };
  if (node.type === 'SequenceExpression')
    throw new FormulaFault(
      { start: node.expressions[0].end, end: node.expressions[1].start },
      "commas go only between a function's values. Write decimals with a point.",
    );
  if (node.type === 'BinaryExpression' || node.type === 'LogicalExpression' || node.type === 'AssignmentExpression') {
    const { left, right, operator } = node;
    // `not slope > 30` is about the comparison, where JavaScript would compare the opposite of the slope.
    const denied = (COMPARISONS.has(operator) || operator === '==' || operator === '!=') && withoutNot(node);
    if (denied) return call('!', [denied]);
    // 10 < slope < 30 means what it does in mathematics.
    if (COMPARISONS.has(operator) && left.type === 'BinaryExpression' && COMPARISONS.has(left.operator))
      return {
        ...span,
        kind: 'call',
        name: '&&',
        parts: [call(operator, [left.right, right]), expressionOf(left, text, depth + 1)],
      };
    if (SIGNS.has(operator)) return call(operator, [left, right]);
    const start = text.indexOf(operator, left.end);
    const hint = MEANT_SIGNS[operator] ? ` Write ${MEANT_SIGNS[operator]}.` : '';
    throw new FormulaFault({ start, end: start + operator.length }, `formulas have no "${operator}".${hint}`);
  }
  const hint = PICTURE_FILE.test(own)
    ? `A picture is written { type: file, path: ${own} }.`
    : 'A formula has only numbers, names, operators and its own functions.';
  throw new FormulaFault(span, `"${own.slice(0, 40)}" is not arithmetic. ${hint}`);
}

/** `names` are those in which a hyphen is no minus sign. */
export function parseFormula(text: string, names: ReadonlySet<string>): Expression {
  if (text.length > MAX_FORMULA_LENGTH)
    throw new FormulaFault(
      { start: MAX_FORMULA_LENGTH, end: text.length },
      `a formula has at most ${MAX_FORMULA_LENGTH} characters. Make its parts masks of their own.`,
    );
  // The parser would run out of stack first.
  for (let at = 0, open = 0; at < text.length; at++) {
    open += Number(text[at] === '(') - Number(text[at] === ')');
    if (open > MAX_NESTING) throw tooDeep({ start: at, end: at + 1 });
  }
  const hidden = disguised(asTyped(text), names);
  try {
    const tree = parseExpressionAt(hidden, 0, OPTIONS);
    const [skipped] = SPACE_AND_COMMENTS.exec(hidden.slice(tree.end)) as RegExpExecArray;
    if (tree.end + skipped.length < text.length) throw unexpected(text, tree.end + skipped.length);
    return expressionOf(tree, text, 0);
  } catch (error) {
    throw error instanceof SyntaxError && 'pos' in error ? unexpected(text, error.pos as number) : error;
  }
}

/** Both count from 1. */
export function placeIn(text: string, at: number): { line: number; column: number } {
  const lines = text.slice(0, at).split('\n');
  return { line: lines.length, column: lines[lines.length - 1].length + 1 };
}
