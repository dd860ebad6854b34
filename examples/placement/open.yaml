# Tight clusters of shrubs in the open between trees.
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
    oak:
      density: 14
      spacing: 16
      rules: [{ repel: shrubs, distance: 11 }]
    rhododendron: { density: 2600, spacing: 1.1, shade: avoids, cluster: { radius: 5, spacing: 24 }, colour: "#e0508c" }
