# The default biomes. A recipe's `biomes` takes the same keys and is laid over these.
table:
  temperature: [-5, 0, 6, 13, 20]
  precipitation: [250, 450, 700, 1300, 2000]
  cells:
    - [ice, ice, ice, ice, ice, ice]
    - [tundra, tundra, tundra, tundra, tundra, tundra]
    - [tundra, steppe, taiga, taiga, taiga, taiga]
    - [desert, steppe, steppe, temperate-forest, temperate-forest, temperate-rainforest]
    - [desert, shrubland, shrubland, temperate-forest, temperate-forest, temperate-rainforest]
    - [desert, desert, savanna, savanna, tropical-forest, rainforest]

types:
  ice:
    seasonal: 0
    colour: "#9a9a8c"
    cover: { gravel: 3, rock: 1 }
    relief: { type: noise, style: ridged }
    landform: { relief: 1.2, dissection: 0.5, glacial: 1, creep: 0.3 }
  tundra:
    seasonal: 0.8
    colour: "#8b8a58"
    cover: { grass: 3, scrub: 3, gravel: 2 }
    relief: { type: noise, gain: 0.62, scale: 0.6 }
    landform: { relief: 1.3, dissection: 0.55, glacial: 1, creep: 0.6 }
  taiga:
    seasonal: 0.3
    colour: "#456a49"
    cover: { forest: 7, grass: 2 }
    relief: { type: noise, octaves: 2, gain: 0.3, stretch: 3.5, scale: 0.28 }
    landform: { relief: 4, dissection: 0.5, glacial: 0.7, creep: 1.6 }
  steppe:
    seasonal: 0.7
    colour: "#a5a065"
    cover: { grass: 4, scrub: 5, dirt: 1 }
    relief: { type: noise, octaves: 3, gain: 0.35 }
    landform: { relief: 0.2, dissection: 0.25, creep: 4, strata: 0.3 }
  temperate-forest:
    seasonal: 1
    colour: "#5d8541"
    cover: { forest: 6, grass: 4 }
    relief: { type: noise, style: billow, octaves: 3, gain: 0.35 }
    landform: { relief: 0.6, dissection: 0.8, creep: 2.2, strata: 0.1 }
  temperate-rainforest:
    seasonal: 0.45
    colour: "#467542"
    cover: { forest: 9, grass: 1 }
    relief: { type: noise, style: ridged, stretch: 2 }
    landform: { relief: 1, dissection: 1.3, glacial: 0.2, creep: 0.8 }
  shrubland:
    seasonal: 0.3
    colour: "#8d9153"
    cover: { scrub: 5, grass: 2, dirt: 2, forest: 1 }
    relief: { type: noise, style: ridged, stretch: 5, scale: 0.6 }
    landform: { relief: 1.1, dissection: 1.2, creep: 0.6, strata: 0.6 }
  desert:
    seasonal: 0.1
    colour: "#b9a26e"
    cover: { sand: 4, dirt: 5, scrub: 1 }
    relief: { type: noise, gain: 0.45 }
    landform: { relief: 1.1, dissection: 0.9, creep: 0.3, strata: 1, dunes: 1 }
  savanna:
    seasonal: 0.25
    colour: "#a9a352"
    cover: { scrub: 5, grass: 3, dirt: 1, forest: 1 }
    relief: { type: noise, octaves: 3, plains: 0.8 }
    landform: { relief: 1.6, dissection: 0.4, creep: 1.5, strata: 0.6 }
  tropical-forest:
    seasonal: 0.1
    colour: "#5a8d37"
    cover: { forest: 7, grass: 3 }
    relief: { type: noise, style: billow, octaves: 2, scale: 0.3 }
    landform: { relief: 4.5, dissection: 1.3, creep: 1 }
  rainforest:
    seasonal: 0
    colour: "#3d7839"
    cover: { forest: 12, grass: 1 }
    relief: { type: noise, style: ridged, gain: 0.6, scale: 0.6 }
    landform: { relief: 2.4, dissection: 1.7, creep: 0.6 }
