import {
  DataTexture,
  LinearFilter,
  LinearMipmapLinearFilter,
  RepeatWrapping,
  SRGBColorSpace,
  type Texture,
} from 'three';
import type { PlantTexture } from '../plants/paint/canvas.js';
import { ALPHA_CUTOFF, type PlantMaterial } from '../plants/textures.js';

interface Level {
  readonly data: Uint8Array;
  readonly width: number;
  readonly height: number;
}

const CUTOFF = Math.ceil(255 * ALPHA_CUTOFF);
/** Filtering between texels and levels loses a little more, so each level covers slightly more than the last. */
const GAIN = 1.04;

function halved({ data, width, height }: Level): Level {
  const next = { width: Math.max(1, width >> 1), height: Math.max(1, height >> 1) };
  const half = new Uint8Array(4 * next.width * next.height);
  const [right, below] = [width > 1 ? 4 : 0, height > 1 ? 4 * width : 0];
  for (let y = 0, out = 0; y < next.height; y++) {
    for (let x = 0; x < next.width; x++) {
      for (let at = 8 * (y * width + x), end = at + 4; at < end; at++) {
        half[out++] = (data[at] + data[at + right] + data[at + below] + data[at + right + below] + 2) >> 2;
      }
    }
  }
  return { data: half, ...next };
}

/** For each alpha, the share of texels with at least that much. */
function coverageOf({ data }: Level): Float64Array {
  const shares = new Float64Array(257);
  for (let at = 3; at < data.length; at += 4) shares[data[at]] += 4 / data.length;
  for (let alpha = 255; alpha >= 0; alpha--) shares[alpha] += shares[alpha + 1];
  return shares;
}

function withCoverage(level: Level, wanted: number): Level {
  const threshold = Math.max(
    1,
    coverageOf(level).findLastIndex((share) => share >= wanted),
  );
  const data = level.data.slice();
  for (let at = 3; at < data.length; at += 4)
    data[at] = Math.min(255, Math.ceil((data[at] * (CUTOFF + 4)) / threshold));
  return { ...level, data };
}

/** Plain averaging melts twigs away at a distance and closes the gaps between leaves. These levels keep the cover. */
function cutoutLevels(first: Level): Level[] {
  const levels = [first];
  let cover = coverageOf(first)[CUTOFF];
  for (let level = first; level.width > 1 || level.height > 1; ) {
    level = halved(level);
    cover = Math.min(0.999, cover * GAIN + 0.004);
    levels.push(withCoverage(level, cover));
  }
  return levels;
}

/** Sends the material's pixels to the GPU again. */
export function refreshPlantTexture(map: Texture, { cutout, texture: { pixels, width, height } }: PlantMaterial): void {
  if (cutout) map.mipmaps = cutoutLevels({ data: pixels, width, height });
  map.needsUpdate = true;
}

function textureOf({ pixels, width, height }: PlantTexture, repeats: boolean): DataTexture {
  const map = new DataTexture(pixels, width, height);
  map.generateMipmaps = true;
  map.anisotropy = 4;
  map.minFilter = LinearMipmapLinearFilter;
  map.magFilter = LinearFilter;
  if (repeats) map.wrapS = map.wrapT = RepeatWrapping;
  map.needsUpdate = true;
  return map;
}

/** A material's pictures on the GPU. */
export interface MaterialTextures {
  readonly map: DataTexture;
  readonly normalMap?: DataTexture;
  readonly surfaceMap?: DataTexture;
}

export function createPlantTextures(source: PlantMaterial): MaterialTextures {
  const { texture, maps, cutout } = source;
  const map = Object.assign(textureOf(texture, !cutout), { colorSpace: SRGBColorSpace, generateMipmaps: !cutout });
  refreshPlantTexture(map, source);
  return {
    map,
    ...(maps && { normalMap: textureOf(maps.normal, !cutout), surfaceMap: textureOf(maps.surface, !cutout) }),
  };
}

/** The textures of a model's materials. Disposing of them gives them back. */
export interface BorrowedTextures {
  readonly materials: readonly MaterialTextures[];
  dispose(): void;
}

/** Lends one set of textures to all models that are painted alike, and frees it when the last has done. */
export class SharedTextures {
  private readonly lent = new Map<string, { readonly materials: MaterialTextures[]; users: number }>();

  borrow(painting: string, sources: readonly PlantMaterial[]): BorrowedTextures {
    const key = `${sources.map(({ name }) => name)} ${painting}`;
    const loan = this.lent.get(key) ?? { materials: sources.map(createPlantTextures), users: 0 };
    this.lent.set(key, loan);
    loan.users++;
    return {
      materials: loan.materials,
      dispose: (): void => {
        if (--loan.users > 0) return;
        this.lent.delete(key);
        for (const texture of loan.materials.flatMap(Object.values)) texture.dispose();
      },
    };
  }
}
