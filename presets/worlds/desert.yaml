# Mesas, dry valleys and a sand sea.
version: 1
seed: 1
size: 16000
base:
  type: noise
  shape: none
  style: fbm
  floor: 300
  height: 750
  plains: 0.5
climate:
  temperature: { north: 25, south: 27, lapse: 7 }
  wind: { from: 60 }
  precipitation: { amount: 130 }
