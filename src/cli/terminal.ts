import { InvalidArgumentError, Option } from 'commander';

export function warn(message: string): void {
  console.error(`warning: ${message}`);
}

/** Text with the password taken out of any URL in it. */
export function withoutPasswords(text: string): string {
  return text.replace(/(:\/\/[^\s:/@]*:)\S*@/g, '$1***@');
}

export function redisOption(description: string): Option {
  return new Option('--redis <url>', `${description}; a password may be in the URL or in VERDURE_REDIS_PASSWORD`);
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
