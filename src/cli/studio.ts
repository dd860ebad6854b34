import type { Command } from 'commander';
import { onInterrupt } from './interruption.js';
import { pluginOption, whole } from './terminal.js';

interface StudioFlags {
  readonly port?: number;
  readonly plugin?: readonly string[];
  readonly open: boolean;
  readonly json?: boolean;
}

async function openBrowser(url: string): Promise<void> {
  const { spawn } = await import('node:child_process');
  const opener = { win32: 'explorer.exe', darwin: 'open' }[process.platform as string] ?? 'xdg-open';
  // Without a desktop there is no opener, and the printed address serves.
  spawn(opener, [url], { stdio: 'ignore', detached: true })
    .on('error', () => undefined)
    .unref();
}

async function runStudio(recipe: string | undefined, flags: StudioFlags): Promise<void> {
  const { serveStudio } = await import('../studio-server/server.js');
  const { url, close } = await serveStudio(recipe, flags.port, flags.plugin);
  console.log(flags.json ? JSON.stringify({ url }) : `The studio is at ${url} (press Ctrl+C to stop).`);
  if (flags.open && !flags.json && process.stdout.isTTY) await openBrowser(url);
  await new Promise<void>(onInterrupt);
  await close();
}

export function addStudioCommand(program: Command): void {
  program
    .command('studio')
    .description('make a world in the browser')
    .argument('[recipe]', 'a recipe file to edit and save to, or a preset or an elevation file to start from')
    .option('--port <n>', 'the port on this machine; 0 takes any (default: 4747)', whole(0, 65535))
    .addOption(pluginOption())
    .option('--no-open', 'only print the address')
    .option('--json', 'print the address as JSON, and open no browser')
    .addHelpText('after', '\nExample:\n  verdure init alpine\n  verdure studio alpine.yaml')
    .action(runStudio);
}
