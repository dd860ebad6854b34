# A painted blockout, made real. Run make-inputs.mjs first, or put your own pictures here.
size: 2000
resolution: 2049
base: { type: file, path: blockout.png, size: 2000, heightRange: [-25, 305] }
climate:
  precipitation: { amount: 1000, shadow: 0, lift: 0.3 }
water: { leastLake: 40000 }
masks:
  play: { type: file, path: play.png }
  painted-forest: { type: file, path: forest.png }
  # A brush leaves a smooth edge, and a wood has a ragged one.
  woods: smoothstep(0.35, 0.65, blur(painted-forest, 110) * (1 + 0.9 * noise(170, 5))) * (1 - play)
steps:
  # Slopes are pushed about, so that no outline is a brush's, and the low ground swells and falls towards the sea.
  - { op: warp, amount: 40, wavelength: 300, mask: 1 - play }
  - { op: formula, height: "height + 1.5 * noise(300, 4) + 0.009 * (y - x + 500)" }
  - { op: weather, amount: 0.55, hardness: play }
  # Each play area is levelled at its own height.
  - { op: flatten, mask: play * (x < 800) }
  - { op: flatten, mask: play * (x > 800) }
materials:
  grass: { colour: "#66793c", dryColour: "#8c8a4e" }
  dirt: { colour: "#75654c" }
  forest: { where: woods, except: 1 - woods, under: rock }
  rock: { also: "smoothstep(38, 48, slope + 25 * curvature) * (1 - woods)" }
  gravel: { also: "smoothstep(0.3, 0.5, flow) * smoothstep(0.2, 1.5, depositDepth) * (1 - woods) * (1 - play)" }
scatter:
  classes:
    trees: { mask: 1 - play }
    shrubs: { mask: 1 - play }
    rocks: { mask: 1 - play }
