export { PlantWind } from '../three/plant-material.js';
export { createPlantInstances, createPlantMesh, disposePlant, LivingPlantMesh } from '../three/plant-mesh.js';
