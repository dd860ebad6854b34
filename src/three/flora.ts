import { Group, type Object3D, Sphere, Vector3 } from 'three';
import type { Lod } from '../plants/options.js';
import type { Ground, Outlook } from './ground.js';
import type { Job } from './loader.js';
import { Nursery } from './nursery.js';
import { RECORD } from './plant-batch.js';
import { PlantTier, tierOf } from './plant-tier.js';
import type { PlantTile } from './plant-tile.js';
import type { ProvidedAsset, Rectangle } from './provider.js';
import { BUDGETS, type Budget, type LandscapeSettings } from './settings.js';
import type { SharedUniforms } from './uniforms.js';

/** Where each mesh gives way to the next, and the last to a picture: metres, for a plant 1 m tall at `plantReach` 1. */
const REACHES = [4.4, 11, 18];
/** A plant twice as tall keeps its detail this power of two further. */
const BY_HEIGHT = 0.6;
/** All shadows near the eye are cast by this level. */
const CASTER: Lod = 1;
/** Meshes are placed from a corner on this grid, so their coordinates stay small. */
const ORIGIN_GRID = 256;

const OBSTACLE_REACH = 16;

const bounds = new Sphere();

/** A world's plants and rocks: meshes near the eye, pictures beyond. */
export class Flora extends Group {
  private readonly nursery: Nursery;
  private readonly tiers: PlantTier[];
  private readonly origin = new Vector3();
  private wanted: ReturnType<Nursery['commit']> = [];
  private chosenFor = '';
  /** The bases of what stands round the eye: x, y and radius. */
  private obstacles: [number, number, number][] = [];

  constructor(
    assets: readonly ProvidedAsset[],
    private readonly shared: SharedUniforms,
  ) {
    super();
    this.nursery = new Nursery(assets, shared);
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

  update(ground: Ground, outlook: Outlook, settings: LandscapeSettings): Job[] {
    const budget = BUDGETS[settings.quality];
    const jobs = this.tiers.flatMap((tier) => tier.update(ground, outlook, budget));
    const planes = outlook.frustum.planes.map(({ normal }) => normal);
    const state = JSON.stringify([
      outlook.eye,
      planes,
      settings,
      this.nursery.growths,
      this.tiers.map(({ changes }) => changes),
    ]);
    if (state !== this.chosenFor) this.chooseMeshes(outlook, budget);
    this.chosenFor = state;
    return [...jobs, ...this.nursery.jobs(this.wanted, settings.season, ground.provider)];
  }

  override dispose(): void {
    for (const part of [this.nursery, ...this.tiers]) part.dispose();
    this.removeFromParent();
  }

  private chooseMeshes(outlook: Outlook, budget: Budget): void {
    const { nursery } = this;
    const { eye } = outlook;
    const units = nursery.assets.map((_, asset) => {
      // An asset's size is known once its picture is grown.
      const height = nursery.table[4 * asset + 1];
      return height && Math.max(0.4, height) ** BY_HEIGHT * budget.plantReach * nursery.lightness[asset];
    });
    this.origin.set(eye.x, 0, eye.z).divideScalar(ORIGIN_GRID).round().multiplyScalar(ORIGIN_GRID);
    this.obstacles = [];
    nursery.uniforms.meshEye.value.copy(eye);
    for (const [asset, unit] of units.entries()) nursery.table[4 * asset + 3] = REACHES[2] * unit;
    for (const { tiles } of this.tiers) {
      for (const tile of tiles.values()) {
        if (!tile.shadows.visible) continue;
        for (const asset of tile.assets) nursery.want(asset, 0, 3);
        const reach = REACHES[2] * Math.max(...tile.assets.map((asset) => units[asset]));
        if (tile.box.distanceToPoint(eye) < reach) this.chooseIn(tile, outlook, units, budget);
      }
    }
    this.wanted = nursery.commit(this.origin);
  }

  private chooseIn({ records, x, y }: PlantTile, { eye, frustum }: Outlook, units: number[], budget: Budget): void {
    const { nursery, origin } = this;
    const sun = this.shared.sunDirection.value;
    const shadowReach = this.shared.nearShadowReach.value;
    for (let at = 0; at < records.length; at += RECORD) {
      const asset = records[at + 5];
      const dx = records[at] + x - eye.x;
      const dy = records[at + 1] - eye.y;
      const dz = records[at + 2] - y - eye.z;
      const range = Math.sqrt(dx * dx + dy * dy + dz * dz) / units[asset];
      if (!(range < REACHES[2])) continue;
      const { variants, footprint = 0 } = nursery.assets[asset];
      const height = nursery.table[4 * asset + 1];
      const tall = height * records[at + 3];
      if (footprint > 0 && height > 1 && Math.abs(dx) + Math.abs(dz) < OBSTACLE_REACH)
        this.obstacles.push([eye.x + dx, -eye.z - dz, footprint * records[at + 3]]);
      const lod = range < REACHES[0] ? 0 : range < REACHES[1] ? 1 : 2;
      const variant =
        lod < 2 ? Math.floor((records[at + 6] * budget.variants) / Math.max(budget.variants, variants.length)) : 0;
      bounds.radius = 0.6 * tall + nursery.table[4 * asset + 2] * records[at + 3];
      bounds.center.set(eye.x + dx, eye.y + dy + tall / 2, eye.z + dz);
      if (frustum.intersectsSphere(bounds)) {
        const batch = nursery.want(asset, variant, lod) ?? nursery.want(asset, 0, 2);
        // Until an asset has a mesh, its pictures come right up to the eye.
        if (!batch) nursery.table[4 * asset + 3] = 0;
        for (const copies of batch?.seen ?? []) copies.push(records, at, x - origin.x, -y - origin.z);
      }
      if (shadowReach === 0 || (lod === 2 && height < 2)) continue;
      // The shadow falls between the foot and its tip. It is wanted if any of that is near and in view.
      const length = Math.min(60, tall / Math.max(0.2, sun.y));
      bounds.center.addScaledVector(sun, -length / 4);
      bounds.radius += length / 4;
      if (bounds.distanceToPoint(eye) > shadowReach || !frustum.intersectsSphere(bounds)) continue;
      for (const copies of nursery.want(asset, variant, CASTER)?.casters ?? [])
        copies.push(records, at, x - origin.x, -y - origin.z);
    }
  }
}
