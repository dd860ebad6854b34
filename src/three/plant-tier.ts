import { Group, type IUniform, type ShaderMaterial, Vector2 } from 'three';
import type { AssetMeshes } from './asset-meshes.js';
import type { CameraView, GroundChunks } from './ground.js';
import type { LoadTask } from './loader.js';
import { PlantTile } from './plant-tile.js';
import { type Rectangle, rectanglesOverlap } from './provider.js';
import type { RenderBudget } from './settings.js';
import { impostorMaterials } from './shaders/impostors.js';
import type { TierName } from './tiers.js';
import type { SharedUniforms } from './uniforms.js';

/** In metres, at `plantReach` 1: the side of a tile, where thinning starts, where the last are gone, and the room for a plant's top. */
const TIERS: Readonly<Record<TierName, { side: number; full: number; reach: number; room: number }>> = {
  tall: { side: 1024, full: 3200, reach: 16_000, room: 60 },
  middling: { side: 128, full: 140, reach: 300, room: 12 },
  low: { side: 32, full: 36, reach: 75, room: 4 },
};

/** In a wood, near trees hide the far ones and need the triangles, so thinning starts this much nearer. */
const HIDDEN_BY_WOODS = 0.9;

/** The tiles round the eye for classes of about one size. */
export class PlantTier extends Group {
  readonly tiles = new Map<string, PlantTile>();
  /** Rises whenever instances come, go or move. */
  changes = 0;
  private readonly reach = { value: new Vector2() };

  constructor(
    readonly size: TierName,
    private readonly classes: string[],
    private readonly nursery: AssetMeshes,
    private readonly shared: SharedUniforms,
  ) {
    super();
  }

  /** `enclosure` is how far trees close round the eye, from 0 to 1. */
  update(ground: GroundChunks, { eye, frustum }: CameraView, budget: RenderBudget, enclosure: number): LoadTask[] {
    const { size } = ground.provider;
    const tier = TIERS[this.size];
    const side = this.size === 'tall' && size && Math.max(...size) <= 4096 ? tier.side / 2 : tier.side;
    const near = this.squaresNear(ground, eye, side, tier.reach * budget.plantReach);
    const most = this.size === 'tall' ? Math.round((budget.forestArea * 1e6) / side ** 2) : Infinity;
    const reach = near[most]?.range ?? tier.reach * budget.plantReach;
    const hidden = this.size === 'tall' ? HIDDEN_BY_WOODS * enclosure : 0;
    const full = tier.full * budget.plantReach * (1 - hidden);
    this.reach.value.set(full, reach);

    const jobs: LoadTask[] = [];
    const kept = new Set<PlantTile>();
    for (const { x, y, range } of near.slice(0, most)) {
      const key = `${x} ${y} ${side}`;
      const tile = this.tiles.get(key) ?? new PlantTile(x, y, side, this.materials());
      if (!this.tiles.has(key)) this.add(tile.pictures);
      this.tiles.set(key, tile);
      kept.add(tile);
      if (tile.freshness.stale)
        jobs.push({ subject: tile, urgency: 9 + 1 / (1 + range / side), run: () => this.load(tile, ground) });
      if (tile.unseated) {
        tile.seat(ground, this.nursery.forms, tier.room);
        this.changes++;
      }
      tile.show(1.05 * (full / tile.box.distanceToPoint(eye)) ** 2, frustum.intersectsBox(tile.box));
    }
    // A few tiles out of reach are kept, in case the eye turns back.
    let spare = this.tiles.size - kept.size - 16;
    for (const [key, tile] of this.tiles) {
      if (kept.has(tile)) continue;
      tile.show(0, false);
      if (spare-- <= 0) continue;
      tile.dispose();
      this.tiles.delete(key);
    }
    return jobs;
  }

  mark(state: 'stale' | 'unseated', area?: Rectangle): void {
    for (const tile of this.tiles.values()) {
      if (area && !rectanglesOverlap(tile, area, -1e-6)) continue;
      if (state === 'stale') tile.freshness.spoil();
      else tile.unseated = true;
    }
  }

  override dispose(): void {
    for (const tile of this.tiles.values()) tile.dispose();
  }

  private materials(): (own: Record<string, IUniform>) => ShaderMaterial[] {
    const { shared, nursery, size, reach } = this;
    const uniforms = { ...nursery.uniforms, ...nursery.atlases[size].uniforms, reach };
    return (own) => impostorMaterials(shared, { ...uniforms, ...own }, size === 'low');
  }

  /** The squares within `reach` that have any land, nearest first. */
  private squaresNear(
    ground: GroundChunks,
    eye: CameraView['eye'],
    side: number,
    reach: number,
  ): { x: number; y: number; range: number }[] {
    const squares: { x: number; y: number; range: number }[] = [];
    const first = (middle: number): number => Math.floor((middle - reach) / side) * side;
    for (let y = first(-eye.z); y < reach - eye.z; y += side) {
      for (let x = first(eye.x); x < eye.x + reach; x += side) {
        if (!ground.contains(x + 1e-6, y + 1e-6)) continue;
        const [east, north] = [Math.min(Math.max(eye.x, x), x + side), Math.min(Math.max(-eye.z, y), y + side)];
        const rise = Math.max(0, eye.y - ground.heightAt(east, north) - 0.15 * side);
        const range = Math.hypot(east - eye.x, north + eye.z, rise);
        if (range < reach && ground.hasLand(x, y, side)) squares.push({ x, y, range });
      }
    }
    return squares.sort((a, b) => a.range - b.range);
  }

  private async load(tile: PlantTile, { provider }: GroundChunks): Promise<void> {
    const { x, y } = tile;
    // A tile may be many times the size of a small world.
    const width = Math.min(tile.width, Math.max(...(provider.size ?? [Infinity])));
    await tile.freshness.renew(async () => {
      // The view seats them itself, so the provider may do that coarsely.
      const area = { x, y, width, height: width, spacing: width / 8 };
      const instances = await provider.instances?.(area, { classes: this.classes, full: true });
      if (instances) tile.fill(instances, this.nursery.forms);
    });
  }
}
