# How the materials' colours vary in albedo.png and in the targets' colour maps. Beside a recipe's names, these formulas read:
#
#   red, green, blue        the materials' colours, mixed by their weights, from 0 to 255
#   stone, living, frozen   the shares of the ground that are rock, plants, and snow or ice; loose ground is the rest of `varied`
#   varied, wooded          the shares that have any texture but `plain`, and that of a forest's floor
#   natural                 the share whose colour the recipe leaves alone
#   dryness, moisture       how far it is a hot desert, and how wet the soil is
#   surface, sandy          the height of any water, which is NaN on land, and how far dunes and beaches cover the ground
#   dip                     the metres by which the beds of rock are raised
#   grain                   noise as fine as the samples
#   cell, pixel             the metres between samples of the simulation grid, and of the picture

# These need the world pass's layers. A build without output.albedo takes 0 for each.
surveyed:
  # Blurs round off the simulation grid's cells.
  stream: blur(flow, 1.4 * cell)
  worn: smoothstep(0.15, 0.75, blur(wear, 2.5 * cell)) - 0.25
  laid: smoothstep(0.04, 0.45, blur(deposits, 2 * cell))
  crest: clamp((height - blur(height, 5 * cell)) / (0.5 * cell), -1, 1)
  upland: clamp((height - blur(height, 40 * cell)) / (5 * cell), -1, 1)

