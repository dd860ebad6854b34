// Loaded on the first download, since the glTF writer is large.
import { plantsToGlb } from 'verdure/internal';
import type { PlantModel } from 'verdure/plants';

export function glbBlobOf(model: PlantModel): Blob {
  return new Blob([plantsToGlb([model]) as Uint8Array<ArrayBuffer>]);
}
