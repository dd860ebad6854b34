# Islands in spring, in which every method meets. It needs no file of its own.
version: 1
seed: 6
size: 10000
season: spring
base:
  # Bacteria and moulds on a simulated dish draw the coasts. A branching colony makes the island of lakes.
  - { type: culture, seed: 1, simulate: { spores: 12, hours: 170 }, floor: -60, height: 220 }
  # A network that was trained on real land roughens them, and raises a range in the north.
  - { type: learned, landform: hills, scale: 0.15, meanHeight: 0, fineDetail: 0 }
  - type: learned
    landform: alps
    scale: 0.25
    meanHeight: 700
    fineDetail: 0
    mask: { type: patch, points: [[5000, 6300], [6800, 7500]], radius: 200, falloff: 1500 }
# The west wind waters one side of the range and leaves the other dry. The biomes follow.
climate:
  temperature: { north: 9, south: 16, lapse: 20 }
  wind: { from: 290 }
  precipitation: { amount: 1150 }
# Swarms lay a ridge out to sea, a crescent off the east coast, and an island in the lake.
strokes:
  - { brush: path, points: [[2750, 7150], [2500, 7900], [2700, 8600]], radius: 330, strength: 130 }
  - { brush: wander, points: [[8500, 5200]], radius: 300, strength: 110, steps: 60 }
  - { brush: grow, points: [[2900, 5550]], radius: 400, strength: 190 }
# Bred plants join the wild ones.
scatter:
  assets:
    blossom-willow:
      species: { cross: [cherry, willow], seed: 2 }
      group: woods
      density: { temperate-forest: 30, temperate-rainforest: 20 }
      cover: { edge: 1, grass: 0.1 }
      spacing: 6
      crown: 5
    scarlet-lupin: { species: { cross: [lupin, poppy], seed: 1 }, group: meadow, density: 16000, drift: 0 }
    blue-cosmos: { species: { cross: [cosmos, cornflower], seed: 1 }, group: meadow, density: 16000, drift: 0 }
