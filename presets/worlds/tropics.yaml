# A rainforest coast under steep, finely cut ranges.
version: 1
seed: 1
size: 32000
base:
  type: noise
  shape: coast
  seaward: 120
  land: 0.8
  height: 1700
  plains: 0.22
climate:
  temperature: { north: 28, south: 29, lapse: 4.8 }
  wind: { from: 110 }
  precipitation: { amount: 2100, shadow: 0.7 }
