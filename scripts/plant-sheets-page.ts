// The browser half of plant-sheets.ts: draws one plant to a cell, or many to a scene.
import {
  Box3,
  CircleGeometry,
  Color,
  DirectionalLight,
  Fog,
  HemisphereLight,
  Matrix4,
  Mesh,
  MeshLambertMaterial,
  PerspectiveCamera,
  Plane,
  Quaternion,
  Scene,
  ShadowMaterial,
  Vector3,
  WebGLRenderer,
} from 'three';
import { random } from '../src/core/hash.js';
import { createPlantInstances, createPlantMesh, disposePlant, PlantWind } from '../src/entries/three.js';
import type { Dna } from '../src/plants/dna-schema.js';
import { LivingPlant } from '../src/plants/living-plant.js';
import { type GrowOptions, growPlant, type PlantModel, sizeOfPlant } from '../src/plants/model.js';

export interface Cell extends GrowOptions {
  plant: string | Dna;
  label: string;
  /** Seconds without water. */
  dry?: number;
  /** What the camera frames: the plant, the plant when full grown, its top flower, or the foot of its crown. */
  frame?: 'plant' | 'grown' | 'bloom' | 'near';
}

/** Plants of one model, scattered over a band of distances from the camera. */
export interface Stand extends GrowOptions {
  plant: string;
  count: number;
  from: number;
  to: number;
}

export type Sheet = { width: number; height: number } & (
  | { columns: number; cells: Cell[] }
  | { stands: Stand[]; eye: number; look: [number, number]; ground: number }
);

const BACKDROP = '#b9c6cf';
const OVERSAMPLE = 2;
const renderer = new WebGLRenderer({ alpha: true });
renderer.shadowMap.enabled = true;
renderer.clippingPlanes = [new Plane(new Vector3(0, 1, 0), 0.001)];

function litScene(centre: Vector3, reach: number, shadowSize: number): Scene {
  const sun = new DirectionalLight(0xfff3e0, 2.7);
  sun.position
    .set(-0.55, 0.9, 0.6)
    .normalize()
    .multiplyScalar(2 * reach)
    .add(centre);
  sun.target.position.copy(centre);
  sun.castShadow = true;
  Object.assign(sun.shadow.camera, { left: -reach, right: reach, top: reach, bottom: -reach, near: 0, far: 5 * reach });
  Object.assign(sun.shadow, { bias: -0.002, intensity: 0.8, radius: 2 }).mapSize.setScalar(shadowSize);
  return new Scene().add(sun, sun.target, new HemisphereLight(0xdfeaff, 0xa8a484, 1.7));
}

function grown({ plant, seed, age, season, lod, crowding, form }: Cell | Stand): PlantModel {
  return growPlant(plant, { seed, age, season, lod, crowding, form });
}

function modelOf(cell: Cell): PlantModel {
  if (cell.dry === undefined) return grown(cell);
  const plant = new LivingPlant(cell.plant, { seed: cell.seed, age: 1 });
  plant.state.water = 0;
  plant.update(cell.dry);
  return { name: cell.label, geometry: plant.geometry, materials: plant.materials, ...sizeOfPlant(plant.geometry) };
}

/** The box round the highest flower: the vertices that use the floral part of the texture, near the top one. */
function bloomBox({ geometry: { positions, uvs }, height }: PlantModel): Box3 {
  const points: Vector3[] = [];
  for (let vertex = 0; vertex < uvs.length / 2; vertex++) {
    const [u, v] = uvs.subarray(2 * vertex);
    if (v < 0.5 ? u > 0.5 : u < 0.8) points.push(new Vector3().fromArray(positions, 3 * vertex));
  }
  const top = points.reduce((best, point) => (point.y > best.y ? point : best));
  return new Box3().setFromPoints(points.filter((point) => point.distanceTo(top) < 0.3 * height)).expandByScalar(0.004);
}

