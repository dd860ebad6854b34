export { Landscape, type LandscapeOptions } from '../three/landscape.js';
export type { BrushRing, Overlay } from '../three/marks.js';
export type { ControlMode, Pose, ViewControls } from '../three/navigator.js';
export { type PlantSurface, PlantWind } from '../three/plant-material.js';
export {
  createPlantInstances,
  createPlantMesh,
  disposePlant,
  LivingPlantMesh,
  type PlantMesh,
} from '../three/plant-mesh.js';
export {
  fromScene,
  type Place,
  type ProvidedAsset,
  type ProvidedInstances,
  type ProvidedWindow,
  toScene,
  type WorldProvider,
} from '../three/provider.js';
export type { LandscapeSettings, Quality } from '../three/settings.js';
export { type ViewOptions, type ViewSettings, type ViewStats, WorldView } from '../three/world-view.js';
