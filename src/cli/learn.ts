import type { Command } from 'commander';

export function addLearnCommand(_program: Command): void {}
