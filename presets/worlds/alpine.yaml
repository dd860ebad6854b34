# High inland mountains with snow, glacial troughs and lakes.
version: 1
seed: 1
size: 30000
base:
  type: noise
  shape: none
  floor: 700
  height: 2550
  plains: 0
climate:
  temperature: { north: 11, south: 13, lapse: 6.5 }
  wind: { from: 300 }
  precipitation: { amount: 1200, shadow: 0.4, lift: 0.6 }
erosion:
  scale: 1100
  steepness: 32
