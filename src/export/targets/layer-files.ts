// The tiling textures of a target's paint layers, and their part of import.json.
import { encodePng } from '../../formats/png-writer.js';
import { layerFiles, namesOf } from '../../materials/paint-layers.js';
import { writeOutput } from '../output.js';
import type { ExportContext } from './export-context.js';
import { safeNames } from './grouping.js';

/** How a target's paint layers differ from the usual. */
export interface LayerStyle {
  readonly hasSmoothness?: boolean;
  /** Whether it has no picture of each layer's weights. */
  readonly lacksWeights?: boolean;
  /** What gives each layer one colour, in a target that has such a thing. */
  readonly lacksRamps?: string;
  /** For each layer, the one that stands for it where an engine takes fewer. */
  readonly mergedInto?: readonly number[];
}

/** With the roughness of `surface` in their alpha, or what that leaves of 255. */
function withRoughness(pixels: Uint8Array, surface: Uint8Array, isInverted: boolean): Uint8Array {
  const changed = pixels.slice();
  for (let i = 0; i < changed.length; i += 4) changed[i + 3] = isInverted ? 255 - surface[i + 1] : surface[i + 1];
  return changed;
}

function noteRamps({ plan, target, session }: ExportContext, holder: string): void {
  const ramped = plan.materials.flatMap(({ name, colour, ramp }) => (ramp ? [`"${name}" into ${colour}`] : []));
  if (ramped.length > 0)
    session.warn(
      `${target}: a layer of ${holder} has one colour, so each ramp is merged: ${ramped.join(', ')}. output.albedo writes a picture with all their colours.`,
      'target-limit',
    );
}

/** A normal map's alpha is its roughness. A colour's is its height, unless the engine reads that as smoothness. */
export async function writeLayerFiles(exportContext: ExportContext, style: LayerStyle): Promise<object[]> {
  const { output, sharedAssets, session, plan } = exportContext;
  if (style.lacksRamps) noteRamps(exportContext, style.lacksRamps);
  // Engines name their assets after these files.
  const ids = safeNames(namesOf(plan.materials));
  const layers = [];
  for (const [index, texture] of (await sharedAssets.assets()).textures.entries()) {
    const { size, metres, roughness, colour, normal, surface } = texture;
    const { name, maps, ramp } = plan.materials[index];
    const pictures = {
      colour: style.hasSmoothness ? withRoughness(colour, surface, true) : colour,
      normal: withRoughness(normal, surface, false),
      ...((maps?.roughness || maps?.occlusion) && { surface }),
    };
    const files: Record<string, string> = {};
    for (const [kind, pixels] of Object.entries(pictures)) {
      files[kind] = `textures/${ids[index]}_${kind}.png`;
      const layout = { columns: size, rows: size, channels: 4, depth: 8 } as const;
      await writeOutput(output, files[kind], encodePng(pixels, layout, session.host.codecs));
    }
    const weights = style.lacksWeights ? undefined : `layers/${layerFiles(plan.materials)[index]}.png`;
    const mergedInto = style.mergedInto?.[index];
    layers.push({ name, weights, ...files, metres, roughness, hasRamp: ramp && true, mergedInto });
  }
  return layers;
}
