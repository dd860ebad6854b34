// A small game with its own renderer and camera. Wisps hang out of reach, and the player raises hills to catch them.
import { wrap } from 'comlink';
import {
  ACESFilmicToneMapping,
  Mesh,
  MeshBasicMaterial,
  PerspectiveCamera,
  Scene,
  SphereGeometry,
  WebGLRenderer,
} from 'three';
import { Landscape, type Quality, toScene } from 'verdure/three';
import { Player } from './player.js';
import { Sculptor } from './sculptor.js';
import type { WorldWorker } from './worker.js';

const options = new URLSearchParams(location.search);
const canvas = document.querySelector('canvas') as HTMLCanvasElement;
const status = document.querySelector('output') as HTMLOutputElement;
const quality = (options.get('quality') ?? 'medium') as Quality;

const renderer = new WebGLRenderer({ canvas, antialias: quality !== 'low' });
renderer.toneMapping = ACESFilmicToneMapping;
renderer.shadowMap.enabled = true;
const camera = new PerspectiveCamera(55, innerWidth / innerHeight, 0.2, 20_000);
const landscape = new Landscape({ quality, plants: options.get('plants') !== 'none' });
const player = new Player(landscape);
const wisp = new Mesh(
  new SphereGeometry(0.45),
  new MeshBasicMaterial({ color: 0xfff08a, toneMapped: false, depthTest: false, transparent: true }),
);
const scene = new Scene().add(landscape, player, wisp);

const world = wrap<WorldWorker>(new Worker(new URL('worker.js', import.meta.url), { type: 'module' }));
const facts = await world.open({
  seed: Number(options.get('seed') ?? 1),
  size: 2048,
  simulation: quality === 'low' ? 129 : 513,
  base: { type: 'noise', shape: 'none', floor: 200, height: 130 },
});
const sculptor = new Sculptor(world, landscape);
toScene(facts.size[0] / 2, facts.size[1] / 2, 0, player.position);
void landscape.setWorld({
  ...facts,
  window: (area) => world.window(area),
  instances: (area, classes) => world.instances(area, classes),
  grow: (plant, how) => world.grow(plant, how),
});

const held = new Set<string>();
addEventListener('keydown', ({ code, repeat }) => {
  held.add(code);
  if (code === 'KeyZ' && !repeat) void sculptor.undo();
});
addEventListener('keyup', ({ code }) => held.delete(code));
addEventListener('blur', () => held.clear());
const pressing = (...codes: string[]): number => Number(codes.some((code) => held.has(code)));

let caught = -1;

/** Each wisp hangs further off and a little higher than the last. */
async function nextWisp(): Promise<void> {
  wisp.visible = false;
  caught++;
  const bearing = 2.4 * caught;
  const [x, y] = [
    player.place.x + (18 + 4 * caught) * Math.sin(bearing),
    player.place.y + (18 + 4 * caught) * Math.cos(bearing),
  ].map((at, axis) => Math.min(facts.size[axis] - 20, Math.max(20, at)));
  const { heights } = await world.window({ x, y, width: 0, height: 0, spacing: 1 });
  toScene(x, y, heights[0] + 5 + caught, wisp.position);
  wisp.visible = true;
}

// The first frame waits for the ground round the player.
while (!landscape.provider || landscape.pending > 0) {
  player.walk(0, 0, 0);
  player.lead(camera);
  landscape.stream(camera);
  await new Promise((turn) => setTimeout(turn, 100));
}
await nextWisp();

let before = performance.now();
renderer.setAnimationLoop((now) => {
  const seconds = Math.min(0.25, Math.max(0, now - before) / 1000);
  before = now;
  player.walk(
    pressing('KeyW', 'ArrowUp') - pressing('KeyS', 'ArrowDown'),
    pressing('KeyA', 'ArrowLeft') - pressing('KeyD', 'ArrowRight'),
    seconds,
  );
  player.lead(camera);
  void sculptor.update(held.has('Space') ? 'raise' : held.has('KeyC') ? 'lower' : undefined, player.place, seconds);
  const distance = wisp.position.distanceTo(player.position);
  if (wisp.visible && distance < 2.5) void nextWisp();
  status.value = `${caught} caught. The next is ${distance.toFixed(0)} m away. You stand at ${player.place.z.toFixed(1)} m.`;

  if (canvas.width !== innerWidth || canvas.height !== innerHeight) renderer.setSize(innerWidth, innerHeight, false);
  camera.aspect = innerWidth / innerHeight;
  camera.updateProjectionMatrix();
  landscape.update(renderer, camera, now / 1000);
  renderer.render(scene, camera);
});
