# Dense clumps of shrubs round loosely grouped trees.
version: 1
size: 240
resolution: 961
simulation: 129
base: { type: flat, height: 40 }
refine: { enabled: false }
detail: { roughness: 0 }
erosion: { enabled: false }
water: { rivers: 0, lakes: none }
climate: { temperature: { north: 11, south: 11, lapse: 0 }, precipitation: { amount: 1000, shadow: 0, lift: 0 } }
biomes: { types: { temperate-forest: { colour: "#8a9c5c", cover: { grass: 1 } } } }
scatter:
  defaults: false
  assets:
    maple:
      density: 50
      spacing: 9
      cluster: { radius: 36, spacing: 80 }
      rules: [{ attract: shrubs, distance: 9 }]
    rhododendron: { density: 2400, spacing: 1.2, cluster: { radius: 5, spacing: 11 }, colour: "#e0508c" }
