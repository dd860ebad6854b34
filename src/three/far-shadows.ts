import {
  DepthTexture,
  LessEqualCompare,
  LinearFilter,
  Matrix4,
  type Object3D,
  OrthographicCamera,
  RedFormat,
  Scene,
  Vector3,
  type WebGLRenderer,
  WebGLRenderTarget,
} from 'three';
import { snapAcross } from './daylight.js';
import type { SharedUniforms } from './uniforms.js';

export const CLIP_TO_MAP: Matrix4 = new Matrix4().makeTranslation(0.5, 0.5, 0.5).scale(new Vector3(0.5, 0.5, 0.5));

/** A second shadow map for distant trees. It is drawn again only when they, the sun or its place have changed. */
export class FarShadows {
  /** Set it when the casters change. */
  stale = true;
  private target: WebGLRenderTarget | undefined;
  private readonly camera = new OrthographicCamera();
  private readonly middle = new Vector3(Infinity, 0, 0);
  private radius = 0;
  /** A renderer makes its tables anew when a lost context comes back. */
  private drawnBy: WebGLRenderer['properties'] | undefined;

  constructor(private readonly shared: SharedUniforms) {}

  /** Covers about `radius` metres round `middle`. */
  draw(renderer: WebGLRenderer, casters: () => Object3D[], middle: Vector3, radius: number, size: number): void {
    const moved = middle.distanceTo(this.middle) > 0.2 * radius || Math.abs(Math.log(radius / this.radius)) > 0.35;
    if (this.target?.width !== size) this.allocate(size);
    else if (!this.stale && !moved && this.drawnBy === renderer.properties) return;
    this.drawnBy = renderer.properties;
    const { camera, shared } = this;
    const sun = shared.sunDirection.value;
    if (moved) {
      this.radius = 2 ** (Math.round(2 * Math.log2(radius)) / 2);
      snapAcross(this.middle.copy(middle), sun, (2 * this.radius) / size);
    }
    const half = this.radius;
    Object.assign(camera, { left: -half, right: half, bottom: -half, top: half, near: -4 * half, far: 4 * half });
    camera.position.copy(this.middle);
    camera.lookAt(this.middle.clone().sub(sun));
    camera.updateProjectionMatrix();
    camera.updateMatrixWorld();
    shared.farShadowMatrix.value
      .copy(CLIP_TO_MAP)
      .multiply(camera.projectionMatrix)
      .multiply(camera.matrixWorldInverse);

    const scene = new Scene();
    for (const caster of casters()) scene.add(caster);
    shared.farShadows.value = Number(scene.children.length > 0);
    const before = renderer.getRenderTarget();
    renderer.setRenderTarget(this.target as WebGLRenderTarget);
    renderer.clear();
    renderer.render(scene, camera);
    renderer.setRenderTarget(before);
    this.stale = false;
  }

  dispose(): void {
    this.target?.depthTexture?.dispose();
    this.target?.dispose();
  }

  private allocate(size: number): void {
    this.dispose();
    const depthTexture = new DepthTexture(size, size);
    depthTexture.compareFunction = LessEqualCompare;
    depthTexture.minFilter = depthTexture.magFilter = LinearFilter;
    this.target = new WebGLRenderTarget(size, size, { depthTexture, format: RedFormat });
    this.shared.farShadowMap.value = depthTexture;
  }
}
