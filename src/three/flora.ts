import { type Frustum, Group, type Mesh, type Object3D, Sphere, Vector3 } from 'three';
import { AssetMeshes } from './asset-meshes.js';
import { Enclosure } from './enclosure.js';
import type { CameraView, GroundChunks } from './ground.js';
import type { LoadTask } from './loader.js';
import { type Copies, INSTANCE_FLOATS } from './plant-batch.js';
import { PlantTier } from './plant-tier.js';
import type { PlantTile } from './plant-tile.js';
import type { ProvidedAsset, Rectangle } from './provider.js';
import { BUDGETS, type LandscapeSettings, type RenderBudget } from './settings.js';
import { BLEND } from './shaders/plant-light.js';
import { tierOf } from './tiers.js';
import type { SharedUniforms } from './uniforms.js';

/** Where each mesh gives way to the next, and the last to an impostor: metres, for a plant 1 m tall at `plantReach` 1. */
const REACHES = [3.6, 13.5, 18];
/** A plant twice as tall keeps its detail this power of two further. */
const BY_HEIGHT = 0.6;
/** Meshes are placed from a corner on this grid, so their coordinates stay small. */
const ORIGIN_GRID = 256;

const OBSTACLE_REACH = 16;
/** How far off water mirrors trees for an eye that is deep in a wood, in metres. */
const MIRRORED_IN_WOODS = 120;
/** The height in metres above which a plant's finest mesh is worth drawing into the shadow map. */
const FINE_CASTER = 3;
/** How far that holds, in the units of `REACHES`. */
const FINE_SHADOWS = 1.5;
/** The factor on the reach of the finest mesh of a tree in a closed wood. */
const IN_WOODS = 0.78;
/** How far low plants cast shadows, in the same units. */
const COVER_SHADOWS = 10;
/** In metres. */
const LOW_COVER = 1.5;
const LONGEST_SHADOW = 60;

const bounds = new Sphere();
/** The ground's rise along X and Z under a plant, and the range of the patches that one of its levels draws. */
const setting = new Float32Array(4);
const NONE: readonly Copies[] = [];

const probe = new Vector3();
const UP = new Vector3(0, 1, 0);
/** A long shape is tested as this many balls in a row. */
const BALLS = 3;

/** Whether any of a cylinder is in view, and within `reach` of the eye if that is given. */
function showsAlong(
  frustum: Frustum,
  from: Vector3,
  way: Vector3,
  length: number,
  radius: number,
  eye?: Vector3,
  reach: number = 0,
): boolean {
  bounds.radius = Math.hypot(radius, length / (2 * BALLS));
  for (let ball = 0; ball < BALLS; ball++) {
    bounds.center.copy(from).addScaledVector(way, (length * (ball + 0.5)) / BALLS);
    if ((!eye || bounds.distanceToPoint(eye) < 0.9 * reach) && frustum.intersectsSphere(bounds)) return true;
  }
  return false;
}

/** A world's plants and rocks: meshes near the eye, impostors beyond. */
export class Flora extends Group {
  private readonly nursery: AssetMeshes;
  private readonly tiers: PlantTier[];
  private readonly origin = new Vector3();
  private wanted: ReturnType<AssetMeshes['commit']> = [];
  private chosenFor = '';
  private readonly enclosure = new Enclosure();
  /** The bases of what stands round the eye: x, y and radius. */
  private obstacles: [number, number, number][] = [];

  constructor(
    assets: readonly ProvidedAsset[],
    private readonly shared: SharedUniforms,
  ) {
    super();
    this.nursery = new AssetMeshes(assets, shared);
    const classes = [...new Set(assets.map((asset) => asset.class))];
    this.tiers = (['tall', 'middling', 'low'] as const).flatMap((size) => {
      const own = classes.filter((name) => tierOf(name, assets) === size);
      return own.length > 0 ? new PlantTier(size, own, this.nursery, shared) : [];
    });
    this.add(this.nursery, ...this.tiers);
  }

  /** Rises whenever the far shadows would change. */
  get changes(): number {
    return this.tiers.reduce((sum, tier) => sum + (tier.size === 'low' ? 0 : tier.changes), this.nursery.growths);
  }

