# Shrubs only in the shade of dense clusters of trees.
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
    spruce: { density: 420, spacing: 3, crown: 4, cluster: { radius: 26, spacing: 70 } }
    # Under at least two crowns, which a lone tree or the rim of a cluster does not give.
    rhododendron: { density: 1200, spacing: 1.4, shade: [2, 99], colour: "#e0508c" }
