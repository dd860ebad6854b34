@tool
extends Node3D
## Draws trees, shrubs and rocks with a MultiMesh for each level of detail of each mesh in each cell.

const Files := preload("files.gd")
const MICROSECONDS_A_FRAME := 2000
## A group is sorted into levels again when the eye has moved by this share of its distance.
const STALE := 0.15

var season := "default":
	set(value):
		season = value
		_meshes.clear()
		for group in _groups:
			group["eye"] = Vector3.INF
			group["slack"] = 0.0

var _files: Files
var _values: PackedFloat32Array
var _groups := []
var _meshes := {}
var _next := 0


func _ready() -> void:
	_files = Files.new()
	var index := _files.read_instances("instances.bin")
	_values = index["values"]
	_groups = index["groups"]
	for group in _groups:
		group["bounds"] = _bounds_of(group)
		group["nodes"] = {}
		group["eye"] = Vector3.INF
		group["slack"] = 0.0


func _process(_delta: float) -> void:
	if _files == null:
		return
	var eye := _files.eye_of(self)
	var end := Time.get_ticks_usec() + MICROSECONDS_A_FRAME
	for _step in _groups.size():
		_next = (_next + 1) % _groups.size()
		_update(_groups[_next], eye)
		if Time.get_ticks_usec() > end:
			break


## Fills in the whole view at once, as is wanted after the camera has jumped.
func refresh() -> void:
	var eye := _files.eye_of(self)
	for group in _groups:
		_update(group, eye)


func _place_of(instance: int) -> Vector3:
	var at := Files.FLOATS_PER_INSTANCE * instance
	return Vector3(_values[at], _values[at + 1], _values[at + 2])


func _instances_of(group: Dictionary) -> Array:
	return range(int(group["first"]), int(group["first"] + group["count"]))


func _bounds_of(group: Dictionary) -> AABB:
	var bounds := AABB(_place_of(int(group["first"])), Vector3.ZERO)
	for instance in _instances_of(group):
		bounds = bounds.expand(_place_of(instance))
	return bounds


func _update(group: Dictionary, eye: Vector3) -> void:
	if eye.distance_to(group["eye"]) < group["slack"]:
		return
	var plant: Dictionary = _files.world["plants"][int(group["plant"])]
	var ranges := _files.ranges_of(plant)
	var bounds: AABB = group["bounds"]
	var nearest := eye.distance_to(eye.clamp(bounds.position, bounds.end))
	group["eye"] = eye
	group["slack"] = STALE * maxf(nearest, ranges[0])
	var levels := _levels_of(plant, int(group["variant"])) if nearest < ranges[-1] else []
	var members := {}
	if not levels.is_empty():
		for instance in _instances_of(group):
			var level := mini(ranges.bsearch(eye.distance_to(_place_of(instance))), levels.size() - 1)
			if not members.has(level):
				members[level] = []
			members[level].append(instance)
	var nodes: Dictionary = group["nodes"]
	for level in nodes.keys():
		if not members.has(level):
			nodes[level].queue_free()
			nodes.erase(level)
	for level in members:
		if not nodes.has(level):
			nodes[level] = MultiMeshInstance3D.new()
			add_child(nodes[level])
		_fill(nodes[level], levels[level], members[level])


func _levels_of(plant: Dictionary, variant: int) -> Array:
	if not _meshes.has(plant["id"]):
		_meshes[plant["id"]] = _files.meshes_of(plant, season)
	var variants: Array = _meshes[plant["id"]]
	return variants[variant % variants.size()]


func _fill(node: MultiMeshInstance3D, mesh: Mesh, instances: Array) -> void:
	if node.get_meta("content", 0) == hash([mesh, instances]):
		return
	node.set_meta("content", hash([mesh, instances]))
	var transforms: Array[Transform3D] = []
	for instance in instances:
		transforms.append(_files.transform_at(_values, instance))
	node.multimesh = _files.batch_of(mesh, transforms)
