import { type Frustum, Group, type Mesh, type Vector3 } from 'three';
import { clamp } from '../core/maths.js';
import type { Material } from '../materials/material.js';
import { LINEAR } from '../plants/colour.js';
import { Chunk, chunkGeometry } from './chunk.js';
import {
  CHANNEL,
  CHUNK_CELLS,
  type ChunkData,
  MESH_CELLS,
  MESH_SIDE,
  meshHeight,
  packChunk,
  paintByte,
} from './chunk-data.js';
import { SLOTS } from './chunk-paint.js';
import { habitOf, PLAIN_MATERIALS } from './ground-materials.js';
import { LevelFade } from './level-fade.js';
import type { LoadTask } from './loader.js';
import { type Rectangle, rectanglesOverlap, type WorldProvider } from './provider.js';
import type { RenderBudget } from './settings.js';
import type { SharedUniforms } from './uniforms.js';

/** Where the camera is and what it sees, in the scene's frame. */
export interface CameraView {
  readonly eye: Vector3;
  readonly frustum: Frustum;
}

type GroundBudget = Pick<RenderBudget, 'chunks' | 'chunkAngle' | 'grainReach' | 'fineGround'>;

/** Endless ground is drawn this far, in squares of this size. */
export const ENDLESS_REACH = 8192;
/** Selections that an unused chunk outlives. */
const KEPT = 200;
/** A chunk that spans less than this many radians is mirrored by a coarse mesh. */
const MIRRORED_ANGLE = 0.5;
/** To bound its draw calls, the mirror shows only so many chunks: those that rise highest in it. */
const MIRRORED_CHUNKS = 32;

/** A world's terrain as a quadtree of chunks, finer where they look larger. */
export class GroundChunks extends Group {
  /** The chunks being drawn. They cover the world once over. */
  leaves: Chunk[] = [];
  /** Told of each area whose drawn surface changes. */
  onReshape: (area: Rectangle) => void = () => {};
  /** The foot of the world's cut sides. */
  readonly floor: number;
  readonly materials: readonly Material[];
  readonly fade = new LevelFade();
  private readonly roots = new Map<string, Chunk>();
  private readonly rootSize: number;
  private readonly finest: number;
  private readonly geometries = [chunkGeometry(1), chunkGeometry(2), chunkGeometry(16), chunkGeometry(4)];
  private selections = 0;
  private lastFound: Chunk | undefined;

  constructor(
    readonly provider: WorldProvider,
    private readonly shared: SharedUniforms,
  ) {
    super();
    this.materials = provider.materials ?? PLAIN_MATERIALS;
    const longer = provider.size ? Math.max(...provider.size) : ENDLESS_REACH;
    this.floor = provider.heightRange[0] - 0.02 * longer;
    // Spacings are powers of two, so that samples lie exactly on every finer lattice.
    this.rootSize = 2 ** Math.ceil(Math.log2(longer) - 1e-9);
    this.finest = Math.min(CHUNK_CELLS / 2, this.rootSize / 16);
  }

  /** Chooses the chunks to draw, and returns the jobs for those that are missing or stale. */
  select(outlook: CameraView, budget: GroundBudget, water: boolean): LoadTask[] {
    const { chunks, chunkAngle } = budget;
    const jobs: LoadTask[] = [];
    const open: { chunk: Chunk; need: number }[] = [];
    const leaves: Chunk[] = [];
    const reach = (chunk: Chunk): void => {
      open.push({ chunk, need: this.needOf(chunk, outlook) });
    };
    this.selections++;
    for (const root of this.rootsAround(outlook.eye)) {
      if (root.data) reach(root);
      else jobs.push(this.load(root, 1000));
    }
    for (let count = open.length; open.length > 0; ) {
      const best = open.reduce((most, entry, index) => (entry.need > open[most].need ? index : most), 0);
      const [{ chunk, need }] = open.splice(best, 1);
      const wanted = need > chunkAngle && chunk.size > this.finest && count + 3 <= chunks;
      const children = wanted ? this.childrenOf(chunk) : [];
      if (wanted) count += children.length - 1;
      for (const child of children) child.used = this.selections;
      // Stale children may stay on show, but would look like a step back if they came in now.
      const missing = children.filter((child) => !child.data || (child.freshness.stale && !chunk.split));
      for (const child of missing) jobs.push(this.load(child, 10 + Math.min(need, 10) + Math.log2(chunk.size)));
      const split = wanted && missing.length === 0;
      if (split !== chunk.split) this.onReshape(chunk);
      chunk.split = split;
      if (split) for (const child of children) reach(child);
      else leaves.push(chunk);
      if (!split && chunk.freshness.stale) jobs.push(this.load(chunk, 100 + Math.min(need, 10)));
    }
    this.show(leaves, outlook, budget, water);
    return jobs;
  }

