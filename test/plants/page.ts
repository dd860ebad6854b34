import {
  AmbientLight,
  DirectionalLight,
  Matrix4,
  type Object3D,
  OrthographicCamera,
  Scene,
  WebGLRenderer,
} from 'three';
import {
  createPlantInstances,
  createPlantMesh,
  disposePlant,
  LivingPlantMesh,
  PlantWind,
} from '../../src/entries/three.js';
import { LivingPlant } from '../../src/plants/living-plant.js';
import { growPlant } from '../../src/plants/model.js';
import { fingerprint } from './fingerprint.js';

const SIDE = 96;
const renderer = new WebGLRenderer({ alpha: true });
renderer.setSize(SIDE, SIDE);
renderer.shadowMap.enabled = true;

/** How much of the picture an object fills, how much of that is red, and where its middle lies across. */
function look(object: Object3D, metres: number) {
  const camera = new OrthographicCamera(-metres / 2, metres / 2, metres, 0, -metres, metres);
  const sun = Object.assign(new DirectionalLight(), { castShadow: true });
  renderer.render(new Scene().add(object, sun, new AmbientLight(0xffffff, 2)), camera);
  const pixels = new Uint8Array(4 * SIDE * SIDE);
  const gl = renderer.getContext();
  gl.readPixels(0, 0, SIDE, SIDE, gl.RGBA, gl.UNSIGNED_BYTE, pixels);
  const seen = { filled: 0, red: 0, middle: 0 };
  for (let at = 0; at < pixels.length; at += 4) {
    if (pixels[at + 3] === 0) continue;
    seen.filled++;
    seen.red += Number(pixels[at] > 2 * pixels[at + 1]);
    seen.middle += (at / 4) % SIDE;
  }
  return { ...seen, middle: seen.middle / seen.filled };
}

function levels(name: string) {
  return ([0, 1, 2, 3] as const).map((lod) => {
    const mesh = createPlantMesh(growPlant(name, { lod }));
    const { filled } = look(mesh, 26);
    disposePlant(mesh);
    return filled;
  });
}

function swayed() {
  const wind = new PlantWind();
  const mesh = createPlantInstances(growPlant('birch', { lod: 1 }), 1, wind);
  // A turned copy must still lean the way the wind blows.
  mesh.setMatrixAt(0, new Matrix4().makeRotationY(2.5));
  return [-25, 0, 25].map((speed) => {
    wind.velocity.set(speed, 0);
    return look(mesh, 18).middle;
  });
}

function lived() {
  const plant = new LivingPlant('tulip', { age: 0.1 });
  const mesh = new LivingPlantMesh(plant);
  const steps = [() => {}, () => plant.update(100), () => Object.assign(plant, { season: 'winter' })];
  return steps.map((step) => {
    step();
    mesh.sync();
    return look(mesh, 0.6);
  });
}

Object.assign(window, { levels, swayed, lived, fingerprint });
