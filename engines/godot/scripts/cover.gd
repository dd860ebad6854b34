extends Node3D
## Grows grass and flowers round the camera from their density maps, on whatever dry ground has collision.

const Files := preload("files.gd")
const Water := preload("water.gd")
const TILE := 8.0
const SQUARE_METRES_A_HECTARE := 10000.0
## The distances at which the finer levels of detail end, in tiles.
const RANGES: Array[float] = [1.5, 3.0]

@export_enum("default", "spring", "summer", "autumn", "winter") var season := "default":
	set(value):
		season = value
		if is_node_ready():
			_sow()
## In metres.
@export var reach := 40.0
## Scales the number of plants.
@export_range(0.0, 1.0) var density := 1.0
@export_flags_3d_physics var ground_layers := 1

var _files: Files
var _water: Water
var _kinds := []
var _tiles := {}


func _ready() -> void:
	_files = Files.new()
	_water = Water.new(_files)
	_sow()


func _sow() -> void:
	for tile in _tiles.values():
		tile.queue_free()
	_tiles.clear()
	_kinds.clear()
	for plant in _files.world["plants"]:
		if plant["cover"] == "":
			continue
		var levels: Array = _files.meshes_of(plant, season)[0]
		if not levels.is_empty():
			var map := _files.read_image(plant["cover"], Image.FORMAT_R8)
			var most: float = plant["perHectare"] * TILE * TILE / SQUARE_METRES_A_HECTARE
			_kinds.append({"map": map, "levels": levels, "most": most})


func _physics_process(_delta: float) -> void:
	var eye := _files.eye_of(self)
	var here := Vector2i((Vector2(eye.x, eye.z) / TILE).floor())
	var span := ceili(reach / TILE)
	for key in _tiles.keys():
		var away := Vector2(key - here).length()
		if away > span + 2:
			_tiles[key].queue_free()
			_tiles.erase(key)
		else:
			_show_level(_tiles[key], RANGES.bsearch(away))
	var below := _ground_at(eye.x, eye.z)
	if below.is_empty() or eye.y - to_local(below["position"]).y > reach:
		return
	# The nearest missing tile, and only one a frame.
	var nearest := Vector2i(span, span)
	for x in range(-span, span + 1):
		for z in range(-span, span + 1):
			var step := Vector2i(x, z)
			if step.length_squared() < nearest.length_squared() and not _tiles.has(here + step):
				nearest = step
	if nearest.length() <= span:
		_tiles[here + nearest] = _make_tile(here + nearest)


func _show_level(tile: Node3D, level: int) -> void:
	if tile.get_meta("level", -1) == level:
		return
	tile.set_meta("level", level)
	for node in tile.get_children():
		var levels: Array = node.get_meta("levels")
		node.multimesh.mesh = levels[mini(level, levels.size() - 1)]


func _ground_at(x: float, z: float) -> Dictionary:
	var heights: Array = _files.world["heightRange"]
	var from := to_global(Vector3(x, heights[1] + 1.0, z))
	var to := to_global(Vector3(x, heights[0] - 1.0, z))
	return get_world_3d().direct_space_state.intersect_ray(PhysicsRayQueryParameters3D.create(from, to, ground_layers))


func _share_at(map: Image, x: float, z: float) -> float:
	var extent: Array = _files.world["extent"]
	var column := roundi(clampf(x / extent[0], 0.0, 1.0) * (map.get_width() - 1))
	var row := roundi(clampf(z / extent[1], 0.0, 1.0) * (map.get_height() - 1))
	return map.get_pixel(column, row).r


func _make_tile(key: Vector2i) -> Node3D:
	var tile := Node3D.new()
	var dice := RandomNumberGenerator.new()
	dice.seed = hash(key)
	for kind in _kinds:
		var transforms: Array[Transform3D] = []
		for _try in floori(density * kind["most"] + dice.randf()):
			var x := (key.x + dice.randf()) * TILE
			var z := (key.y + dice.randf()) * TILE
			if dice.randf() >= _share_at(kind["map"], x, z):
				continue
			var hit := _ground_at(x, z)
			# A map's pixel is wider than a stream.
			if not hit.is_empty() and not _water.covers(to_local(hit["position"])):
				var turned := Basis(Vector3.UP, TAU * dice.randf()).scaled(Vector3.ONE * dice.randf_range(0.8, 1.2))
				transforms.append(Transform3D(turned, to_local(hit["position"])))
		if not transforms.is_empty():
			tile.add_child(_make_node(kind["levels"], transforms))
	add_child(tile)
	return tile


func _make_node(levels: Array, transforms: Array[Transform3D]) -> MultiMeshInstance3D:
	var node := MultiMeshInstance3D.new()
	node.multimesh = _files.batch_of(levels[-1], transforms)
	node.set_meta("levels", levels)
	node.cast_shadow = GeometryInstance3D.SHADOW_CASTING_SETTING_OFF
	return node
