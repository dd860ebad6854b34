# A fair 2 km strategy map for four players: each has the same ground, turned a quarter round a central upland.
version: 1
seed: 1
size: 2048
resolution: 1025
simulation: 513
symmetry: { kind: turned, players: 4 }
base:
  - { type: noise, shape: none, style: fbm, floor: 60, height: 150, plains: 0.55, scale: 0.45 }
  # An upland between the four. It sheds the rivers outwards, so there is a dry way round them.
  - { type: patch, radius: 60, falloff: 1000, height: 60 }
  # A gentle rise round each start. Symmetry repeats the south-west quarter.
  - {
      type: flat,
      height: 88,
      blend: replace,
      opacity: 0.85,
      mask: { type: patch, points: [[360, 360]], radius: 180, falloff: 300 },
    }
climate:
  temperature: { north: 12, south: 12, lapse: 10 }
  precipitation: { amount: 900, shadow: 0.1, lift: 0.1 }
erosion: { steepness: 40, scale: 210, strata: 1.5 }
water: { width: 3, meanders: 0.6, lakes: none }
# A mesa keeps the middle high and dry, so that no two rivers meet there.
strokes:
  - { brush: grow, points: [[1024, 1024]], radius: 380, strength: 30 }
  - { brush: grow, points: [[1024, 1024]], radius: 130, action: flatten }
sites:
  - { name: south-west, at: [360, 360], radius: 90, layer: grass }
  - { name: south-east, at: [1688, 360], radius: 90, layer: grass }
  - { name: north-east, at: [1688, 1688], radius: 90, layer: grass }
  - { name: north-west, at: [360, 1688], radius: 90, layer: grass }
roads:
  - { name: ring, between: [south-west, south-east], width: 8, grade: 14 }
connect: { slope: 25, width: 12, wade: 0 }
