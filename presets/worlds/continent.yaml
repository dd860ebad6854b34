# 1,600 km² with every climate: a cold north, a hot south, a wet west and deserts behind the ranges.
version: 1
seed: 1
size: 40000
base:
  type: noise
  shape: coast
  seaward: 270
  headland: 1
  land: 0.68
  height: 2400
  plains: 0.55
climate:
  temperature: { north: -2, south: 31 }
  wind: { from: 270, northWest: { from: 295 }, southWest: { from: 245 } }
  precipitation: { amount: 1100, shadow: 2.2 }
scatter: { budget: 200000 }