  farCasters(): Object3D[] {
    const tiles = this.tiers.flatMap((tier) => (tier.size === 'low' ? [] : [...tier.tiles.values()]));
    return tiles.map(({ shadows }) => shadows).filter(({ visible }) => visible);
  }

  /** The impostors that water mirrors, which then stand in for the meshes too. */
  reflections(frustum: Frustum): Mesh[] {
    const eye = this.nursery.uniforms.meshEye.value;
    const reach = this.enclosure.share < 1 ? Infinity : MIRRORED_IN_WOODS;
    const tiles = this.tiers.flatMap((tier) => (tier.size === 'low' ? [] : [...tier.tiles.values()]));
    return tiles
      .filter(({ pictures, box }) => pictures.visible && box.distanceToPoint(eye) < reach && frustum.intersectsBox(box))
      .map(({ pictures }) => pictures);
  }

  mark(state: 'stale' | 'unseated', area?: Rectangle): void {
    for (const tier of this.tiers) tier.mark(state, area);
  }

  clearOf(x: number, y: number, radius: number): [number, number] {
    return this.obstacles.reduce<[number, number]>(
      ([east, north], [baseX, baseY, base]) => {
        const [angle, distance] = [Math.atan2(north - baseY, east - baseX), Math.hypot(east - baseX, north - baseY)];
        const least = base + radius;
        return distance > least - 1e-3
          ? [east, north]
          : [baseX + least * Math.cos(angle), baseY + least * Math.sin(angle)];
      },
      [x, y],
    );
  }

  update(ground: GroundChunks, outlook: CameraView, settings: LandscapeSettings): LoadTask[] {
    const budget = BUDGETS[settings.quality];
    const jobs = this.tiers.flatMap((tier) => tier.update(ground, outlook, budget, this.enclosure.share));
    const planes = outlook.frustum.planes.map(({ normal }) => normal);
    const state = JSON.stringify([
      outlook.eye,
      planes,
      settings,
      this.nursery.growths,
      this.tiers.map(({ changes }) => changes),
    ]);
    if (state !== this.chosenFor) this.chooseMeshes(ground, outlook, budget);
    this.chosenFor = state;
    return [...jobs, ...this.nursery.jobs(this.wanted, settings.season, ground.provider)];
  }

  override dispose(): void {
    for (const part of [this.nursery, ...this.tiers]) part.dispose();
    this.removeFromParent();
  }

  private chooseMeshes(ground: GroundChunks, outlook: CameraView, budget: RenderBudget): void {
    const { nursery } = this;
    const { table } = nursery;
    const { eye } = outlook;
    const units = Array.from({ length: table.length / 4 }, (_, form) => {
      // A form's size is known once its impostor is grown. A flat stone keeps its detail by its width.
      const size = Math.max(table[4 * form + 1], nursery.forms.all[form].lies ? 2 * table[4 * form + 2] : 0);
      return size && Math.max(0.4, size) ** BY_HEIGHT * budget.plantReach * nursery.lightness[form];
    });
    this.origin.set(eye.x, 0, eye.z).divideScalar(ORIGIN_GRID).round().multiplyScalar(ORIGIN_GRID);
    this.obstacles = [];
    this.enclosure.clear();
    nursery.uniforms.meshEye.value.copy(eye);
    for (const [form, unit] of units.entries()) table[4 * form + 3] = REACHES[2] * unit;
    for (const { tiles } of this.tiers) {
      for (const tile of tiles.values()) {
        if (!tile.shadows.visible) continue;
        for (const form of tile.forms) nursery.want(form, 0, 3);
        const reach = REACHES[2] * Math.max(...tile.forms.map((form) => units[form]));
        if (tile.box.distanceToPoint(eye) < reach) this.chooseIn(tile, ground, outlook, units, budget);
      }
    }
    this.wanted = nursery.commit(this.origin);
  }

