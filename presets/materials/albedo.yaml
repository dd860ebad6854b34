# How the materials' colours vary in albedo.png and in the targets' colour maps. Beside a recipe's names, these formulas read:
#
#   red, green, blue        the materials' colours, mixed by their weights, from 0 to 255
#   stone, living, frozen   the shares of the ground that are rock, plants, and snow or ice; loose ground is the rest of `varied`
#   varied, wooded          the shares that have any texture but `plain`, and that of a forest's floor
#   natural                 the share whose colour the recipe leaves alone
#   dryness, moisture       how far it is a hot desert, and how wet the soil is
#   water                   0 on land, 1 under the sea, and more under a lake or a river
#   dip                     the metres by which the beds of rock are raised
#   grain                   noise as fine as the samples
#   cell, pixel             the metres between samples of the simulation grid, and of the picture

# These need the world pass's layers. A build without output.albedo takes 0 for each.
surveyed:
  channel: smoothstep(0.12, 0.5, flow)
  rill: smoothstep(0.02, 0.22, flow) - 0.4
  worn: smoothstep(0.15, 0.75, wear) - 0.3
  laid: smoothstep(0.04, 0.45, deposits)
  crest: clamp((height - blur(height, 7 * cell)) / (0.7 * cell), -1, 1)
  upland: clamp((height - blur(height, 40 * cell)) / (5 * cell), -1, 1)

terms:
  loose: varied - stone - living - frozen
  steep: smoothstep(20, 60, slope)
  bend: 5 * curvature
  rib: bend / (1 + abs(bend))
  broad: noise(150 * cell, 4, 901)
  middling: noise(14 * cell, 4, 902)
  drift: noise(45 * cell, 3, 903)

  # Beds of three thicknesses. Those too thin for the pixels fade out.
  level: (height + dip) / cell + 1.5 * broad + 0.35 * middling
  thick: sin(41 * level + 70 * sin(17 * level))
  medium: sin(149 * level + 110 * sin(59 * level))
  thin: sin(467 * level + 120 * sin(181 * level))
  step: tan(min(slope, 80)) * pixel / cell
  beds: (0.5 * thick + 0.5 * medium * smoothstep(1.2, 0.4, step) + 0.4 * thin * smoothstep(0.4, 0.12, step)) * clamp(0.8 + drift, 0.15, 1.3)

  # Ribs of rock are bleached and fresh scars pale, while water stains the gullies and the walls.
  stoneLight: (0.1 + 0.14 * dryness) * beds + 0.18 * rib + 0.1 * crest + 0.1 * worn - 0.16 * rill - (0.08 + 0.1 * dryness) * steep + 0.09 * middling + 0.08 * drift + 0.06 * grain + 0.05
  stoneWarmth: 0.045 * broad + (0.015 + 0.03 * dryness) * thick + 0.012 * crest + 0.02 * worn + 0.015 * middling
  # Water sorts loose ground, and leaves the palest in its beds and on its fans. Old, level desert darkens with varnish.
  varnish: dryness * smoothstep(-0.1, 0.5, drift + 0.5 * middling + 0.5 * upland) * (1 - laid) * (1 - channel)
  looseLight: 0.07 * laid + 0.12 * channel + 0.14 * rill + 0.05 * rib - 0.1 * worn - 0.14 * steep - 0.16 * varnish + 0.08 * beds * smoothstep(8, 28, slope) + 0.05 * drift + 0.05 * middling + 0.05 * grain - 0.02
  looseWarmth: 0.03 * broad + 0.012 * crest + 0.015 * upland - 0.02 * channel - 0.01 * laid + 0.03 * steep * thick
  # Plants parch on crests and stay dark and lush where water gathers.
  livingLight: 0.07 * crest + 0.1 * rib - 0.1 * channel - 0.08 * rill + 0.07 * laid + 0.07 * drift + 0.09 * middling + (0.06 + 0.16 * wooded) * grain
  livingWarmth: 0.03 * crest + 0.04 * upland + 0.07 * broad + 0.05 * middling + 0.04 * worn - 0.03 * channel - 0.06 * (moisture - 0.3) + 0.015 * grain
  frozenLight: 0.015 * crest + 0.03 * rib - 0.04 * steep + 0.01 * middling - 0.01

  # A colour that the recipe states varies less. The defaults' are a map's, so they are toned down, and silt dulls their beds.
  strength: 0.6 + 0.4 * natural
  toned: natural * (1 - frozen)
  silt: "natural * (water == 1 ? 0.25 + 0.75 * smoothstep(0, 1.5 * cell, seaLevel - height) : min(water, 0.8))"
  light: (1 + strength * (stone * stoneLight + loose * looseLight + living * livingLight + frozen * frozenLight)) * (1 - toned * (0.06 + 0.08 * loose + 0.12 * smoothstep(110, 190, green) * living)) * (1 - 0.38 * silt)
  warmth: strength * (stone * stoneWarmth + loose * looseWarmth + living * livingWarmth + frozen * 0.01 * crest) + toned * (living * (0.03 + 0.09 * wooded) + 0.02 * stone * (1 - dryness))
  grey: 0.3 * red + 0.55 * green + 0.15 * blue
  dulled: toned * (0.1 + 0.12 * living) + 0.3 * silt

colour:
  - mix(red, grey, dulled) * light * (1 + warmth)
  - mix(green, grey, dulled) * light * (1 + 0.15 * warmth)
  - mix(blue, grey, dulled) * light * (1 - warmth * (1.1 - 0.4 * living))
