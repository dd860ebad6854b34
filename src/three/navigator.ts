import { type PerspectiveCamera, Ray, Vector3 } from 'three';
import { InputError } from '../core/errors.js';
import { clamp, RADIANS_PER_DEGREE } from '../core/maths.js';
import type { Landscape } from './landscape.js';
import { fromScene, type Place, toScene, type WorldProvider } from './provider.js';

/** How the camera moves: round a point, freely, or on foot. */
export type ControlMode = 'orbit' | 'fly' | 'walk';

/** The eye's place, its compass heading, and its degrees above the horizon. */
export interface Pose extends Place {
  readonly heading: number;
  readonly pitch: number;
}

/** The camera of a `WorldView`, which mouse, touch and keyboard also move. It never goes under the ground. */
export interface ViewControls {
  mode: ControlMode;
  pose: Pose;
  /** False leaves the left button and a single finger to a brush. */
  primary: boolean;
  /** False ignores mouse, touch and keyboard. */
  enabled: boolean;
  /** Shows the whole world from the south. */
  overview(): void;
  /** Stands at a place, on foot, facing a compass heading. */
  walkAt(x: number, y: number, heading?: number): void;
  /** Moves for `seconds` at these shares of the usual speed, which in the air grows with height. */
  travel(ahead: number, right: number, up: number, seconds: number): void;
}

const EYE_HEIGHT = 1.7;
const MODES: readonly ControlMode[] = ['orbit', 'fly', 'walk'];
const ELBOW_ROOM = 0.8;
const WALKING_SPEED = 5;
const UP = new Vector3(0, 1, 0);

function directionOf({ heading, pitch }: Pick<Pose, 'heading' | 'pitch'>): Vector3 {
  return new Vector3().setFromSphericalCoords(
    1,
    (90 - pitch) * RADIANS_PER_DEGREE,
    (180 - heading) * RADIANS_PER_DEGREE,
  );
}

/** The moves of a camera over a landscape. It never goes under the ground. */
export class Navigator {
  private current: Pose = { x: 0, y: 0, z: 100, heading: 0, pitch: -30 };
  private style: ControlMode = 'orbit';
  private world: WorldProvider | undefined;
  private pivot: Vector3 | undefined;

  constructor(
    protected readonly camera: PerspectiveCamera,
    private readonly landscape: Pick<Landscape, 'heightAt' | 'pick' | 'clearOf'>,
    protected readonly onChange: () => void,
  ) {}

  get mode(): ControlMode {
    return this.style;
  }

  /** Walking starts at the ground in the middle of the view, and orbiting from a walk steps back to see that spot. */
  set mode(mode: ControlMode) {
    if (!MODES.includes(mode)) throw new InputError(`mode must be one of ${MODES.join(', ')}, not "${mode}"`);
    const [before, focus] = [this.style, fromScene(this.focus())];
    if (mode === before) return;
    this.style = mode;
    if (mode === 'walk') this.walkAt(focus.x, focus.y);
    else if (before === 'walk' && mode === 'orbit') this.lookAt(this.eye, 160, { ...this.current, pitch: -25 });
  }

  get pose(): Pose {
    return this.current;
  }

  set pose({ x, y, z, heading, pitch }: Pose) {
    if (![x, y, z, heading, pitch].every(Number.isFinite))
      throw new InputError('a pose needs a finite x, y, z, heading and pitch');
    this.pivot = undefined;
    this.current = { x, y, z, heading: ((heading % 360) + 360) % 360, pitch: clamp(pitch, -89.9, 89.9) };
    this.apply();
    this.onChange();
  }

  /** Tells it the world that it moves over. */
  enter(world: WorldProvider, keepPose: boolean): void {
    this.world = world;
    if (!keepPose) this.overview();
  }

  overview(): void {
    if (this.style === 'walk') this.style = 'orbit';
    const { size, heightRange = [0, 0], seaLevel = -Infinity } = this.world ?? {};
    const [width, depth] = size ?? [4000, 4000];
    const low = Math.max(heightRange[0], Math.min(seaLevel, heightRange[1]));
    const look = { heading: width > 2 * depth ? 10 : 20, pitch: -33 };
    const tangent = Math.tan((this.camera.fov * RADIANS_PER_DEGREE) / 2);
    // An island's shores lie well inside its map; other worlds fill theirs to the corners.
    const fill = heightRange[0] < seaLevel ? 0.57 : 0.98;
    const across = (0.56 * width + 0.12 * depth) / (tangent * this.camera.aspect) + 0.2 * depth;
    const along = (0.33 * depth + 0.06 * width + 0.3 * (heightRange[1] - low)) / tangent + 0.3 * depth;
    const middle = size
      ? toScene(0.47 * width, 0.39 * depth, low + 0.15 * (heightRange[1] - low))
      : toScene(0, 0, heightRange[1]);
    this.lookAt(middle, fill * Math.max(across, along), look);
  }

