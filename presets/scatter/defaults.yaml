# The default placement. A recipe's `scatter` takes the same keys and is laid over these.
classes:
  landmarks: { size: 50, density: 0.02, spacing: 150, footprint: 4, slope: [0, 12] }
  trees:
    { size: 20, density: 5, spacing: 3.4, footprint: 0.4, crown: 4, scale: [0.55, 1.2], slope: [0, 46], variants: 2 }
  rocks: { size: 3, density: 2, spacing: 3, footprint: 0.6, scale: [0.4, 1.7], slope: [0, 50], variants: 2 }
  shrubs: { size: 2, density: 10, spacing: 1.8, scale: [0.6, 1.4], slope: [0, 48] }
  flowers: { size: 0.5, groundCover: true, density: 200, spacing: 0.25, scale: [0.8, 1.35], slope: [0, 42], drift: 0.3 }
  grass: { size: 0.4, groundCover: true, density: 1000, spacing: 0.4, scale: [0.65, 1.4], slope: [0, 50], variants: 2 }

groups:
  woods:
    class: trees
    density:
      {
        taiga: 420,
        temperate-forest: 260,
        temperate-rainforest: 260,
        tropical-forest: 260,
        rainforest: 300,
        shrubland: 120,
        savanna: 45,
        steppe: 150,
        tundra: 150,
      }
    cover: { forest: 1, scrub: 0.012, grass: 0.003 }
    temperature: [-0.8, 100]
    stands: 0.75
    patchSize: 110
    crowding: 1
    ages: { sapling: 0.14, veteran: 0.03, snag: 0.02, log: 0.06, stump: 0.025 }
  parkland:
    class: trees
    density: { savanna: 8, shrubland: 6 }
    cover: { scrub: 1, grass: 1 }
    patchiness: 0.8
    patchSize: 160
  riverside:
    class: trees
    density: { temperate-forest: 70, temperate-rainforest: 50, steppe: 70, shrubland: 60, desert: 60, savanna: 40 }
    freshWater: [0, 16]
    slope: [0, 20]
    patchiness: 0.85

  talus:
    class: rocks
    density: 110
    cover: { foot: 1.5, gravel: 0.12, rock: 0.05 }
    # Loose stone rests on no steeper ground.
    slope: [0, 38]
    patchiness: 0.7
    patchSize: 25
  erratics:
    class: rocks
    density:
      {
        ice: 14,
        tundra: 22,
        taiga: 12,
        temperate-forest: 6,
        temperate-rainforest: 10,
        steppe: 5,
        shrubland: 14,
        desert: 8,
        savanna: 6,
        tropical-forest: 4,
        rainforest: 5,
      }
    slope: [0, 28]
    cluster: { radius: 22, spacing: 90 }
    cover: { dirt: 1, grass: 1, scrub: 1, forest: 1, gravel: 1 }

  hedge:
    class: shrubs
    density: { taiga: 70, temperate-forest: 75, temperate-rainforest: 90, tropical-forest: 90, rainforest: 110 }
    cover: { edge: 1, forest: 0.12 }
    patchiness: 0.8
    patchSize: 35
    stands: 0.5
  brush:
    class: shrubs
    density: { tundra: 170, steppe: 110, shrubland: 220, desert: 50, savanna: 25 }
    cover: { scrub: 1, dirt: 0.35, grass: 0.1, gravel: 0.1, sand: 0.02 }
    patchiness: 0.75
    patchSize: 45
    stands: 0.6

  meadow:
    class: flowers
    density:
      {
        temperate-forest: 5000,
        temperate-rainforest: 3000,
        taiga: 3500,
        tundra: 3000,
        steppe: 2500,
        shrubland: 2200,
        savanna: 500,
        desert: 150,
      }
    cover: { grass: 1, scrub: 0.4, gravel: 0.05 }
    patchiness: 0.9
    patchSize: 22
    stands: 0.7
  woodland-flowers:
    class: flowers
    density: { temperate-forest: 1800, temperate-rainforest: 1100, taiga: 800, tropical-forest: 300, rainforest: 350 }
    cover: { forest: 1 }
    cluster: { radius: 8, spacing: 24 }
    patchSize: 50
    stands: 0.9
  waterside-flowers:
    class: flowers
    density: 2200
    freshWater: [0, 5]
    slope: [0, 18]
    temperature: [1, 100]
    patchiness: 1
    patchSize: 14
    stands: 0.8

  sward:
    class: grass
    density:
      {
        temperate-forest: 10000,
        temperate-rainforest: 10000,
        taiga: 8000,
        tundra: 5000,
        steppe: 8000,
        shrubland: 3500,
        savanna: 7000,
        tropical-forest: 8000,
        rainforest: 8000,
        desert: 700,
      }
    cover: { grass: 1, scrub: 0.7, forest: 0.07, dirt: 0.04 }
    patchSize: 18
    stands: 0.7

