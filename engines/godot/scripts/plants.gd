@tool
extends Node3D
## Draws trees, shrubs and rocks with a MultiMesh for each mesh in each cell, made when it first comes into sight.

const Files := preload("files.gd")
## The distances at which the levels of detail end, in heights of the plant.
const RANGES: Array[float] = [4.0, 10.0, 25.0, 150.0]
const GROUPS_A_FRAME := 400

## Empty for the recipe's own season. It takes effect when the scene is next loaded.
@export var season := ""

var _files: Files
var _values: PackedFloat32Array
var _groups: Array
var _cell_size: float
var _meshes := {}
var _nodes := {}
var _next := 0


func _ready() -> void:
	_files = Files.new()
	var index := _files.read_instances("instances.bin")
	_values = index["values"]
	_groups = index["groups"]
	_cell_size = index["cellSize"]


func _process(_delta: float) -> void:
	if _files == null:
		return
	var eye := _files.eye_of(self)
	for _step in mini(GROUPS_A_FRAME, _groups.size()):
		_next = (_next + 1) % _groups.size()
		_update(_next, eye)


func _update(index: int, eye: Vector3) -> void:
	var group: Dictionary = _groups[index]
	var plant: Dictionary = _files.world["plants"][int(group["plant"])]
	# Cells are counted from the south-west corner.
	var centre := Vector3(
		(group["cell"][0] + 0.5) * _cell_size,
		_values[Files.FLOATS_PER_INSTANCE * int(group["first"]) + 1],
		_files.world["extent"][1] - (group["cell"][1] + 0.5) * _cell_size
	)
	var heights_away: float = (eye.distance_to(centre) - 0.7 * _cell_size) / plant["height"]
	var level := RANGES.bsearch(heights_away)
	var node: MultiMeshInstance3D = _nodes.get(index)
	if node != null:
		node.visible = level < RANGES.size()
	if level == RANGES.size():
		return
	if not _meshes.has(plant["id"]):
		_meshes[plant["id"]] = _files.meshes_of(plant, season)
	var variants: Array = _meshes[plant["id"]]
	var levels: Array = variants[int(group["variant"]) % variants.size()]
	if levels.is_empty():
		return
	if node == null:
		node = _make_node(int(group["first"]), int(group["count"]))
		_nodes[index] = node
	var mesh: Mesh = levels[mini(level, levels.size() - 1)]
	if node.multimesh.mesh != mesh:
		node.multimesh.mesh = mesh


func _make_node(first: int, count: int) -> MultiMeshInstance3D:
	var batch := MultiMesh.new()
	batch.transform_format = MultiMesh.TRANSFORM_3D
	batch.instance_count = count
	for i in count:
		batch.set_instance_transform(i, _files.transform_at(_values, first + i))
	var node := MultiMeshInstance3D.new()
	node.multimesh = batch
	add_child(node)
	return node
