# A finished heightmap, with only biomes, paint and plants added. Run make-inputs.mjs first, or put your own file here.
base: { type: file, path: heightmap.png, size: 4000, heightRange: [-100, 800] }
# Rivers would cut their beds, and lakes raise their banks.
water: { rivers: 0, lakes: none }
climate:
  temperature: { north: 9, south: 11, lapse: 14 }
  precipitation: { shadow: 0.2 }
masks:
  steep: smoothstep(41, 50, slope + 25 * curvature)
  high: smoothstep(230, 310, height + 70 * noise(500))
  hollows: smoothstep(1, 6, blur(height, 45) - height)
biomes:
  types:
    taiga: { where: "smoothstep(120, 170, height + 50 * noise(400)) * (1 - high)" }
    tundra: { where: high }
materials:
  heather:
    colour: "#5d5046"
    texture: scrub
    where: high * smoothstep(-0.2, 0.3, noise(160, 5) + 2 * curvature) * (1 - hollows)
    under: gravel
  moss: { colour: "#5c7034", where: "smoothstep(0.55, 0.8, wetness) * (height > 4)", under: gravel }
  scree:
    { colour: "#9a958a", texture: gravel, where: "hollows * smoothstep(17, 27, slope) * smoothstep(150, 280, height)" }
  gravel: { where: "smoothstep(0.45, 0.6, flow) * (height > 0)" }
  rock: { colour: "#77746e", where: steep }
scatter:
  assets:
    heather: { density: 400, cover: { heather: 1 } }
output:
  # Between them the two hold every material, so their weights sum to 255.
  splats: [[rock, scree, [heather, scrub], [grass, moss]], [forest, sand, [dirt, gravel], snow]]
  albedo: true
