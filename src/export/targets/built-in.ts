// Each line registers a target. It is loaded on first use, so that a plain build does not pay for glTF's libraries.
export const BUILT_IN_TARGETS = {
  unreal: async () => (await import('./unreal.js')).unreal,
  unity: async () => (await import('./unity.js')).unity,
  godot: async () => (await import('./godot.js')).godot,
  gltf: async () => (await import('./gltf.js')).gltf,
  tiles: async () => (await import('./tiles.js')).tiles,
};