  walkAt(x: number, y: number, heading: number = this.current.heading): void {
    this.style = 'walk';
    this.pose = { x, y, z: this.world?.heightRange[1] ?? 0, heading, pitch: 0 };
  }

  /** Puts the camera at the pose, on or over the ground as it is drawn now. */
  apply(): void {
    const { camera, style } = this;
    let { x, y, z } = this.current;
    if (style === 'walk') [x, y] = this.landscape.clearOf(x, y, ELBOW_ROOM);
    if (style === 'walk' && this.world?.size)
      [x, y] = [x, y].map((at, axis) => clamp(at, 0, this.world?.size?.[axis] ?? at));
    const ground = this.landscape.heightAt(x, y, 'surface');
    if (!Number.isNaN(ground)) z = style === 'walk' ? ground + EYE_HEIGHT : Math.max(z, ground + 1);
    this.current = { ...this.current, x, y, z };
    toScene(x, y, z, camera.position);
    camera.rotation.set(this.current.pitch * RADIANS_PER_DEGREE, -this.current.heading * RADIANS_PER_DEGREE, 0, 'YXZ');
    camera.near = clamp(0.03 * (z - ground || 0), 0.15, 0.01 * this.span);
    camera.far = 8 * this.span + 20_000;
    camera.updateProjectionMatrix();
    camera.updateMatrixWorld();
  }

  /** Turns by these degrees: round the middle of the view in orbit, and on the spot otherwise. */
  turn(heading: number, pitch: number): void {
    const look = { heading: this.current.heading + heading, pitch: this.current.pitch + pitch };
    if (this.style === 'orbit') {
      const pivot = this.focus();
      this.lookAt(pivot, pivot.distanceTo(this.eye), {
        ...look,
        pitch: clamp(look.pitch, -89.9, Math.max(-2, this.current.pitch)),
      });
    } else {
      this.pose = { ...this.current, ...look };
    }
  }

  /** Drags the ground by these shares of the view's height, to the right and down. */
  pan(right: number, down: number): void {
    const pivot = this.focus();
    const metres = 2 * Math.tan((this.camera.fov * RADIANS_PER_DEGREE) / 2) * pivot.distanceTo(this.eye);
    const ahead = directionOf({ ...this.current, pitch: 0 });
    const slant = Math.max(0.35, Math.abs(Math.sin(this.current.pitch * RADIANS_PER_DEGREE)));
    const shift = new Vector3().crossVectors(UP, ahead).multiplyScalar(right * metres);
    this.shift(shift.addScaledVector(ahead, (down * metres) / slant));
    this.pivot = pivot.add(shift);
  }

  /** Multiplies the distance to `towards`, or to the middle of the view. */
  zoom(factor: number, towards?: Place | null): void {
    const target = towards ? toScene(towards.x, towards.y, towards.z) : this.focus();
    const distance = target.distanceTo(this.eye);
    const wanted = clamp(distance * factor, Math.min(distance, 3), Math.max(distance, 4 * this.span));
    this.shift(this.eye.sub(target).multiplyScalar(wanted / (distance || 1) - 1));
  }

  travel(ahead: number, right: number, up: number, seconds: number): void {
    const { x, y, z } = this.current;
    const altitude = Math.max(0, z - this.landscape.heightAt(x, y, 'surface') || 0);
    const speed = this.style === 'walk' ? WALKING_SPEED : 12 + 0.8 * altitude;
    const level = directionOf({ ...this.current, pitch: 0 });
    const move = new Vector3().crossVectors(level, UP).multiplyScalar(right).addScaledVector(UP, up);
    move.addScaledVector(this.style === 'fly' ? directionOf(this.current) : level, ahead);
    this.shift(move.multiplyScalar(speed * seconds));
  }

  /** Makes the next turn find its pivot afresh. */
  protected release(): void {
    this.pivot = undefined;
  }

  private get eye(): Vector3 {
    return toScene(this.current.x, this.current.y, this.current.z);
  }

  private get span(): number {
    return Math.max(...(this.world?.size ?? [8000]));
  }

  private shift(by: Vector3): void {
    this.pose = { ...this.current, ...fromScene(this.eye.add(by)) };
  }

  private lookAt(target: Vector3, distance: number, look: Pick<Pose, 'heading' | 'pitch'>): void {
    this.pose = { ...look, ...fromScene(target.clone().addScaledVector(directionOf(look), -distance)) };
    this.pivot = target;
  }

  /** The ground in the middle of the view; where there is none, a point about as low as the ground below. */
  private focus(): Vector3 {
    if (this.pivot) return this.pivot.clone();
    const ray = new Ray(this.eye, directionOf(this.current));
    const hit = this.landscape.pick(ray);
    if (hit) return toScene(hit.x, hit.y, hit.z);
    const { x, y, z } = this.current;
    const altitude = Math.max(5, z - this.landscape.heightAt(x, y, 'surface') || 100);
    return ray.at(altitude / Math.max(0.15, -ray.direction.y), new Vector3());
  }
}
