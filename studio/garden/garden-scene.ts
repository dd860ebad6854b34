import {
  CircleGeometry,
  Color,
  DataTexture,
  DirectionalLight,
  Fog,
  Group,
  HemisphereLight,
  LinearFilter,
  LinearMipmapLinearFilter,
  Mesh,
  MeshBasicMaterial,
  MeshLambertMaterial,
  RepeatWrapping,
  RingGeometry,
  Scene,
  SRGBColorSpace,
  Vector3,
} from 'three';
import type { PaintLayer, Season } from 'verdure';
import { layerTexture } from 'verdure/internal';
import type { Planting } from 'verdure/plants';
import { disposePlant, LivingPlantMesh } from 'verdure/three';
import { fullExtent, type PlantSize } from './garden-state.js';

interface Bed {
  readonly group: Group;
  readonly mesh: LivingPlantMesh;
  readonly soil: Mesh<CircleGeometry, MeshLambertMaterial>;
}

const SKY = 0xc3d3dc;
const LAWN_RADIUS = 600;
const SUN = new Vector3(-0.55, 0.9, 0.6).normalize();
const LAWN_TINTS = { spring: 0xd8f0b8, summer: 0xc8dcb0, autumn: 0xe8d098, winter: 0xd0c4b4 };

function groundTexture(layer: PaintLayer, metresAcross: number): DataTexture {
  const { size, metres, colour } = layerTexture(layer, 256);
  const texture = new DataTexture(colour, size, size);
  const filters = {
    magFilter: LinearFilter,
    minFilter: LinearMipmapLinearFilter,
    generateMipmaps: true,
    anisotropy: 4,
  };
  Object.assign(texture, filters, { wrapS: RepeatWrapping, wrapT: RepeatWrapping, colorSpace: SRGBColorSpace });
  texture.repeat.setScalar(metresAcross / metres);
  texture.needsUpdate = true;
  return texture;
}

/** Flat things lie on the lawn in the order given, since depth could not tell them apart. */
function laid<Flat extends Mesh<CircleGeometry | RingGeometry, MeshLambertMaterial | MeshBasicMaterial>>(
  flat: Flat,
  order: number,
): Flat {
  flat.rotation.x = -Math.PI / 2;
  Object.assign(flat.material, { depthTest: order === 0, depthWrite: order === 0 });
  return Object.assign(flat, { receiveShadow: true, renderOrder: order - 10 });
}

function soilRadius({ radius }: PlantSize): number {
  return 0.07 + 0.18 * Math.sqrt(radius);
}

/** A lawn with a patch of soil for each plant. Wet soil is darker. */
export class GardenScene extends Scene {
  private readonly beds: Map<Planting, Bed> = new Map();
  private readonly sun: DirectionalLight = new DirectionalLight(0xfff3e0, 2.7);
  private readonly mist: Fog = new Fog(SKY);
  private readonly earth: DataTexture = groundTexture('dirt', 1);
  private readonly lawn: Mesh<CircleGeometry, MeshLambertMaterial> = laid(
    new Mesh(
      new CircleGeometry(LAWN_RADIUS, 24),
      new MeshLambertMaterial({ map: groundTexture('grass', 5 * LAWN_RADIUS) }),
    ),
    0,
  );
  private readonly ring: Mesh<RingGeometry, MeshBasicMaterial> = laid(
    new Mesh(new RingGeometry(1, 1.05, 64), new MeshBasicMaterial({ color: 0xf3ffe9 })),
    2,
  );

  constructor(shadowPixels: number) {
    super();
    Object.assign(this, { background: new Color(SKY), fog: this.mist });
    this.sun.castShadow = true;
    Object.assign(this.sun.shadow, { bias: -0.001, intensity: 0.8, radius: 2 }).mapSize.setScalar(shadowPixels);
    this.add(this.sun, this.sun.target, new HemisphereLight(0xdfeaff, 0xa8a484, 1.7), this.lawn, this.ring);
  }

  sync(plantings: readonly Planting[], chosen: Planting | undefined, season: Season): void {
    for (const planting of this.beds.keys()) if (!plantings.includes(planting)) this.clearBed(planting);
    for (const planting of plantings) {
      const { mesh, soil } = this.beds.get(planting) ?? this.dig(planting);
      mesh.sync();
      soil.material.color.setScalar(1 - 0.6 * planting.plant.state.water);
    }
    this.lawn.material.color.set(LAWN_TINTS[season]);
    this.ring.visible = chosen !== undefined;
    if (!chosen) return;
    this.ring.position.set(chosen.x, 0, chosen.z);
    this.ring.scale.setScalar(soilRadius(fullExtent(chosen)));
  }

  /** Fits the shadows and the haze to what the camera looks at, from a daisy to a redwood. */
  focus(centre: Vector3, distance: number): void {
    const reach = 1.2 * distance;
    const depth = Math.max(3 * reach, 50);
    this.sun.target.position.copy(centre);
    this.sun.position.copy(centre).addScaledVector(SUN, depth);
    this.sun.shadow.bias = (-0.004 * reach) / depth;
    Object.assign(this.sun.shadow.camera, {
      left: -reach,
      right: reach,
      top: reach,
      bottom: -reach,
      near: 0,
      far: 2 * depth,
    });
    this.sun.shadow.camera.updateProjectionMatrix();
    Object.assign(this.mist, { near: 1.25 * distance, far: Math.min(LAWN_RADIUS, 5 * distance + 1) });
  }

  /** All that can be clicked: each plant, and its soil. */
  targets(): Map<Mesh, Planting> {
    return new Map(
      [...this.beds].flatMap(([planting, { mesh, soil }]) => [mesh, soil].map((part) => [part, planting] as const)),
    );
  }

  release(): void {
    for (const planting of this.beds.keys()) this.clearBed(planting);
    for (const part of [this.lawn, this.ring].flatMap(({ geometry, material }) => [geometry, material])) part.dispose();
    for (const part of [this.earth, this.lawn.material.map, this.sun]) part?.dispose();
  }

  private dig(planting: Planting): Bed {
    const mesh = new LivingPlantMesh(planting.plant);
    const soil = laid(
      new Mesh(new CircleGeometry(soilRadius(fullExtent(planting)), 40), new MeshLambertMaterial({ map: this.earth })),
      1,
    );
    const bed = { mesh, soil, group: new Group().add(mesh, soil) };
    bed.group.position.set(planting.x, 0, planting.z);
    this.add(bed.group);
    this.beds.set(planting, bed);
    return bed;
  }

  private clearBed(planting: Planting): void {
    const { group, mesh, soil } = this.beds.get(planting) as Bed;
    this.remove(group);
    disposePlant(mesh);
    for (const part of [soil.geometry, soil.material]) part.dispose();
    this.beds.delete(planting);
  }
}