  private chooseIn(
    tile: PlantTile,
    ground: GroundChunks,
    { eye, frustum }: CameraView,
    units: number[],
    budget: RenderBudget,
  ): void {
    const { nursery, origin } = this;
    const { records, x, y } = tile;
    const sun = this.shared.sunDirection.value;
    const away = sun.clone().negate();
    const shadowReach = this.shared.nearShadowReach.value;
    const place = (meshes: readonly Copies[], at: number, from: number, to: number): void => {
      setting[2] = from;
      setting[3] = to;
      for (const copies of meshes) copies.push(records, at, x - origin.x, -y - origin.z, setting);
    };
    for (let at = 0; at < records.length; at += INSTANCE_FLOATS) {
      const form = records[at + 5];
      const dx = records[at] + x - eye.x;
      const dy = records[at + 1] - eye.y;
      const dz = records[at + 2] - y - eye.z;
      const range = Math.sqrt(dx * dx + dy * dy + dz * dz) / units[form];
      if (!(range < REACHES[2])) continue;
      const { asset, variants, footprint, isCrowded, rigidBase } = nursery.forms.all[form];
      const height = nursery.table[4 * form + 1];
      this.enclosure.add(dx, dy, dz, height);
      const tall = height * records[at + 3];
      if (footprint > 0 && height > 1 && Math.abs(dx) + Math.abs(dz) < OBSTACLE_REACH)
        this.obstacles.push([eye.x + dx, -eye.z - dz, footprint * records[at + 3]]);
      // The leaves of a tree in a closed wood are far overhead, so its finest mesh need not reach as far.
      const finest = REACHES[0] * (isCrowded ? IN_WOODS : 1);
      // The coarsest mesh of a tuft has blades too broad for how near it would be seen.
      const last = asset.groundCover && height < LOW_COVER ? 1 : 2;
      const lod = range < finest ? 0 : range < REACHES[1] ? 1 : last;
      // The share of the pixels that this level draws. The next draws the rest.
      const share = Math.min(1, (1 - range / (lod === 0 ? finest : REACHES[lod === last ? 2 : 1])) / BLEND);
      const kinds = budget.variants;
      const variant = Math.floor((Math.floor(records[at + 6]) * kinds) / Math.max(kinds, variants.length));
      const wide = nursery.table[4 * form + 2] * records[at + 3];
      const foot = probe.set(eye.x + dx, eye.y + dy, eye.z + dz);
      const isSeen = showsAlong(frustum, foot, UP, tall, wide);
      // The shadow falls between the foot and its tip. It is wanted if any of that is near and in view.
      const length = Math.min(LONGEST_SHADOW, tall / Math.max(0.2, sun.y));
      const casts =
        shadowReach > 0 &&
        (range < COVER_SHADOWS || height >= 2) &&
        ((isSeen && foot.distanceTo(eye) < shadowReach) ||
          showsAlong(frustum, foot.setY(foot.y + 0.7 * tall), away, 0.9 * length, wide, eye, shadowReach));
      if (!isSeen && !casts) continue;
      if (rigidBase > 0 || variants.length === 0) setting.fill(0);
      else tile.slopeAt(ground, at, setting);
      if (isSeen) {
        const batch = nursery.want(form, lod < 2 ? variant : 0, lod) ?? nursery.want(form, 0, last);
        const next =
          share < 1 && lod < last ? nursery.want(form, lod === 0 ? variant : 0, lod === 0 ? 1 : 2) : undefined;
        // Until a form has a mesh, its impostors come right up to the eye.
        if (!batch) nursery.table[4 * form + 3] = 0;
        place(batch?.seen ?? NONE, at, 0, next || lod === last ? share : 1);
        if (batch && next) place(next.seen, at, share, 1);
      }
      if (!casts) continue;
      // Trees near the eye cast their own leaves' shadows. All else is cast by the middle level.
      const near = budget.fineShadows && height > FINE_CASTER ? Math.min(1, (1 - range / FINE_SHADOWS) / BLEND) : 0;
      const fine = near > 0 ? nursery.want(form, variant, 0) : undefined;
      if (fine) place(fine.casters, at, 0, near);
      if (!fine || near < 1)
        place(nursery.want(form, lod < 2 ? variant : 0, 1)?.casters ?? NONE, at, fine ? near : 0, 1);
    }
  }
}
