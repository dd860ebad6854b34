import { cultureSource } from '../culture/source.js';
import type { Registry } from '../graph/registry.js';
import { fileSource } from '../landform/file-source.js';
import { noiseSource } from '../landform/noise-source.js';
import { flatSource, patchSource } from '../landform/shape-sources.js';
import { learnedSource } from '../learn/source.js';

export const SOURCES = [noiseSource, fileSource, learnedSource, cultureSource, flatSource, patchSource] as const;

/** The registry of a call that has no plug-ins. */
export const BUILT_IN: Registry = { sources: SOURCES, steps: [], plugins: [] };