terms:
  loose: varied - stone - living - frozen
  steep: smoothstep(18, 55, slope)
  bend: 5 * curvature
  rib: bend / (1 + abs(bend))
  # Broad patches would move a stated colour over a whole hillside, so it has little of them.
  swell: noise(150 * cell, 2, 901)
  sway: noise(45 * cell, 2, 903)
  broad: swell * (0.25 + 0.75 * natural)
  drift: sway * (0.25 + 0.75 * natural)
  middling: noise(9 * cell, 3, 902)
  depth: "surface > height ? (surface - height) / cell : 0"
  sunk: depth > 0
  # Water leaves no marks on dunes or under still water. Elsewhere they keep to the true hollows, and have ragged edges.
  marked: (1 - sunk) * smoothstep(0.6, 0.25, sandy) * (0.35 + 0.65 * smoothstep(0.5, 5, slope))
  wash: stream + 0.035 * middling + 0.02 * grain - 0.1 * rib
  channel: marked * smoothstep(0.12, 0.42, wash)
  rill: marked * smoothstep(-0.08, 0.08, wash - 0.07) * smoothstep(0, 0.01, stream)
  # The side that faces the noon sun, and the band of a shore that the waves keep bare.
  sunny: -cos(aspect) * smoothstep(3, 25, slope)
  strand: natural * living * band(-1, 0.02, (height - seaLevel) / cell + 0.03 * middling + 0.01 * grain, 0.07) * (height > seaLevel)

  # Beds of three thicknesses, which rubble hides in places. Those too thin for the pixels fade out.
  level: (height + dip) / cell + 1.5 * swell + 0.3 * sway
  thick: sin(41 * level + 70 * sin(17 * level))
  medium: sin(149 * level + 110 * sin(59 * level))
  thin: sin(467 * level + 120 * sin(181 * level))
  step: tan(min(slope, 80)) * pixel / cell
  beds: (0.5 * thick + 0.5 * medium * smoothstep(0.9, 0.3, step) + 0.4 * thin * smoothstep(0.3, 0.1, step)) * clamp(0.8 + sway, 0.15, 1.3) * smoothstep(2, 16, slope)

  # The constant in each light leaves its mean near 0 on the presets' ground.
  # Ribs of rock are bleached and fresh scars pale, and scree runs down the gullies.
  stoneLight: (0.14 + 0.08 * dryness) * beds + (0.16 - 0.12 * dryness) * rib + 0.05 * crest + 0.1 * worn + 0.12 * channel + 0.12 * middling + 0.16 * drift + 0.06 * grain - 0.035
  stoneWarmth: 0.05 * broad + 0.025 * drift + 0.025 * thick + 0.02 * worn
  # Water sorts loose ground, and leaves the palest in its beds and on its fans.
  looseLight: 0.07 * laid + 0.15 * channel + 0.07 * rill + 0.05 * rib + 0.07 * crest * sandy - 0.06 * worn + 0.13 * beds * smoothstep(6, 24, slope) + 0.05 * drift + 0.04 * middling + 0.06 * grain - 0.09
  looseWarmth: 0.03 * broad * (1 - 0.7 * sandy) + 0.012 * crest + 0.015 * upland - 0.02 * channel + 0.03 * smoothstep(6, 24, slope) * (thick + dryness)
  # Plants parch on crests and in the sun, and stay lush where water gathers.
  livingLight: 0.075 * crest + 0.08 * rib + 0.06 * sunny + 0.06 * upland - 0.15 * channel - 0.06 * rill + 0.064 + 0.08 * laid + (0.05 + 0.04 * wooded) * (drift + middling) + (0.035 + 0.1 * wooded) * grain
  livingWarmth: 0.03 * crest + 0.04 * upland + 0.04 * sunny + 0.05 * broad + 0.03 * middling + 0.05 * worn - 0.02 * channel - 0.04 * (moisture - 0.3) * (1 - wooded)
  # Wind scours the ribs, and dust gathers in the gullies.
  frozenLight: -0.05 * max(rib, 0) - 0.04 * rill + 0.025 * (drift + middling) + 0.015 * grain - 0.02 * sunny

  # A colour that the recipe states only varies about itself, and less near white, where it would clip. The defaults' are a map's, so they are toned down besides:
  # walls are stained, old and level desert is varnished, thin snow is dirty, and silt dulls the beds of seas and lakes.
  strength: mix(0.6 - 0.3 * smoothstep(170, 240, max(red, green)), 1, natural)
  varnish: dryness * (1 - sandy) * smoothstep(-0.1, 0.5, drift + 0.3 * middling + 0.6 * upland) * (1 - laid) * (1 - channel)
  silt: natural * sunk * (0.35 + 0.5 * (surface != seaLevel) + 0.6 * smoothstep(0, 1.6, depth * (1 + 0.2 * middling)) - 0.35 * rib - 0.3 * crest)
  shade: stone * (0.32 * smoothstep(32, 58, slope) + 0.1 * dryness - 0.045) + loose * (0.04 * sandy - 0.01 + (0.1 + 0.14 * dryness) * steep + 0.2 * varnish) + living * (0.068 + 0.13 * smoothstep(110, 190, green) - 0.06 * wooded) + frozen * (0.04 + 0.06 * steep) + 0.5 * frozen * (1 - frozen)
  light: (1 + strength * (stone * stoneLight + loose * looseLight + living * livingLight + frozen * frozenLight)) * (1 - natural * shade) * (1 - 0.34 * silt)
  warmth: strength * (stone * stoneWarmth + loose * looseWarmth + living * livingWarmth) + natural * (living * (0.03 + 0.1 * wooded) + 0.015 * stone * (1 - dryness) + 0.15 * frozen * (1 - frozen))
  grey: 0.3 * red + 0.55 * green + 0.15 * blue
  dulled: natural * (0.1 + living * (0.12 + 0.14 * smoothstep(0.25, 0.55, 1 - (red + blue) / (2 * green + 1))) + 0.2 * stone * dryness) + 0.2 * silt
  bared: 0.5 * strand
  olive: natural * (1 - dryness) * (0.03 * stone + 0.02 * loose) + 0.035 * silt

colour:
  - mix(mix(red, grey, dulled) * light * (1 + warmth), 136, bared)
  - mix(mix(green, grey, dulled) * light * (1 + olive + warmth * (0.35 - 0.2 * living)), 126, bared)
  - mix(mix(blue, grey, dulled) * light * (1 - warmth * (1.1 - 0.4 * living)), 100, bared)
