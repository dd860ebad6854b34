# A rainforest coast under steep ranges.
version: 1
seed: 1
size: 32000
base:
  type: noise
  shape: coast
  seaward: 120
  land: 0.8
  height: 1900
  plains: 0.14
climate:
  temperature: { north: 28, south: 29, lapse: 4.4 }
  wind: { from: 110 }
  precipitation: { amount: 2100, shadow: 0.7 }
biomes:
  types:
    # The default low, knobbly hills suit plains; on ranges they would hide the spurs.
    rainforest: { landform: { relief: 0.9, dissection: 0.8 } }
    tropical-forest: { landform: { relief: 1.5, dissection: 0.8 } }
erosion:
  scale: 1050
  steepness: 30
  hardness: 1.5
  restAngle: 42
  sediment: 0.3
  basins: 0.3
  # Deep soil under closed forest softens the smallest gullies.
  dissection: 0.4
  creep: 3
