import type { Command } from 'commander';
import { addConvertCommand } from './convert.js';
import { addFetchCommand } from './fetch.js';
import { addInspectCommand } from './inspect.js';

export function addElevationCommands(program: Command): void {
  for (const add of [addInspectCommand, addConvertCommand, addFetchCommand]) add(program);
}
