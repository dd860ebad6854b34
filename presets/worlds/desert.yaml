# Mesas, dry valleys and a sand sea.
version: 1
seed: 1
size: 16000
base:
  type: noise
  shape: none
  style: fbm
  floor: 300
  height: 380
  plains: 0.4
climate:
  temperature: { north: 25, south: 27, lapse: 7 }
  wind: { from: 105 }
  precipitation: { amount: 130 }
biomes:
  types:
    desert: { relief: { type: learned, landform: desert, scale: 0.4, relief: 1.2, fineDetail: 0 } }
erosion:
  hardness: 0.6
  steepness: 24
  strata: 1.3
scatter: { flora: americas }
