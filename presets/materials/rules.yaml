# Where the default materials lie. These are formulas, as in a recipe, but they read only the names below.
#
#   here, east, west, north, south   the height of a sample and of those beside it; perMetre is 1 over their spacing
#   water                            0 on land, 1 under the sea, and more under a lake or a river
#   warmth, rain                     the year's climate as the biomes meet it; snowLine is the season's, in °C
#   soil, sandy, stony, moisture     the soil's depth in metres, and how sandy, gravelly and wet it is
#   outcrop                          how bare of soil and talus the rock is
#   patch, speck                     broad and fine noise, from about -1 to 1
#   ofSand, ofDirt and so on         the shares of the biome's `cover`
terms:
  southward: (south - north) * perMetre * 0.5
  rise: hypot((east - west) * perMetre * 0.5, southward)
  hollow: clamp((east + west + (south + north) - 4 * here) * perMetre, -1.6, 0.6)
  shaded: clamp(southward, -0.8, 0.8)
  damp: moisture - 0.3
  localWarmth: warmth + (0.55 * (patch + speck) - 1.1 * shaded)
  sea: water == 1

  # Woods gather in hollows and on shaded slopes, and leave clearings on level ground.
  favour: 0.62 * patch + 0.3 * speck + 0.9 * damp + 0.5 * hollow + 0.3 * shaded + 0.14 - 0.42 * smoothstep(0.16, 0.02, rise)
  green: ofGrass + ofScrub
  woods: smoothstep(0.32, 0.68, ofForest + favour * min(2.5 * ofForest, 0.55)) * min(1.1 * (ofForest + green), 1)
  open: (1 - woods) / max(1 - ofForest, 0.0001)
  lush: clamp(ofGrass / (green + 0.000001) + 0.45 * favour)
  # Sand lies only on gentle ground; elsewhere the biome's share of it is bare earth.
  blownOff: ofSand * smoothstep(0.08, 0.3, rise)

  # Deep soil clings to steeper ground, and ribs of rock show before the hollows between them.
  exposure: rise + 0.1 * speck - 0.7 * hollow - 0.75 * min(soil, 0.9)
  # Turf takes the ledges of a crag, but not a platform that waves wash.
  crag: smoothstep(0.4, 0.6, outcrop + 0.15 * speck) * max(smoothstep(0.35, 0.7, rise + 0.2 * speck), smoothstep(4, 2, here - seaLevel))
  # Where a shore has neither sand nor shingle, it is mud.
  mud: smoothstep(0.9, 0.4, here - seaLevel + 0.4 * speck) * smoothstep(-0.5, 0, here - seaLevel) * smoothstep(0.3, 0.55, moisture)
  chill: snowLine - localWarmth - 1.5 * rise + 4 * hollow

# The climate at which the biomes' cover is looked up, so that it changes early on shaded slopes and wet ground.
climate:
  temperature: localWarmth
  precipitation: rain * (1 + 0.7 * damp + 0.06 * speck)

# The shares of the ground that no rule paints. Any other material of a biome's cover has its share times `open`.
cover:
  sand: (ofSand - blownOff) * open
  dirt: (ofDirt + blownOff) * open
  grass: green * open * lush
  scrub: green * open * (1 - lush)
  forest: woods

# Each is painted over those before it.
rules:
  dirt: max(water > 0, mud)
  gravel: max(smoothstep(0.4, 0.9, stony + 0.25 * speck), 0.7 * smoothstep(0.45, 0.75, exposure), 0.7 * (water > 1))
  sand: max(smoothstep(0.3, 0.62, sandy + 0.12 * speck), sea)
  rock: max(smoothstep(0.62, 0.9, exposure), crag) * (1 - sea)
  snow: (water == 0) * smoothstep(-0.9, 0.5, chill) * smoothstep(1.4, 1, exposure)
