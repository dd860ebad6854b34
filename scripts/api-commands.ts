import { readdirSync, readFileSync } from 'node:fs';
import { type Argument, Command, type Option } from 'commander';

const ADDS = /^export function (add\w+Command)\(/m;

async function wholeProgram(): Promise<Command> {
  const program = new Command('verdure');
  for (const file of readdirSync('src/cli').sort()) {
    const [, name] = ADDS.exec(readFileSync(`src/cli/${file}`, 'utf8')) ?? [];
    if (name) (await import(`../src/cli/${file}`))[name](program);
  }
  return program;
}

function traitsOf({ argChoices, defaultValue, defaultValueDescription }: Argument | Option): string[] {
  return [
    ...(argChoices ? [argChoices.join(' | ')] : []),
    ...(defaultValue === undefined ? [] : [`default ${defaultValueDescription ?? JSON.stringify(defaultValue)}`]),
  ];
}

function line(usage: string, traits: readonly string[]): string {
  return traits.length > 0 ? `  ${usage}  (${traits.join('; ')})` : `  ${usage}`;
}

function argumentLine(argument: Argument): string {
  const name = `${argument.name()}${argument.variadic ? '...' : ''}`;
  return line(argument.required ? `<${name}>` : `[${name}]`, traitsOf(argument));
}

function optionLine(option: Option): string {
  const { flags, mandatory, envVar } = option;
  return line(flags, [...(mandatory ? ['required'] : []), ...traitsOf(option), ...(envVar ? [`or ${envVar}`] : [])]);
}

function blocksOf(command: Command, path: string): string[] {
  if (command.commands.length > 0) return command.commands.flatMap((next) => blocksOf(next, `${path} ${next.name()}`));
  const options = command.options.toSorted((a, b) => (a.name() < b.name() ? -1 : 1));
  return [[path, ...command.registeredArguments.map(argumentLine), ...options.map(optionLine)].join('\n')];
}

/** Every command with its arguments and flags, hidden ones too, without the wording of its help. */
export async function commandsReport(): Promise<string> {
  const blocks = blocksOf(await wholeProgram(), 'verdure').sort();
  return `\`\`\`text\n${blocks.join('\n\n')}\n\`\`\`\n`;
}
