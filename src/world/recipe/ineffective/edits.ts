// Keys of what is drawn, of the level and of the outputs.

import { operatorNamed } from '../../../graph/registry.js';
import { connectSchema, playSchema, roadSchema, symmetrySchema } from '../../../level/schema.js';
import { type CheckedSketch, sketchSchema } from '../../../sculpt/sketch.js';
import { USUAL_STEPS } from '../../../sculpt/steering.js';
import { type CheckedStroke, strokeSchema } from '../../../sculpt/stroke.js';
import { BUILT_IN } from '../built-in.js';
import { outputSchema, parametersIn, targetsSchema } from '../output-schema.js';
import type { CheckedRecipe } from '../recipe.js';
import { type IneffectiveKey, rulesOf, wholeEntry } from './finding.js';

function inStroke(stroke: CheckedStroke, index: number): IneffectiveKey[] {
  const { brush, action, route, falloff, points } = stroke;
  const idle = rulesOf(['strokes', index], stroke, strokeSchema.shape);
  const isPath = brush === 'path';
  const isGeodesic = falloff === 'geodesic' || (isPath && route === 'geodesic');
  return [
    ...idle(['route'], !isPath && `${brush} follows no route; set brush to path`),
    ...idle(['steps'], isPath && 'a path ends at its last point; set brush to grow or wander'),
    ...wholeEntry(
      ['strokes', index, 'steps'],
      brush === 'grow' &&
        (stroke.steps ?? 0) > USUAL_STEPS &&
        `grow has its full radius after the default ${USUAL_STEPS} steps; raise radius for a wider patch`,
    ),
    ...idle(['level'], action !== 'flatten' && `the action is ${action}; set action to flatten`),
    ...idle(['climb'], !isGeodesic && 'nothing is measured over the ground; set falloff or route to geodesic'),
    ...wholeEntry(
      ['strokes', index, 'points', 1],
      !isPath && points.length > 1 && `${brush} uses only its first point; set brush to path`,
    ),
  ];
}

function inSketch(mark: CheckedSketch, index: number): IneffectiveKey[] {
  const idle = rulesOf(['sketch', index], mark, sketchSchema.shape);
  return idle(['height'], mark.paint === 'biome' && 'painting a biome moves no ground; paint land there too');
}

export function inMarks({ strokes, sketch }: CheckedRecipe): IneffectiveKey[] {
  return [...strokes.flatMap(inStroke), ...sketch.flatMap(inSketch)];
}

export function inLevel({ symmetry, connect, play, sites, roads, locks }: CheckedRecipe): IneffectiveKey[] {
  const mobility = typeof connect === 'object' ? connect : undefined;
  const idleMobility = rulesOf(['connect'], mobility, connectSchema.shape);
  const idleSymmetry = rulesOf(['symmetry'], symmetry, symmetrySchema.shape);
  const drawn = 'a drawn road crosses whatever water it meets; route it with "between"';
  // A lock may keep sites of its own.
  const noSites = sites.length + locks.length === 0 && 'the recipe has no sites; add some';
  return [
    ...idleSymmetry(['halves'], symmetry?.players === 4 && 'four players have a quarter each; set players to 2'),
    ...idleMobility(['span', 'width'], noSites),
    ...idleMobility(['span'], !(mobility?.enabled ?? connect) && 'no fords are cut; set connect.enabled to true'),
    ...idleMobility(['span'], mobility?.wade === 0 && 'connect.wade is 0, so there are no fords; raise it'),
    ...rulesOf(['play'], play, playSchema.shape)(['reach'], noSites),
    ...roads.flatMap((road, i) => rulesOf(['roads', i], road, roadSchema.shape)(['span'], !road.between && drawn)),
  ];
}

/** A recipe serves many builds, so the keys of a target that one of them does not ask for are not idle. */
export function inOutputs({ output, targets, connect, scatter }: CheckedRecipe): IneffectiveKey[] {
  const gltf: Record<string, unknown> = parametersIn(targets, 'gltf');
  const idleGltf = rulesOf(['targets', 'gltf'], gltf, operatorNamed(BUILT_IN.targets, 'gltf').parameters.shape);
  const noPlants = !scatter.enabled && 'nothing is placed; set scatter.enabled to true';
  const idleOutput = rulesOf(['output'], output, outputSchema(BUILT_IN).shape);
  const isUnread = typeof connect === 'object' && connect.slope !== undefined && !output.masks.includes('walkable');
  return [
    ...idleOutput(['walkableSlope'], isUnread && 'connect has its own slope; add walkable to output.masks'),
    ...rulesOf(['targets'], targets, targetsSchema(BUILT_IN).shape)(['seasons'], noPlants),
    ...idleGltf(['plants', 'detail', 'instancing'], noPlants),
    ...idleGltf(['plants'], gltf.instancing === true && 'instancing holds every instance; set instancing to false'),
    ...idleGltf(['detail'], !gltf.instancing && gltf.plants === 0 && 'world.glb holds no plants; raise plants'),
  ];
}
