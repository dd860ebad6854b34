# The real landscape that `verdure fetch --examples` gets for each biome: latitude and longitude, and metres a side.
# Each is one kind of landform from edge to edge, since a biome's relief is drawn from all of it.
ice: { place: "Ice cap and outlet glaciers, Jostedalsbreen, Norway", centre: [61.69, 7.05], size: 16000 }
tundra: { place: "Ice-scoured plateau, Hardangervidda, Norway", centre: [60.15, 7.45], size: 16000 }
taiga: { place: "Rounded hills and lakes, Finnskogen, Norway", centre: [60.55, 12.35], size: 16000 }
steppe: { place: "Loess hills, the Palouse, United States", centre: [46.8, -117.4], size: 10000 }
temperate-forest: { place: "Branching hollows, Allegheny Plateau, United States", centre: [41.55, -77.8], size: 16000 }
temperate-rainforest: { place: "Fjords, Doubtful Sound, New Zealand", centre: [-45.37, 167.05], size: 20000 }
shrubland: { place: "Chaparral ridges, Sespe Wilderness, United States", centre: [34.58, -119.08], size: 12000 }
desert: { place: "Linear and star dunes, Namib Sand Sea, Namibia", centre: [-24.35, 15.1], size: 16000 }
savanna: { place: "Inselbergs on a plain, Nampula, Mozambique", centre: [-14.95, 38.6], size: 20000 }
tropical-forest: { place: "Tower karst, Yangshuo, China", centre: [24.87, 110.42], size: 14000 }
rainforest: { place: "Dissected hills, central Borneo, Indonesia", centre: [0.6, 114.5], size: 16000 }
