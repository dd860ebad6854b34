# verdure build world.yaml --plugin plugin.mjs --target xyz --out out
version: 1
seed: 4
size: 4000
simulation: 513
resolution: 1025
base: { type: atoll, radius: 1200, width: 600 }
steps:
  - { op: mound, radius: 350, height: 110 }
climate: { latitude: 12 }
output:
  masks: [tideline]
  tideline: { range: 4 }
targets:
  xyz: { resolution: 257 }