function drawCell(cell: Cell, aspect: number): PlantModel {
  const model = modelOf(cell);
  const framed = cell.frame === 'grown' ? growPlant(cell.plant, { seed: cell.seed, lod: 1 }) : model;
  const box = cell.frame === 'bloom' ? bloomBox(model) : new Box3().setFromArray(framed.geometry.positions);
  box.min.y = Math.max(0, box.min.y);
  if (cell.frame === 'near') box.set(new Vector3(-2, 0, -2), new Vector3(2, 0.4 * model.height, 2));
  const [centre, size] = [box.getCenter(new Vector3()), box.getSize(new Vector3())];
  const tilt = cell.frame === 'bloom' ? 0.4 : framed.height > 2.5 ? 0.06 : 0.28;
  const span = Math.max(size.y * Math.cos(tilt) + 0.6 * size.z * Math.sin(tilt), size.x / aspect);
  const camera = new PerspectiveCamera(20, aspect, span / 4, 30 * span);
  camera.position
    .set(0.25, Math.tan(tilt), 1)
    .normalize()
    .multiplyScalar(3.35 * span + 0.15 * size.z)
    .add(centre);
  camera.lookAt(centre.clone().setY(centre.y - 0.05 * span));
  const reach = cell.frame === 'near' ? model.height : 0.8 * size.length();
  const ground = new Mesh(new CircleGeometry(4 * reach).rotateX(-Math.PI / 2), new ShadowMaterial({ opacity: 0.2 }));
  ground.receiveShadow = true;
  const mesh = createPlantMesh(model);
  const scene = litScene(centre, reach, 1024).add(mesh, ground);
  renderer.render(scene, camera);
  disposePlant(mesh);
  (scene.children[0] as DirectionalLight).dispose();
  return model;
}

function drawStands({ stands, eye, look, ground }: Extract<Sheet, { stands: Stand[] }>, aspect: number): void {
  const depth = Math.max(...stands.map((stand) => stand.to));
  const scene = litScene(new Vector3(0, 0, -0.25 * depth), 0.3 * depth, 4096);
  const floor = new Mesh(
    new CircleGeometry(9 * depth).rotateX(-Math.PI / 2),
    new MeshLambertMaterial({ color: ground }),
  );
  floor.receiveShadow = true;
  scene.add(floor).background = new Color(0xcfe0ee);
  scene.fog = new Fog(0xcfe0ee, 0.1 * depth, 2.2 * depth);
  for (const [index, stand] of stands.entries()) {
    const mesh = createPlantInstances(grown({ seed: index + 1, ...stand }), stand.count, new PlantWind());
    for (let copy = 0; copy < stand.count; copy++) {
      const draw = (which: number): number => random(index, copy, which);
      const distance = Math.sqrt(stand.from ** 2 + draw(0) * (stand.to ** 2 - stand.from ** 2));
      const place = new Vector3((draw(1) - 0.5) * distance * aspect * 0.95, 0, -distance);
      const turn = new Quaternion().setFromAxisAngle(new Vector3(0, 1, 0), 7 * draw(2));
      mesh.setMatrixAt(copy, new Matrix4().compose(place, turn, new Vector3().setScalar(0.75 + 0.4 * draw(3))));
    }
    scene.add(mesh);
  }
  const camera = new PerspectiveCamera(42, aspect, eye / 10, 10 * depth);
  camera.position.y = eye;
  camera.lookAt(0, look[1], -look[0]);
  renderer.render(scene, camera);
}

function drawSheet(sheet: Sheet): string {
  const { width, height } = sheet;
  const [columns, count] = 'cells' in sheet ? [sheet.columns, sheet.cells.length] : [1, 1];
  const canvas = Object.assign(document.createElement('canvas'), {
    width: columns * width,
    height: Math.ceil(count / columns) * height,
  });
  const context = canvas.getContext('2d') as CanvasRenderingContext2D;
  Object.assign(context, {
    font: '12px sans-serif',
    textAlign: 'center',
    imageSmoothingQuality: 'high',
    fillStyle: BACKDROP,
  });
  context.fillRect(0, 0, canvas.width, canvas.height);
  renderer.setSize(OVERSAMPLE * width, OVERSAMPLE * height, false);
  for (let index = 0; index < count; index++) {
    const [x, y] = [(index % columns) * width, Math.floor(index / columns) * height];
    let label = '';
    if ('cells' in sheet) {
      const model = drawCell(sheet.cells[index], width / height);
      const triangles = String(model.geometry.indices.length / 3);
      label = sheet.cells[index].label
        .replace('{height}', `${Number(model.height.toPrecision(2))} m`)
        .replace('{triangles}', triangles);
    } else drawStands(sheet, width / height);
    context.drawImage(renderer.domElement, x, y, width, height);
    context.fillStyle = BACKDROP;
    if (label) context.fillRect(x, y + height - 16, width, 16);
    context.fillStyle = '#16202a';
    context.fillText(label, x + width / 2, y + height - 4);
  }
  return canvas.toDataURL('image/jpeg', 0.86);
}

Object.assign(window, { drawSheet });
