import { type Command, InvalidArgumentError, Option } from 'commander';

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

export function jsonOption(): Option {
  return new Option('--json', 'print the result as JSON');
}

export const FORCE_HELP: string = 'replace files that Verdure did not write, or that have changed since';

export function forceOption(description: string = FORCE_HELP): Option {
  return new Option('--force', description);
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

/** The items of a list. Spaces part them too, since PowerShell hands `a,b` to an npm command as "a b". */
export function listItems(text: string): string[] {
  return text.trim().split(/\s*,\s*|\s+/);
}

/** An option parser for a length in metres, which may be given as 8000, 8000m or 8km. */
export function metres(least: number, greatest: number): (text: string) => number {
  return (text: string): number => {
    const [, amount, kilo] = /^\s*([\d.e+-]+)\s*(?:(k)?m)?\s*$/i.exec(text) ?? [];
    const length = Number(amount) * (kilo ? 1000 : 1);
    if (length >= least && length <= greatest) return length;
    throw new InvalidArgumentError(`Give metres from ${least} to ${greatest}, or kilometres as in 20km.`);
  };
}

/** An option parser for an option that may be given many times. */
export function collect(text: string, earlier: readonly string[] = []): string[] {
  return [...earlier, text];
}

export const DAY: number = 86_400_000;
const UNITS: Readonly<Record<string, number>> = { s: 1000, m: 60_000, h: 3_600_000, d: DAY };
/** The longest that a timer can wait. */
const LONGEST = 2 ** 31 - 1;

/** An option parser that gives milliseconds. A bare number could be minutes or seconds, and is refused. */
export function lengthOfTime(least: number, greatest: number = LONGEST): (text: string) => number {
  return (text: string): number => {
    const [, amount, unit] =
      /^\s*(\d+(?:[.,]\d+)?)\s*(s|secs?|seconds?|m|mins?|minutes?|h|hrs?|hours?|d|days?)\s*$/i.exec(text) ?? [];
    const time = amount ? Number(amount.replace(',', '.')) * UNITS[unit[0].toLowerCase()] : Number.NaN;
    if (time >= least && time <= greatest) return time;
    throw new InvalidArgumentError(
      `Give a time with its unit, such as 30s, 5m, 2h or 8d, from ${least / 1000}s to ${Math.floor(greatest / DAY)}d.`,
    );
  };
}

export function whole(least: number, greatest: number): (text: string) => number {
  return numberFrom(least, greatest, 'whole');
}

export const seed: (text: string) => number = whole(0, 0xffffffff);

export function choice(flags: string, description: string, choices: readonly string[]): Option {
  return new Option(flags, description).choices(choices);
}

/** A command under `parent`, with `--json`. Each example starts at the command's own name. */
export function subcommand(parent: Command, usage: string, description: string, ...examples: string[]): Command {
  const lines = examples.map((example) => `  verdure ${parent.name()} ${example}`);
  return parent
    .command(usage)
    .description(description)
    .addOption(jsonOption())
    .addHelpText('after', `\nExample:\n${lines.join('\n')}`);
}

export function pluginOption(): Option {
  return new Option('--plugin <file>', 'load a plug-in, which is code that you trust; may be repeated').argParser(
    collect,
  );
}