assets:
  spruce:
    {
      group: woods,
      weight: { taiga: 6, tundra: 3, temperate-forest: 1.5, temperate-rainforest: 3 },
      temperature: [-0.8, 10.5],
      spacing: 2.8,
    }
  scots-pine: { group: woods, weight: { taiga: 2.5, tundra: 1, steppe: 2, temperate-forest: 0.5 }, moisture: [0, 0.55] }
  birch:
    {
      group: woods,
      weight: { taiga: 1.2, tundra: 2, steppe: 2, temperate-forest: 1.2 },
      temperature: [-0.8, 14],
      spacing: 2.8,
      crown: 3.2,
    }
  oak:
    {
      group: woods,
      weight: { temperate-forest: 3, steppe: 0.5 },
      temperature: [5, 100],
      spacing: 4.8,
      crown: 7.5,
      footprint: 0.6,
      scale: [0.55, 1.1],
    }
  beech:
    {
      group: woods,
      weight: { temperate-forest: 3.5, temperate-rainforest: 2.5 },
      temperature: [4, 100],
      spacing: 4.2,
      crown: 6.5,
      footprint: 0.5,
      scale: [0.55, 1.1],
    }
  maple:
    { group: woods, weight: { temperate-forest: 1.3, temperate-rainforest: 0.8 }, temperature: [4, 100], crown: 4.8 }
  redwood:
    {
      group: woods,
      weight: { temperate-rainforest: 2 },
      temperature: [6, 100],
      spacing: 6,
      crown: 6.5,
      footprint: 1,
      scale: [0.5, 1.1],
    }
  mahogany: { group: woods, weight: { tropical-forest: 6, rainforest: 6 }, spacing: 4, crown: 6.8, footprint: 0.5 }
  kapok:
    {
      group: woods,
      weight: { tropical-forest: 0.25, rainforest: 0.7 },
      spacing: 7,
      crown: 12,
      footprint: 1.4,
      scale: [0.6, 1.1],
    }
  olive: { group: woods, weight: { shrubland: 1 }, crown: 3, scale: [0.8, 1.5], crowding: 0, ages: {} }
  acacia:
    {
      group: woods,
      weight: { savanna: 1, tropical-forest: 1 },
      spacing: 6,
      crown: 5.5,
      scale: [0.7, 1.3],
      crowding: 0,
      ages: { snag: 0.03, log: 0.03, stump: 0.02 },
    }
  live-oak:
    { group: woods, species: olive, weight: { shrubland: 1 }, crown: 3, scale: [0.9, 1.7], crowding: 0, ages: {} }
  umbrella-thorn:
    { group: parkland, species: acacia, weight: { savanna: 1 }, spacing: 8, crown: 5.5, scale: [0.7, 1.3] }
  baobab:
    { group: parkland, weight: { savanna: 0.08 }, spacing: 12, crown: 5, footprint: 1.6, slope: [0, 20], variants: 1 }
  cypress: { group: parkland, weight: { shrubland: 1 }, crown: 1.3, variants: 1 }
  cherry:
    {
      group: woods,
      density: { temperate-forest: 9 },
      cover: { edge: 1 },
      temperature: [6, 100],
      crown: 3.4,
      scale: [0.75, 1.3],
      variants: 1,
      crowding: 0,
      ages: {},
    }
  willow:
    {
      group: riverside,
      biomes: [temperate-forest, temperate-rainforest, steppe, shrubland],
      spacing: 6,
      crown: 5,
      variants: 1,
    }
  date-palm:
    { group: riverside, biomes: [desert, savanna], temperature: [12, 100], crown: 3.2, scale: [0.7, 1.25], variants: 1 }
  mesquite: { group: riverside, species: acacia, biomes: [desert, savanna], spacing: 5, crown: 5.5, scale: [0.4, 0.8] }
  coconut-palm:
    {
      class: trees,
      density: { tropical-forest: 80, rainforest: 80, savanna: 30 },
      coast: [0, 55],
      slope: [0, 24],
      crown: 4,
      scale: [0.7, 1.2],
      patchiness: 0.7,
    }

  scree: { group: talus, weight: 2, variants: 1 }
  boulder:
    {
      group: talus,
      biomes:
        [ice, tundra, taiga, steppe, temperate-forest, temperate-rainforest, shrubland, tropical-forest, rainforest],
    }
  sandstone: { group: talus, biomes: [desert, savanna], footprint: 1, spacing: 4.5, scale: [0.3, 1.4] }
  river-boulder:
    {
      class: rocks,
      density: 160,
      freshWater: [0, 2.5],
      footprint: 0.25,
      spacing: 1,
      scale: [0.5, 1.4],
      slope: [0, 35],
      patchiness: 0.9,
      patchSize: 30,
    }
  erratic: { group: erratics, species: boulder, biomes: [ice, tundra, steppe, shrubland] }
  desert-rock: { group: erratics, species: sandstone, biomes: [desert, savanna], footprint: 1, scale: [0.25, 1] }
  mossy-rock:
    {
      group: erratics,
      biomes: [taiga, temperate-forest, temperate-rainforest, tropical-forest, rainforest],
      scale: [0.5, 2],
    }

  hazel:
    {
      group: hedge,
      weight: { temperate-forest: 1, temperate-rainforest: 1, tropical-forest: 2 },
      spacing: 3,
      scale: [0.55, 1.25],
    }
  rhododendron: { group: hedge, weight: { temperate-rainforest: 1.5 }, spacing: 2.6 }
  juniper: { group: hedge, weight: { taiga: 1 } }
  tree-fern: { group: hedge, weight: { rainforest: 2 }, temperature: [9, 100], spacing: 2.8 }
  banana: { group: hedge, weight: { tropical-forest: 1, rainforest: 1.5 }, spacing: 2.8 }
  dwarf-birch: { group: brush, weight: { tundra: 1 }, spacing: 1.2, scale: [0.8, 1.7] }
  heather: { group: brush, weight: { tundra: 1, shrubland: 1 }, spacing: 1, scale: [0.9, 1.9] }
  sagebrush: { group: brush, weight: { steppe: 1, shrubland: 1.5, desert: 1 }, spacing: 1.4, scale: [0.7, 1.6] }
  creosote-bush: { group: brush, weight: { desert: 2.5, savanna: 1, shrubland: 1 }, temperature: [8, 100], spacing: 3 }
  prickly-pear: { group: brush, weight: { desert: 0.7, shrubland: 0.3 }, temperature: [11, 100] }
  saguaro:
    {
      group: brush,
      weight: { desert: 0.5 },
      temperature: [17, 100],
      spacing: 5,
      footprint: 0.3,
      scale: [0.6, 1.5],
      variants: 2,
    }

  daisy: { group: meadow, weight: { temperate-forest: 2, temperate-rainforest: 2 }, scale: [1, 1.7] }
  buttercup: { group: meadow, weight: { temperate-forest: 2, temperate-rainforest: 2, taiga: 1, tundra: 1 } }
  poppy: { group: meadow, weight: { temperate-forest: 1.5, steppe: 1.5, shrubland: 1.5 }, moisture: [0, 0.6] }
  cornflower: { group: meadow, weight: { temperate-forest: 1, steppe: 1 }, moisture: [0, 0.6] }
  lupin: { group: meadow, weight: { temperate-forest: 0.7, temperate-rainforest: 1, taiga: 1.5 }, drift: 0.8 }
  fireweed: { group: meadow, weight: { taiga: 1.5, tundra: 0.3 } }
  gentian: { group: meadow, weight: { tundra: 1.5 } }
  edelweiss: { group: meadow, weight: { tundra: 1 } }
  coneflower: { group: meadow, weight: { steppe: 1 } }
  lavender: { group: meadow, weight: { shrubland: 2 } }
  cosmos: { group: meadow, weight: { savanna: 1 }, drift: 0.7 }
  desert-marigold: { group: meadow, weight: { desert: 1 } }
  bluebell: { group: woodland-flowers, weight: { temperate-forest: 3, temperate-rainforest: 2 } }
  foxglove: { group: woodland-flowers, weight: { temperate-forest: 0.5, temperate-rainforest: 1 }, drift: 0.6 }
  lily-of-the-valley: { group: woodland-flowers, weight: { temperate-forest: 1, taiga: 1 } }
  orchid: { group: woodland-flowers, weight: { tropical-forest: 1, rainforest: 1 }, drift: 0.8 }
  hibiscus: { group: woodland-flowers, weight: { tropical-forest: 1.5, rainforest: 0.7 }, drift: 0.6 }
  cattail: { group: waterside-flowers, weight: 2, drift: 0 }
  iris: { group: waterside-flowers, temperature: [4, 21], drift: 0.6 }

  reed:
    {
      class: grass,
      density: 7000,
      cover: { sand: 1, dirt: 1, grass: 1, scrub: 1, gravel: 1, edge: 1, forest: 0.04 },
      freshWater: [0, 5],
      slope: [0, 16],
      temperature: [1, 100],
      scale: [0.55, 1.15],
      patchiness: 0.9,
      patchSize: 26,
    }
  fern:
    {
      class: grass,
      density:
        { temperate-forest: 1300, temperate-rainforest: 3200, taiga: 900, tropical-forest: 2200, rainforest: 3500 },
      cover: { forest: 1 },
      spacing: 0.8,
      scale: [0.9, 2],
      patchiness: 0.85,
      patchSize: 20,
    }
  meadow-grass:
    { group: sward, biomes: [temperate-forest, temperate-rainforest, taiga, tropical-forest, rainforest, tundra] }
  cotton-grass: { group: sward, weight: { tundra: 4, taiga: 0.6 }, moisture: [0.45, 1] }
  feather-grass: { group: sward, biomes: [steppe, shrubland] }
  savanna-grass: { group: sward, biomes: [savanna, desert] }
