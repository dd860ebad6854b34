import { DataArrayTexture, LinearFilter, LinearMipmapLinearFilter, NoColorSpace, SRGBColorSpace } from 'three';
import type { Impostor } from '../plants/impostor.js';
import type { PlantTexture } from '../plants/paint/canvas.js';

/** Layers are added this many at a time, since each growth sends the whole array to the GPU again. */
const LAYERS_A_STEP = 6;

type Slot = { value: DataArrayTexture | null };

function setLayer(slot: Slot, layer: number, { width, height, pixels }: PlantTexture, colorSpace: string): void {
  const old = slot.value;
  if (!old || layer >= old.image.depth) {
    const data = new Uint8Array((layer + LAYERS_A_STEP) * pixels.length);
    data.set(old?.image.data ?? []);
    old?.dispose();
    const filters = { minFilter: LinearMipmapLinearFilter, magFilter: LinearFilter, generateMipmaps: true };
    slot.value = Object.assign(new DataArrayTexture(data, width, height, layer + LAYERS_A_STEP), filters, {
      colorSpace,
    });
  }
  const texture = slot.value as DataArrayTexture;
  texture.image.data?.set(pixels, layer * pixels.length);
  texture.needsUpdate = true;
}

/** The impostors of one size, a layer each. */
export class ImpostorAtlas {
  readonly uniforms: Record<'impostorMap' | 'impostorNormalMap', Slot> = {
    impostorMap: { value: null },
    impostorNormalMap: { value: null },
  };
  private layers = 0;

  /** `side` is the pixels of one picture. */
  constructor(readonly side: number) {}

  /** Puts an impostor in a layer, by default a new one, and returns that. */
  put({ colours, normals }: Impostor, layer: number = this.layers++): number {
    setLayer(this.uniforms.impostorMap, layer, colours, SRGBColorSpace);
    setLayer(this.uniforms.impostorNormalMap, layer, normals, NoColorSpace);
    return layer;
  }

  dispose(): void {
    for (const { value } of Object.values(this.uniforms)) value?.dispose();
  }
}
