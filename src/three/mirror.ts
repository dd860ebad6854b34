import {
  type Camera,
  Frustum,
  HalfFloatType,
  LinearMipmapLinearFilter,
  Matrix4,
  Mesh,
  PerspectiveCamera,
  Plane,
  Scene,
  Sphere,
  Vector3,
  Vector4,
  type WebGLRenderer,
  WebGLRenderTarget,
} from 'three';
import { smoothstep } from '../core/maths.js';
import type { Chunk } from './chunk.js';
import { POOL_STEP } from './chunk-data.js';
import { CLIP_TO_MAP } from './far-shadows.js';
import type { CameraView } from './ground.js';
import type { SharedUniforms } from './uniforms.js';

const ORIGIN = new Sphere();
/** The mirror fades in as the water in view grows between these solid angles. */
const [LEAST_WATER, AMPLE_WATER] = [1e-4, 5e-4];
/** From this many metres up, water mirrors little but sky, and the view needs its draw calls for the land. */
const HIGHEST_EYE = 600;
/** Ripples mirror what lies a little outside the picture, so the mirror's view is this much wider. */
const OVERSCAN = 1.12;
/** The most samples of a chunk's water that are looked at in a frame. */
const POOLS_A_CHUNK = 200;

/** The level of most of the water in view, and the solid angle of all of it. */
export function waterInView(leaves: readonly Chunk[], { eye, frustum }: CameraView): { level: number; angle: number } {
  const seen: [level: number, angle: number][] = [];
  const place = new Vector3();
  for (const { data, box, spacing } of leaves) {
    if (!data?.pools.length || !frustum.intersectsBox(box)) continue;
    const { pools } = data;
    // An odd step does not fall into line with the rows.
    const step = Math.floor(pools.length / 3 / POOLS_A_CHUNK) | 1;
    const area = step * (POOL_STEP * spacing) ** 2;
    for (let at = 0; at < pools.length; at += 3 * step) {
      place.set(box.min.x + pools[at], pools[at + 1], box.min.z + pools[at + 2]);
      if (place.y >= eye.y || !frustum.containsPoint(place)) continue;
      const angle = (area * (eye.y - place.y)) / (place.distanceToSquared(eye) + area) ** 1.5;
      const last = seen.at(-1);
      if (last?.[0] === place.y) last[1] += angle;
      else seen.push([place.y, angle]);
    }
  }
  const angle = seen.reduce((sum, [, part]) => sum + part, 0);
  let left = angle / 2;
  for (const [level, part] of seen.sort(([a], [b]) => a - b)) {
    left -= part;
    if (left <= 0) return { level, angle };
  }
  return { level: 0, angle };
}

/** The world as seen from under one water level. Water at other levels makes do with the same image. */
export class Mirror {
  private readonly target = new WebGLRenderTarget(1, 1, {
    type: HalfFloatType,
    generateMipmaps: true,
    minFilter: LinearMipmapLinearFilter,
  });
  private readonly camera = new PerspectiveCamera();
  private readonly scene = new Scene();

  constructor(private readonly shared: SharedUniforms) {}

  /** `meshes` gives what can be seen in a frustum. `share` is the image's side, over that of the picture. */
  draw(
    renderer: WebGLRenderer,
    from: Camera,
    { level, angle }: ReturnType<typeof waterInView>,
    meshes: (frustum: Frustum) => Mesh[],
    share: number,
  ): void {
    const { shared, camera, target, scene } = this;
    const viewport = renderer.getCurrentViewport(new Vector4());
    const [columns, rows] = [viewport.z, viewport.w].map((side) => Math.ceil(share * side));
    const above = from.getWorldPosition(new Vector3()).y - level;
    const strength = smoothstep(LEAST_WATER, AMPLE_WATER, angle) * smoothstep(HIGHEST_EYE, HIGHEST_EYE / 2, above);
    shared.mirror.value.set(level, strength, rows);
    if (shared.mirror.value.y === 0) return;
    target.setSize(columns, rows);
    const frustum = this.aim(from, level);
    // Copies stand in, so that the originals stay where they are in the scene.
    for (const { geometry, material, position, renderOrder } of meshes(frustum)) {
      const copy = Object.assign(new Mesh(geometry, material), { renderOrder, frustumCulled: false });
      copy.position.copy(position);
      // three.js sorts by this, and could not find it for a mesh that has no positions.
      scene.add(Object.assign(copy, { boundingSphere: ORIGIN }));
    }
    const before = renderer.getRenderTarget();
    shared.mirrorMap.value = null;
    shared.mirroring.value = 1;
    renderer.setRenderTarget(target);
    renderer.clear();
    renderer.render(scene, camera);
    renderer.setRenderTarget(before);
    shared.mirroring.value = 0;
    shared.mirrorMap.value = target.texture;
    scene.clear();
  }

  dispose(): void {
    this.target.dispose();
  }

  private aim(from: Camera, level: number): Frustum {
    const { camera } = this;
    // Mirrored in the water, and again from left to right, so that triangles keep their winding.
    const flipped = new Matrix4().makeTranslation(0, 2 * level, 0).scale(new Vector3(1, -1, 1));
    flipped.multiply(from.matrixWorld).scale(new Vector3(-1, 1, 1));
    flipped.decompose(camera.position, camera.quaternion, camera.scale);
    camera.updateMatrixWorld();
    const projection = camera.projectionMatrix.makeScale(1 / OVERSCAN, 1 / OVERSCAN, 1).multiply(from.projectionMatrix);
    const toClip = projection.clone().multiply(camera.matrixWorldInverse);
    const fromEye = new Matrix4().copyPosition(from.matrixWorld);
    this.shared.mirrorMatrix.value.copy(CLIP_TO_MAP).multiply(toClip).multiply(fromEye);

    // The near plane is laid on the water, which cuts off all below it (Lengyel, "Oblique View Frustum Depth Projection").
    const { normal, constant } = new Plane(new Vector3(0, 1, 0), -level).applyMatrix4(camera.matrixWorldInverse);
    const cut = new Vector4(normal.x, normal.y, normal.z, constant);
    const corner = new Vector4(Math.sign(cut.x), Math.sign(cut.y), 1, 1).applyMatrix4(projection.clone().invert());
    cut.multiplyScalar(2 / Math.abs(cut.dot(corner)));
    for (let column = 0; column < 4; column++)
      projection.elements[4 * column + 2] = cut.getComponent(column) - projection.elements[4 * column + 3];
    return new Frustum().setFromProjectionMatrix(toClip);
  }
}
