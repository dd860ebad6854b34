# The default assets that only one flora has. All others grow in both.
old-world:
  [
    oak,
    beech,
    scots-pine,
    olive,
    umbrella-thorn,
    baobab,
    cypress,
    date-palm,
    heather,
    edelweiss,
    lavender,
    bluebell,
    poppy,
    cornflower,
  ]
americas: [redwood, live-oak, mesquite, creosote-bush, prickly-pear, saguaro, coneflower, cosmos, desert-marigold]
