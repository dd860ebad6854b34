export { Controls } from '../three/controls.js';
export { Landscape, type LandscapeOptions } from '../three/landscape.js';
export type { Brush, Overlay } from '../three/marks.js';
export type { ControlMode, Pose } from '../three/navigator.js';
export { PlantWind } from '../three/plant-material.js';
export { createPlantInstances, createPlantMesh, disposePlant, LivingPlantMesh } from '../three/plant-mesh.js';
export { fromScene, type Place, toScene, type WorldProvider } from '../three/provider.js';
export type { LandscapeSettings, Quality } from '../three/settings.js';
export { type ViewOptions, type ViewSettings, type ViewStats, WorldView } from '../three/world-view.js';