  /** Marks the chunks that touch `area`, or all, to be fetched again. */
  invalidate(area?: Rectangle): void {
    const mark = (chunk: Chunk): void => {
      if (area && !rectanglesOverlap(chunk, area, 2 * chunk.spacing)) return;
      chunk.freshness.spoil();
      chunk.children?.forEach(mark);
    };
    this.roots.forEach(mark);
  }

  /** The drawn ground, or with `surface` the water over it. NaN where nothing is loaded. */
  heightAt(x: number, y: number, which: 'ground' | 'surface' = 'ground'): number {
    const chunk = this.leafAt(x, y);
    if (!chunk?.data) return Number.NaN;
    return meshHeight(chunk.data[which], (x - chunk.x) / chunk.size, 1 - (y - chunk.y) / chunk.size);
  }

  paintAt(x: number, y: number, channel: number): number {
    const chunk = this.leafAt(x, y);
    return chunk?.data ? paintByte(chunk.data, (x - chunk.x) / chunk.size, 1 - (y - chunk.y) / chunk.size, channel) : 0;
  }

  /** The albedo of the soil or whatever else lies loose there, as linear red, green and blue. */
  colourAt(x: number, y: number): number[] {
    return [0, 1, 2].map((band) => LINEAR[this.paintAt(x, y, CHANNEL.loose + band)]);
  }

  /** The same for the bedrock there or near by. */
  rockColourAt(x: number, y: number): number[] {
    return [0, 1, 2].map((band) => LINEAR[this.paintAt(x, y, CHANNEL.bedrock + band)]);
  }

  /** From 0 to 1: how thickly loose stones lie. */
  stoninessAt(x: number, y: number): number {
    const slots = this.leafAt(x, y)?.data?.slots;
    let sum = 0;
    for (let slot = 0; slots && slot < SLOTS; slot++)
      sum += this.paintAt(x, y, CHANNEL.slots + slot) * (habitOf(this.materials[slots[4 * slot + 3]]).stones ?? 0);
    return sum / 255;
  }

  /** Plain copies of the chunks that rise above a water level within a frustum. */
  reflections(level: number, frustum: Frustum, eye: Vector3): Mesh[] {
    const rise = ({ box }: Chunk): number => (box.max.y - level) / (box.distanceToPoint(eye) + 1);
    return this.leaves
      .filter(({ box, data }) => box.max.y > level && !data?.flat && frustum.intersectsBox(box))
      .sort((a, b) => rise(b) - rise(a))
      .slice(0, MIRRORED_CHUNKS)
      .map((chunk) => {
        const isLarge = chunk.size > MIRRORED_ANGLE * chunk.box.distanceToPoint(eye);
        return chunk.reflection(this.shared, this.geometries[isLarge ? 1 : 3]);
      });
  }

  /** The forest's share of the ground within a few trees of the eye. */
  woodsAround(eye: Vector3): number {
    return this.meanAround(eye, 3, (x, y) => this.paintAt(x, y, CHANNEL.forest) / 255);
  }

  /** The mean albedo of the ground that an eye at this altitude has round it. */
  colourAround(eye: Vector3, altitude: number): number[] {
    return [0, 1, 2].map((band) =>
      this.meanAround(eye, 8 + altitude / 4, (x, y) => LINEAR[this.paintAt(x, y, CHANNEL.loose + band)]),
    );
  }

  /** False for a square that is all under deep water. */
  hasLand(x: number, y: number, side: number): boolean {
    const root = this.rootAt(x, y);
    if (!root?.data) return false;
    const index = (metres: number): number => Math.round((MESH_CELLS * metres) / root.size);
    const { ground, surface } = root.data;
    const [west, south] = [index(x - root.x), MESH_CELLS - index(y - root.y)];
    for (let row = Math.min(MESH_CELLS, south + 1); row >= Math.max(0, south - index(side) - 1); row--)
      for (let column = Math.max(0, west - 1); column <= Math.min(MESH_CELLS, west + index(side) + 1); column++)
        if (surface[row * MESH_SIDE + column] - ground[row * MESH_SIDE + column] < 25) return true;
    return false;
  }

  contains(x: number, y: number): boolean {
    const { size } = this.provider;
    return !size || (x >= 0 && y >= 0 && x <= size[0] && y <= size[1]);
  }

  override dispose(): void {
    for (const root of this.roots.values()) root.dispose();
    for (const geometry of this.geometries) geometry.dispose();
    this.removeFromParent();
  }

  /** A mean over a spiral of places `apart` metres apart. It changes smoothly as the eye moves. */
  private meanAround({ x, z }: Vector3, apart: number, valueAt: (x: number, y: number) => number): number {
    let sum = 0;
    for (let i = 0; i < 64; i++)
      sum += valueAt(x + apart * Math.sqrt(i) * Math.cos(2.4 * i), apart * Math.sqrt(i) * Math.sin(2.4 * i) - z);
    return sum / 64;
  }

