import { type Camera, CapsuleGeometry, Mesh, MeshStandardMaterial, Vector3 } from 'three';
import { fromScene, type Landscape, type Place } from 'verdure/three';

const METRES_A_SECOND = 7;
const RADIANS_A_SECOND = 2;
const HALF_HEIGHT = 0.85;
/** Where the camera trails, in the player's frame. */
const TRAIL = new Vector3(0, 2.2, 7);

/** An ordinary three.js mesh: the landscape's sun lights it, and it casts a shadow on the ground. */
export class Player extends Mesh {
  constructor(private readonly landscape: Landscape) {
    super(new CapsuleGeometry(0.3, 2 * HALF_HEIGHT - 0.6), new MeshStandardMaterial({ color: 0xd9532b }));
    this.castShadow = this.receiveShadow = true;
  }

  get place(): Place {
    return fromScene(this.position);
  }

  walk(ahead: number, left: number, seconds: number): void {
    const [width, depth] = this.landscape.provider?.size ?? [Infinity, Infinity];
    this.rotateY(left * RADIANS_A_SECOND * seconds).translateZ(-ahead * METRES_A_SECOND * seconds);
    this.position.clamp(new Vector3(1, -Infinity, 1 - depth), new Vector3(width - 1, Infinity, -1));
    this.position.y = this.groundUnder(this.position) + HALF_HEIGHT;
  }

  lead(camera: Camera): void {
    camera.position.copy(TRAIL).applyQuaternion(this.quaternion).add(this.position);
    camera.position.y = Math.max(camera.position.y, this.groundUnder(camera.position) + 1.5);
    camera.lookAt(this.position.x, this.position.y + 2, this.position.z);
  }

  private groundUnder(point: Vector3): number {
    const { x, y } = fromScene(point);
    return this.landscape.heightAt(x, y, 'surface') || 0;
  }
}
