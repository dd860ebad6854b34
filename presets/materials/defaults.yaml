# The default materials. A recipe's `materials` takes the same keys and is laid over these.
sand:
  colour: "#dcc08c"
dirt:
  colour: "#ac8860"
grass:
  colour: "#6e9048"
  tint: 0.68
scrub:
  colour: "#829352"
  tint: 0.6
forest:
  colour: "#456230"
  tint: 0.74
gravel:
  colour: "#928b7d"
  dryColour: "#a68d74"
rock:
  colour: "#767169"
  dryColour: "#a87654"
snow:
  colour: "#f0f3f8"