  private rootAt(x: number, y: number): Chunk | undefined {
    for (const root of this.roots.values()) if (root.holds(x, y)) return root;
    return undefined;
  }

  private leafAt(east: number, north: number): Chunk | undefined {
    const { size } = this.provider;
    const x = size ? clamp(east, 0, size[0] * (1 - 1e-12)) : east;
    const y = size ? clamp(north, 0, size[1] * (1 - 1e-12)) : north;
    if (this.lastFound?.holds(x, y)) return this.lastFound;
    let chunk = this.rootAt(x, y);
    while (chunk?.split) chunk = chunk.children?.find((child) => child.holds(x, y));
    this.lastFound = chunk;
    return chunk;
  }

  private rootsAround(eye: Vector3): Chunk[] {
    const size = this.rootSize;
    const around = (middle: number): number[] =>
      this.provider.size ? [0] : [-1, 0, 1].map((step) => Math.floor(middle / size) + step);
    const near = around(eye.x).flatMap((column) =>
      around(-eye.z).map((row) => {
        const key = `${column} ${row}`;
        const root = this.roots.get(key) ?? new Chunk(column * size, row * size, size, this.provider.heightRange);
        this.roots.set(key, root);
        return root;
      }),
    );
    for (const [key, root] of this.roots) {
      if (near.includes(root)) continue;
      root.dispose();
      this.roots.delete(key);
    }
    return near;
  }

  private childrenOf(parent: Chunk): Chunk[] {
    const half = parent.size / 2;
    const [width, depth] = this.provider.size ?? [Infinity, Infinity];
    parent.children ??= [0, 1, 2, 3]
      .map(
        (i) =>
          new Chunk(parent.x + half * (i & 1), parent.y + half * (i >> 1), half, [parent.box.min.y, parent.box.max.y]),
      )
      .filter(({ x, y }) => x < width && y < depth);
    return parent.children;
  }

  /** The angle that a chunk spans, less where its detail would not be seen. */
  private needOf({ box, size, split, data }: Chunk, { eye, frustum }: CameraView): number {
    const seen = frustum.intersectsBox(box) ? 1 : 0.22;
    const deep = (data?.shallowest ?? 0) > 12 ? 0.25 : 1;
    // A split chunk holds on a little longer, so that none flickers between two levels.
    return (size / (box.distanceToPoint(eye) + 0.02 * size)) * seen * deep * (split ? 1.12 : 1);
  }

  private load(chunk: Chunk, urgency: number): LoadTask {
    const run = async (): Promise<void> => {
      const { x, y, size, spacing } = chunk;
      const side = size + 2 * spacing;
      const area = { x: x - spacing, y: y - spacing, width: side, height: side, spacing, looks: true };
      await chunk.freshness.renew(async () => chunk.fill(packChunk(await this.provider.window(area), this.materials)));
      if (this.leaves.includes(chunk) || size === this.rootSize) this.onReshape(chunk);
    };
    return { subject: chunk, urgency, run };
  }

  private show(leaves: Chunk[], { eye }: CameraView, budget: GroundBudget, water: boolean): void {
    const { chunkAngle, grainReach, fineGround: FINE } = budget;
    this.leaves = leaves;
    this.lastFound = undefined;
    const meshes = this.fade.shown(leaves).map((chunk) => {
      const { size, box } = chunk;
      const data = chunk.data as ChunkData;
      const range = box.distanceToPoint(eye);
      const LAND = !water || data.shallowest < 14;
      const NEAR = range < grainReach;
      const ROCKY = LAND && data.rocky && range < 40 * grainReach;
      const parts = { LAND, NEAR, FINE, ROCKY, WATER: water && data.wet, DISSOLVES: this.fade.isRunning };
      const flat = water && data.flat;
      const small = size < 0.6 * chunkAngle * range;
      const atEdge = !this.contains(chunk.x - 1, chunk.y - 1) || !this.contains(chunk.x + size + 1, chunk.y + size + 1);
      const geometry = this.geometries[flat ? 2 : small ? 1 : 0];
      // Ground is dear to shade, so it is drawn after what stands on it, and from near to far.
      const renderOrder = 1 - 1 / (2 + range);
      return Object.assign(chunk.mesh(this.shared, geometry, parts, atEdge ? this.floor : Infinity), { renderOrder });
    });
    for (const mesh of this.children.filter((child) => !meshes.includes(child as never))) this.remove(mesh);
    for (const mesh of meshes) if (!mesh.parent) this.add(mesh);
    const prune = (chunk: Chunk): void => {
      if (chunk.children?.every(({ used }) => used < this.selections - KEPT)) {
        for (const child of chunk.children) child.dispose();
        chunk.children = undefined;
        chunk.split = false;
      }
      if (chunk.used < this.selections && chunk.size < this.rootSize) chunk.split = false;
      chunk.children?.forEach(prune);
    };
    this.roots.forEach(prune);
  }
}
