// What the studio needs beyond the public entry points. It is internal: the package does not export it, and any release
// may change it. Keep it to plain re-exports, which the studio's bundler follows to their modules.

export { portOfWorker, tableFiles } from '../browser/host.js';
export { usualBorders } from '../climate/biomes.js';
export { REAL_LAPSE, usualLapse } from '../climate/climate.js';
export { normalsAt } from '../climate/latitude.js';
export { type ClimateParameters, CORNERS } from '../climate/schema.js';
export { resolveTemperature } from '../climate/temperature.js';
export { type BiomeTable, biomeAt } from '../climate/whittaker.js';
export { USUAL_WIND_SPEED, type WindField } from '../climate/wind.js';
export { checked } from '../core/checked.js';
export { type Channels, channelsOf } from '../core/colour.js';
export {
  dotted,
  type ErrorData,
  errorData,
  errorFromData,
  MissingFileError,
  messageOf,
  refuseNewer,
} from '../core/errors.js';
export { plainPath, withFile } from '../core/files.js';
export { fingerprintOf } from '../core/fingerprint.js';
export { type Box, distance, footOn, lengthOf, type Point } from '../core/geometry.js';
export { bilinear, mapGrid, quantile, rangeOf } from '../core/grid.js';
export { seedFor } from '../core/hash.js';
export type { ByteSource, Files, Host, WorkerPort } from '../core/host.js';
export { clamp, lerp, RADIANS_PER_DEGREE } from '../core/maths.js';
export { isMapping } from '../core/plain-data.js';
export { answer } from '../core/pool-worker.js';
export { joinBytes, portableCodecs } from '../core/portable-codecs.js';
export { keepRecent } from '../core/recent.js';
export { resize, windowOf } from '../core/resample.js';
export { decodeText, fold, jsonFields, parseJson, tidyYaml } from '../core/text.js';
export { coarser, forSamplesNear, grow, sizeOf, type Window, windowOver } from '../core/window.js';
export { type Colouring, type PlotFrame, WATER_LEVEL } from '../culture/colouring.js';
export { type CultureOptions, cultureSchema } from '../culture/options.js';
export { isFrameName, listFrames } from '../culture/pictures/frames.js';
export { SIMULATED_NOTE } from '../culture/pictures/header.js';
export { type PlotFacts, plotFacts, plotNamed } from '../culture/plots.js';
export { openSequence, type Sequence } from '../culture/sequence.js';
export { ACTIONS } from '../culture/simulation/agar.js';
export { SimulatedDish, simulationSchema } from '../culture/simulation/dish.js';
export { frameFileOf } from '../culture/simulation/frame-file.js';
export { type CultureSourceOptions, usualCultureFloor, usualCultureHeight } from '../culture/source.js';
export { buildWorld } from '../export/build.js';
export { lightScene } from '../export/map.js';
export { drawMap, type Scene } from '../export/map-drawing.js';
export { groundInView, markersFor } from '../export/map-plants.js';
export { type Output, type OutputFile, writeOutput } from '../export/output.js';
export { plantsToGlb } from '../export/plant-gltf.js';
export { defaultError } from '../export/targets/mesh-error.js';
export { readWhole, utf8 } from '../formats/bytes.js';
export { baseNameOf } from '../formats/paths.js';
export { encodePng } from '../formats/png-writer.js';
export { hasGroundName } from '../formats/recognise.js';
export type { Expression } from '../formula/parse.js';
export { parseFormula } from '../formula/parse.js';
export type { PluginId, Registry } from '../graph/registry.js';
export { type FrameSource, plotFrameOf, plotLabel } from '../growhouse/viewer/frame-source.js';
export { type HouseNews, standingOf, watchHouse } from '../growhouse/viewer/house-news.js';
export type { Playing } from '../growhouse/viewer/playing.js';
export { Projector } from '../growhouse/viewer/projector.js';
export { shade } from '../learn/pictures.js';
export type { LearnedSource } from '../learn/source.js';
export type { Way } from '../level/infrastructure.js';
export { type LockChange, LockChangeError } from '../level/locks/change.js';
export { checksumIn } from '../level/locks/file.js';
export { fileOf, ownFileOf } from '../level/locks/names.js';
export { type LockSettings, LockStore } from '../level/locks/store.js';
export { gentleIn, mobilityOf, passableIn } from '../level/passable.js';
export { USUAL_REACH_RADII } from '../level/report.js';
export { forStretches } from '../level/roads/earthworks.js';
export { forRoadCover } from '../level/roads/road-cover.js';
export { measuresOf } from '../level/roads/roads.js';
export {
  boxOfLock,
  connectSchema,
  LOCK_EXTENSION,
  type SiteRecipe,
  type SymmetryRecipe,
  symmetrySchema,
} from '../level/schema.js';
export { entryName } from '../level/sites/search.js';
export { namePads } from '../level/sites/sites.js';
export type { MaskRecipe, MaskUse } from '../masks/compile.js';
export { maskIn } from '../masks/evaluate.js';
export type { Mask } from '../masks/mask.js';
export { maskMargin } from '../masks/mask.js';
export { FORMULA_NAMES, type FormulaName } from '../masks/names.js';
export { type BrushStroke, isPainted, MAX_BRUSH_POINTS, type PaintedMask, paintStrokes } from '../masks/painted.js';
export { layerTexture, materialTexture } from '../materials/layer-textures.js';
export { findMaterial, MAX_MATERIALS, PAINT_LAYERS } from '../materials/paint-layers.js';
export { knotsOf, type RampRecipe, rampOf, rampSpan } from '../materials/ramp.js';
export { defaultRules } from '../materials/rules.js';
export { TEXTURE_KINDS } from '../materials/texture-kinds.js';
export { billboardOf } from '../plants/billboard.js';
export { writeDnaJson } from '../plants/dna.js';
export { LONGEST_NAME } from '../plants/dna-schema.js';
export { PATTERNS } from '../plants/genes/gene.js';
export { genomeOf, KINDS } from '../plants/genes/genome.js';
export { buildStillGeometry } from '../plants/geometry.js';
export { sizeOfPlant } from '../plants/model.js';
export { SEASONS } from '../plants/options.js';
export { dnaOf, speciesName } from '../plants/species.js';
export { importPlugin, sharePlugins } from '../plugins/load.js';
export { registryOf } from '../plugins/registry.js';
export {
  type AssetEntry,
  BY_BIOME,
  type Catalogue,
  closedUp,
  defaultPlacement,
  findName,
  isForeign,
  RULE_LEVELS,
  type RuleLevel,
  withStandIns,
  writtenAt,
} from '../scatter/catalogue.js';
export { densityMaps, peakDensities } from '../scatter/density.js';
export { type Surroundings, sharersOf, whyIneffective, whyIneffectiveIn } from '../scatter/ineffective-traits.js';
export { amountIn, giverOf, weightIn } from '../scatter/layers.js';
export { variantCount } from '../scatter/rules.js';
export { type AssetRecipe, COVERS, type PlacementRule } from '../scatter/schema.js';
export { type CheckedSketch, radiusOf, usualHeight } from '../sculpt/sketch.js';
export {
  CELLS,
  type CheckedStroke,
  lengthFault,
  MAX_POINTS,
  MAX_STEPS,
  resolveStroke,
  strokeSchema,
} from '../sculpt/stroke.js';
export { bent, heightCurve } from '../steps/curve.js';
export { LARGEST_READ, LARGEST_UPLOAD } from '../studio-server/limits.js';
export type { FileStatus, ProjectName, ProjectState } from '../studio-server/project.js';
export { splineThrough, usualFalloff, usualPoints } from '../terrain/drawn-sources.js';
export { valleyScale } from '../terrain/erosion-schema.js';
export { resolveNoise } from '../terrain/noise-source.js';
export { usualWavelength } from '../terrain/refine.js';
export { usualPatch } from '../terrain/shape-sources.js';
export { graphics } from '../three/graphics.js';
export { DEFAULT_SETTINGS, QUALITIES } from '../three/settings.js';
export { forSamplesNearRivers } from '../water/near-rivers.js';
export { MARGIN, type Shaped, withoutMargin } from '../water/shaped-window.js';
export { usualLeastLake } from '../water/water.js';
export { learnedGroundOn } from '../world/learned-ground.js';
export { stampOf } from '../world/locks/stamp.js';
export { inspectMask } from '../world/masks/inspect.js';
export { finalMask } from '../world/masks/prepare.js';
export { slowKeys } from '../world/pipeline.js';
export { usualLockBlend, usualRiver } from '../world/plan/level-plan.js';
export { DEFAULT_RESOLUTION, DEFAULT_SIZE, type Plan, planWorld } from '../world/plan/plan.js';
export { SourceMemory } from '../world/plan/source-memory.js';
export { keyOfSource } from '../world/plan/sources.js';
export {
  climateIn,
  climateOf,
  defaultBiomeNames,
  defaultTable,
  resolveBiomes,
  standInsOf,
} from '../world/recipe/biome-types.js';
export { allowedBy, isOn } from '../world/recipe/check.js';
export { IneffectiveKeys } from '../world/recipe/ineffective/keys.js';
export { surroundingsOf } from '../world/recipe/ineffective/scatter.js';
export { isRandom } from '../world/recipe/ineffective/sources.js';
export { faultOf, scopeOf } from '../world/recipe/mask-check.js';
export { usesOfMaterials } from '../world/recipe/material-names.js';
export {
  defaultMaterials,
  type MaterialEdit,
  materialNames,
  materialOf,
  paintOrder,
  usualMaterials,
} from '../world/recipe/material-schema.js';
export { filePlaces, lockedRecipe, namedFiles, neededFiles } from '../world/recipe/named-files.js';
export { placesIn, type RecipePlace, schemaFitting } from '../world/recipe/places.js';
export { type CheckedRecipe, type JsonSchema, recipeJsonSchema } from '../world/recipe/recipe.js';
export { compileScatter, knownKind } from '../world/recipe/scatter-schema.js';
export type { SourceRecipe } from '../world/recipe/source-schema.js';
export {
  lineOfPath,
  MAX_RECIPE_BYTES,
  PRESETS,
  parseRecipe,
  presetText,
  RecipeTextError,
} from '../world/recipe/text.js';
export { type Session, type SessionOptions, withSession } from '../world/session.js';
export type { StepPreview } from '../world/steps/calls.js';
export { usualStepSeed } from '../world/steps/plan.js';
export type { WorldPass } from '../world/terrain.js';
export { finalGround } from '../world/window/masks.js';
export { paintWindow } from '../world/window/paint.js';
export { placerOf } from '../world/window/placement.js';
export { shapeWindow } from '../world/window/window-pass.js';
export { createWorld } from '../world/world.js';
export { runWorldPass } from '../world/world-pass.js';
export { JOBS } from './generated/build-jobs.js';
