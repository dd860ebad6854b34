import { toScene, WorldView } from '../../src/entries/three.js';
import { planted, providerOf } from './support.js';

const canvas = document.body.appendChild(document.createElement('canvas'));
canvas.style.cssText = 'width: 200px; height: 120px';
const view = new WorldView(canvas, { quality: 'low', animate: false, onError: reportError });

/** Each level of detail has a height of its own, so that all borders between levels have gaps to close. */
function stepped() {
  const at = (spacing: number) => providerOf((x, y) => 20 * Math.sin(x / 90) * Math.cos(y / 70) - 2 * spacing);
  return { ...at(1), window: (area) => at(-area.spacing).window(area) };
}

function lake() {
  const land = providerOf((x) => (x - 500) / 10, planted([[620, 300]]));
  const window = (area) => {
    const dry = land.window(area);
    return { ...dry, water: dry.heights.map((height) => (height < 0 ? 0 : Number.NaN)) };
  };
  return { ...land, seaLevel: 0, window };
}

/** A lake of one depth between two hills. */
function fjord(depth: number) {
  const land = providerOf((x) => (Math.abs(x - 500) < 300 ? 100 - depth : 100 + Math.abs(x - 500) - 300));
  const window = (area) => {
    const dry = land.window(area);
    return { ...dry, water: dry.heights.map((height) => (height < 100 ? 100 : Number.NaN)) };
  };
  return { ...land, seaLevel: 0, window };
}

/** The first lake, with a model in the tree's place. */
async function furnished() {
  const model = new Uint8Array(await (await fetch('/model.glb')).arrayBuffer());
  return { ...lake(), assets: [{ name: 'statue', class: 'landmarks', variants: [], model }] };
}

async function pixels() {
  const picture = await createImageBitmap(await view.snapshot());
  const context = new OffscreenCanvas(picture.width, picture.height).getContext('2d');
  context.drawImage(picture, 0, 0);
  // Text crosses to Node far faster than numbers do.
  return context.getImageData(0, 0, picture.width, picture.height).data.join();
}

function onScreen(x: number, y: number) {
  const point = toScene(x, y, view.landscape.heightAt(x, y, 'surface')).project(view.camera);
  return [100 + 100 * point.x, 60 - 60 * point.y];
}

async function loseContext() {
  const control = view.renderer.getContext().getExtension('WEBGL_lose_context');
  const event = (name: string) =>
    new Promise((heard) => canvas.addEventListener(name, () => setTimeout(heard), { once: true }));
  control.loseContext();
  await event('webglcontextlost');
  view.requestRender();
  control.restoreContext();
  await event('webglcontextrestored');
}

/** Level ground in stripes 25 m wide from west to east, each of its own material. */
function striped(colours: string[]) {
  const land = providerOf(() => 0);
  const materials = colours.map((colour, index) => {
    const texture = ['sand', 'rock'][index % 2];
    return {
      name: `m${index}`,
      colour,
      dryColour: colour,
      isNatural: false,
      tint: 0,
      roughness: 0.9,
      tileSize: 4,
      texture,
    };
  });
  const window = (area) => {
    const bare = land.window(area);
    const stripeAt = (i: number) => Math.floor((bare.x + (i % bare.columns) * bare.spacing) / 25);
    const weights = (index: number) => Uint8Array.from(bare.heights, (_, i) => 255 * +(stripeAt(i) === index));
    return { ...bare, layers: Object.fromEntries(materials.map(({ name }, index) => [name, weights(index)])) };
  };
  return { ...land, materials, window };
}

/** The lake between two hills, which are red. */
function redFjord() {
  const plain = fjord(30);
  const window = (area) => {
    const bare = plain.window(area);
    return { ...bare, layers: { m0: new Uint8Array(bare.heights.length).fill(255) } };
  };
  return { ...plain, materials: striped(['#ff2000']).materials, window };
}

Object.assign(window, { view, striped, redFjord, stepped, lake, fjord, furnished, pixels, onScreen, loseContext });
