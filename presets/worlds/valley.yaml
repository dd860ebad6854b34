# 2 km of wooded hills round a river, gentle enough to walk, at a metre a sample.
version: 1
seed: 1
size: 2048
base:
  - type: noise
    shape: none
    style: fbm
    floor: 260
    height: 50
    plains: 0
  # The valley itself: a band pressed into the hills.
  - type: patch
    blend: subtract
    points: [[-300, 1500], [600, 1300], [1250, 800], [2350, 560]]
    radius: 60
    falloff: 800
    height: 85
  # Its fall towards the east.
  - type: patch
    blend: subtract
    points: [[2400, 550]]
    falloff: 2800
    height: 20
climate:
  temperature: { north: 12, south: 12.5, lapse: 10 }
  precipitation: { amount: 1150, shadow: 0.3, lift: 0.1 }
water: { width: 1.5 }
erosion:
  steepness: 19
  scale: 260
  dissection: 0.4
  creep: 3
