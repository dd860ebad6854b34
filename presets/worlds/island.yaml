# A temperate island 8 km across. These are the defaults: an empty recipe builds the same world.
version: 1
seed: 1
# size: 8000            # metres; [east-west, north-south] for an oblong
# resolution: 2049      # samples on the longer side
base:
  type: noise # or { type: file, path: my-heights.tif }
  # shape: island       # island, coast or none
  # height: 590         # of the highest summit
  # plains: 0.4         # share of the land that is low and gentle
# climate:
#   wind: { from: 270 }
#   temperature: { north: 10, south: 14 }
#   precipitation: { amount: 1150 }
# season: autumn
# sites: [{ name: village, count: 3 }]
# roads: [{ between: [village] }]
# strokes: # places are metres east and north of the south-west corner; "verdure studio" draws them
#   - { brush: path, points: [[5400, 6100], [6200, 6900]], radius: 300, strength: 120 }
