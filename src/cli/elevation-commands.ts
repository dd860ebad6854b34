import type { Command } from 'commander';

export function addElevationCommands(_program: Command): void {}
