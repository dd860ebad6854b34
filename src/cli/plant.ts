import type { Command } from 'commander';

export function addPlantCommand(_program: Command): void {}
