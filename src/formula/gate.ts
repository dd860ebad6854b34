// Finds where a program has no use for a costly input, as `noise(900) * smoothstep(300, 600, height)` has none on low ground.
import { Builder, operandsOf, type Program, type Value } from './program.js';

/**
 * A program with the same inputs, which gives 0 only where `input` has no effect, since all that reads it is multiplied by 0.
 * It reads none of `costly`, which holds `input`. Null if there is no such program.
 */
export function gateOf(
  { instructions, outputs, mayFail }: Program,
  input: number,
  costly: readonly number[],
): Program | null {
  // NaN times 0 is NaN, and must be reported.
  if (mayFail) return null;
  const math = new Builder();
  const [affected, dear, factors] = [new Set<Value>(), new Set<Value>(), new Set<Value>()];
  const copies: Value[] = [];
  for (const [value, instruction] of instructions.entries()) {
    const [[kind, first], operands] = [instruction, operandsOf(instruction)];
    copies.push(operands.length > 0 ? math.add(kind, ...operands.map((own) => copies[own])) : math.add(...instruction));
    if (kind === 'load' ? costly.includes(first) : operands.some((own) => dear.has(own))) dear.add(value);
    if (!(kind === 'load' ? first === input : operands.some((own) => affected.has(own)))) continue;
    const factor = operands.find((own) => !dear.has(own) && instructions[own][0] !== 'constant');
    if (kind === 'multiply' && factor !== undefined) factors.add(copies[factor]);
    else affected.add(value);
  }
  if (factors.size === 0 || outputs.some((output) => affected.has(output))) return null;
  return math.finish([[...factors].map((factor) => math.add('abs', factor)).reduce((a, b) => math.add('or', a, b))]);
}
