import type { Job } from '../core/pool.js';
import { noiseJob } from '../landform/noise-source.js';
import { learnedJob } from '../learn/seamless/on-threads.js';
import { surveyJob } from './census.js';
import { densityJob } from './density-maps.js';
import { mapJob } from './map.js';
import { meshJob } from './meshes.js';
import { rasterJob } from './rasters.js';
import { TARGET_JOBS } from './targets/targets.js';

/** All that a worker thread can be asked to do. */
export const JOBS: readonly Job<never, unknown>[] = [
  noiseJob,
  learnedJob,
  rasterJob,
  mapJob,
  surveyJob,
  densityJob,
  meshJob,
  ...TARGET_JOBS,
];
