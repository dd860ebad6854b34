# High inland mountains with snow, glacial troughs and lakes.
version: 1
seed: 1
size: 30000
base:
  type: noise
  shape: none
  floor: 550
  height: 3000
  plains: 0
climate:
  temperature: { north: 12, south: 14, lapse: 6.2 }
  wind: { from: 300 }
  precipitation: { amount: 1200, shadow: 0.4, lift: 0.6 }
erosion:
  scale: 1100
  steepness: 34
