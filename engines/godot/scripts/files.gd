@tool
extends RefCounted
## Reads the Verdure world in the folder above this script, wherever that lies in a project.

const VERSION := 1
## In instances.bin: X, Y, Z, yaw in degrees, and scale.
const FLOATS_PER_INSTANCE := 5
## The distances at which the levels of detail end, in heights of the plant.
const RANGES: Array[float] = [1.2, 4.0, 12.0, 150.0]
## Added to a height, in metres, so that small plants keep their detail for longer.
const HEAD_START := 3.0

var folder: String
var world: Dictionary


func _init() -> void:
	folder = get_script().resource_path.get_base_dir().get_base_dir()
	world = read_json("import.json")
	if world["version"] > VERSION:
		push_error("import.json is from a newer Verdure. Use the scripts that were written with it.")


func path_of(file: String) -> String:
	return folder.path_join(file)


func read_json(file: String) -> Dictionary:
	return JSON.parse_string(FileAccess.get_file_as_string(path_of(file)))


## All the folders' instances: their `values` from the file of this name, and their `groups`.
func read_instances(file: String) -> Dictionary:
	var values := PackedFloat32Array()
	var groups := []
	for part in world["folders"]:
		for group in read_json(part + "instances.json")["groups"]:
			group["first"] += values.size() / float(FLOATS_PER_INSTANCE)
			groups.append(group)
		values.append_array(FileAccess.get_file_as_bytes(path_of(part + file)).to_float32_array())
	return {"values": values, "groups": groups}


## A picture in one format, whatever its import settings.
func read_image(file: String, format: Image.Format) -> Image:
	var texture: Texture2D = load(path_of(file))
	var image: Image = texture.get_image().duplicate()
	if image.is_compressed():
		image.decompress()
	image.convert(format)
	image.generate_mipmaps()
	return image


func vector_at(values: Array, first: int = 0) -> Vector3:
	return Vector3(values[first], values[first + 1], values[first + 2])


func transform_at(values: PackedFloat32Array, index: int) -> Transform3D:
	var at := FLOATS_PER_INSTANCE * index
	var turned := Basis(Vector3.UP, deg_to_rad(values[at + 3])).scaled(Vector3.ONE * values[at + 4])
	return Transform3D(turned, Vector3(values[at], values[at + 1], values[at + 2]))


func batch_of(mesh: Mesh, transforms: Array[Transform3D]) -> MultiMesh:
	var batch := MultiMesh.new()
	batch.transform_format = MultiMesh.TRANSFORM_3D
	batch.mesh = mesh
	batch.instance_count = transforms.size()
	for i in transforms.size():
		batch.set_instance_transform(i, transforms[i])
	return batch


## The metres at which each of a plant's levels of detail ends.
func ranges_of(plant: Dictionary) -> PackedFloat32Array:
	var ranges := PackedFloat32Array()
	for heights in RANGES:
		ranges.append(minf(heights * (plant["height"] + HEAD_START), RANGES[-1] * plant["height"]))
	return ranges


func warn_unless_held(season: String) -> void:
	for plant in world["plants"]:
		for entry in plant["seasons"]:
			if entry["season"] == season:
				return
	if season != "default":
		push_warning("Verdure: this folder has no meshes for %s. List it under targets.seasons in the recipe." % season)


## For each of a plant's variants, its meshes from the finest to the coarsest. A variant may have none.
func meshes_of(plant: Dictionary, season: String) -> Array:
	if plant["engineAsset"] != "":
		var own := _own_mesh(plant["engineAsset"])
		if own != null:
			return [[own]]
		push_warning("Verdure: this project has no mesh at " + plant["engineAsset"])
	if plant["seasons"].is_empty():
		push_warning("Verdure: name a mesh under targets.assets in the recipe for " + plant["name"])
		return [[]]
	var entry: Dictionary = plant["seasons"][0]
	for other in plant["seasons"]:
		if other["season"] == season:
			entry = other
	var packed: PackedScene = load(path_of(entry["file"]))
	var scene := packed.instantiate()
	var variants := []
	for variant in entry["variants"]:
		var levels := []
		for level in variant["levels"]:
			var holder: MeshInstance3D = scene.find_child(level, true, false)
			levels.append(holder.mesh)
		variants.append(levels)
	scene.free()
	return variants


## A mesh resource, or the first mesh in a scene.
func _own_mesh(path: String) -> Mesh:
	if not ResourceLoader.exists(path):
		return null
	var resource := load(path)
	if not resource is PackedScene:
		return resource as Mesh
	var scene: Node = (resource as PackedScene).instantiate()
	var holders: Array = [scene] if scene is MeshInstance3D else scene.find_children("*", "MeshInstance3D", true, false)
	var mesh: Mesh = null if holders.is_empty() else holders[0].mesh
	scene.free()
	return mesh


## Null if the world has none.
func make_water() -> Node3D:
	if world["water"]["file"] == "":
		return null
	var packed: PackedScene = load(path_of(world["water"]["file"]))
	var water: Node3D = packed.instantiate()
	water.position = vector_at(world["water"]["position"])
	for sheet in water.find_children("*", "MeshInstance3D", true, false):
		sheet.cast_shadow = GeometryInstance3D.SHADOW_CASTING_SETTING_OFF
	return water


## The water, the markers and a path for each river and road, under one new node.
func make_features() -> Node3D:
	var root := Node3D.new()
	root.name = "Features"
	var water := make_water()
	if water != null:
		root.add_child(water)
	var features := read_json("features.json")
	for entry in features["markers"]:
		var marker := Marker3D.new()
		marker.name = String(entry["name"]).validate_node_name()
		marker.position = vector_at(entry["position"])
		root.add_child(marker, true)
	for entry in features["splines"]:
		var line := Path3D.new()
		line.name = String(entry["name"]).validate_node_name()
		var curve := Curve3D.new()
		curve.bake_interval = maxf(1.0, world["spacing"])
		for first in range(0, entry["points"].size(), 4):
			curve.add_point(vector_at(entry["points"], first))
		line.curve = curve
		line.visible = false
		root.add_child(line, true)
	return root


## Where the viewer is, in the editor or in the game.
func eye_of(node: Node3D) -> Vector3:
	var viewport := node.get_viewport()
	if Engine.is_editor_hint():
		viewport = Engine.get_singleton("EditorInterface").get_editor_viewport_3d(0)
	var camera := viewport.get_camera_3d()
	return Vector3.ZERO if camera == null else node.to_local(camera.global_position)
