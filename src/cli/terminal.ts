import { InvalidArgumentError } from 'commander';

export function warn(message: string): void {
  console.error(`warning: ${message}`);
}

export function printJson(value: unknown): void {
  console.log(JSON.stringify(value, null, 2));
}

/** An option parser for a number within limits. */
export function numberFrom(least: number, greatest: number, kind: 'whole' | 'any' = 'any'): (text: string) => number {
  return (text: string): number => {
    const value = text.trim() === '' ? Number.NaN : Number(text);
    if (value >= least && value <= greatest && (kind === 'any' || Number.isInteger(value))) return value;
    throw new InvalidArgumentError(`Give a ${kind === 'whole' ? 'whole ' : ''}number from ${least} to ${greatest}.`);
  };
}

/** An option parser for an option that may be given many times. */
export function collect(text: string, earlier: readonly string[] = []): string[] {
  return [...earlier, text];
}
