@tool
extends EditorScript
## Adds this world to the open scene as a Terrain3D 1.0 node. Open this script and choose File > Run.
## The plugin's classes are made by name, so that the script also loads in a project without it.

const Files := preload("../scripts/files.gd")
const Cover := preload("../scripts/cover.gd")
const MARK := "verdure_world"
const MOST_MESHES := 32
## Terrain3D gives one level of detail to all the plants in a cell of this many samples a side.
const CELL := 32
## In metres. A wider cell would hold too many of the finest mesh.
const WIDEST_FINE_CELL := 64.0
## Or "spring", "summer", "autumn" or "winter", if it is listed under targets.seasons in the recipe.
const SEASON := "default"


func _run() -> void:
	var scene := EditorInterface.get_edited_scene_root()
	if scene == null or not ClassDB.class_exists("Terrain3D"):
		push_error("Verdure: install and enable the Terrain3D plugin, and open a 3D scene.")
		return
	var files := Files.new()
	var world := files.world
	files.warn_unless_held(SEASON)
	var folder := files.path_of("terrain3d/imported")
	_remove_earlier(scene, world["name"], folder)

	var terrain = ClassDB.instantiate("Terrain3D")
	terrain.name = "Terrain3D"
	_adopt(scene, terrain, world["name"])
	terrain.data_directory = folder
	terrain.region_size = int(world["terrain3d"]["regionSize"])
	terrain.assets = ClassDB.instantiate("Terrain3DAssets")
	terrain.material.world_background = 0
	_add_textures(terrain, files, folder)
	terrain.material.show_checkered = false
	# The spacing is still 1, so a corner is exact. In metres, rounding could put a tile into the wrong region.
	for index in world["folders"].size():
		var map: Dictionary = world["terrain3d"]["maps"][index]
		var place := Vector3(map["corner"][0], 0.0, map["corner"][1])
		terrain.data.import_images(_maps(files, world["folders"][index], map["samples"]), place, 0.0, 1.0)
	terrain.vertex_spacing = world["spacing"]
	_add_plants(terrain, files, folder)
	# A game warns unless the assets have a file.
	_stored(terrain.assets, folder.path_join("assets.tres"))
	terrain.data.save_directory(folder)

	var features := files.make_features()
	_adopt(scene, features, world["name"])
	for child in features.get_children():
		child.owner = scene
	var cover := Node3D.new()
	cover.name = "Cover"
	cover.set_script(Cover)
	cover.set("season", SEASON)
	_adopt(scene, cover, world["name"])
	EditorInterface.mark_scene_as_unsaved()


func _adopt(scene: Node, node: Node, world_name: String) -> void:
	node.set_meta(MARK, world_name)
	scene.add_child(node, true)
	node.owner = scene


func _remove_earlier(scene: Node, world_name: String, folder: String) -> void:
	for child in scene.get_children():
		if child.get_meta(MARK, "") == world_name:
			scene.remove_child(child)
			child.queue_free()
	DirAccess.make_dir_recursive_absolute(folder)
	for file in DirAccess.get_files_at(folder):
		if file.begins_with("terrain3d") and file.ends_with(".res"):
			DirAccess.remove_absolute(folder.path_join(file))


## Heights, control words and no colours.
func _maps(files: Files, part: String, samples: Array) -> Array[Image]:
	var size := Vector2i(int(samples[0]), int(samples[1]))
	var span := Vector2(files.world["heightRange"][0], files.world["heightRange"][1])
	var tools = ClassDB.instantiate("Terrain3DUtil")
	var heights: Image = tools.load_image(files.path_of(part + "terrain3d/height.r16"), ResourceLoader.CACHE_MODE_IGNORE, span, size)
	tools.free()
	var words := FileAccess.get_file_as_bytes(files.path_of(part + "terrain3d/control.u32"))
	return [heights, Image.create_from_data(size.x, size.y, false, Image.FORMAT_RF, words), null]


## Saves a resource in a file of its own, so that the scene stays small.
func _stored(resource: Resource, path: String) -> Resource:
	ResourceSaver.save(resource, path)
	resource.take_over_path(path)
	return resource


func _add_textures(terrain, files: Files, folder: String) -> void:
	var layers: Array = files.world["layers"]
	for index in layers.size():
		var layer: Dictionary = layers[index]
		var textures := {}
		for key in ["colour", "normal"]:
			var texture := ImageTexture.create_from_image(files.read_image(layer[key], Image.FORMAT_RGBA8))
			textures[key] = _stored(texture, folder.path_join("%s_%s.res" % [layer["name"], key]))
		var asset = ClassDB.instantiate("Terrain3DTextureAsset")
		asset.name = layer["name"]
		asset.albedo_texture = textures["colour"]
		asset.normal_texture = textures["normal"]
		# Terrain3D's shader halves this at the control map's usual scale.
		asset.uv_scale = 2.0 / layer["metres"]
		terrain.assets.set_texture(index, asset)


## Terrain3D takes few meshes, so each plant has one variant, and the commonest come first.
func _add_plants(terrain, files: Files, folder: String) -> void:
	var plants: Array = files.world["plants"]
	var instances := files.read_instances("terrain3d/instances.bin")
	var values: PackedFloat32Array = instances["values"]
	var groups: Array = instances["groups"]
	var order := range(plants.size())
	order.sort_custom(func(a: int, b: int) -> bool: return plants[a]["instances"] > plants[b]["instances"])
	var cell: float = CELL * files.world["spacing"]
	var id := 0
	for index in order:
		var plant: Dictionary = plants[index]
		var levels: Array = files.meshes_of(plant, SEASON)[0] if plant["instances"] > 0 else []
		if levels.is_empty():
			continue
		if id == MOST_MESHES:
			push_warning("Verdure: Terrain3D has no room for " + plant["name"])
			continue
		var asset = ClassDB.instantiate("Terrain3DMeshAsset")
		var first := 1 if cell > WIDEST_FINE_CELL and levels.size() > 1 else 0
		asset.scene_file = _stored(_scene_of(levels.slice(first)), folder.path_join("plant_%s.scn" % plant["id"]))
		asset.name = plant["name"]
		asset.height_offset = 0.0
		var ranges := files.ranges_of(plant)
		for level in range(first, levels.size()):
			# Distances are taken to a cell's centre.
			asset.set_lod_range(level - first, 0.7 * cell + ranges[level if level < levels.size() - 1 else -1])
		terrain.assets.set_mesh_asset(id, asset)
		var transforms: Array[Transform3D] = []
		for group in groups:
			if int(group["plant"]) == index:
				for i in int(group["count"]):
					transforms.append(files.transform_at(values, int(group["first"]) + i))
		terrain.instancer.add_transforms(id, transforms)
		id += 1


## Terrain3D finds levels of detail by these names.
func _scene_of(levels: Array) -> PackedScene:
	var root := Node3D.new()
	for level in levels.size():
		var holder := MeshInstance3D.new()
		holder.name = "MeshLOD%d" % level
		holder.mesh = levels[level]
		root.add_child(holder)
		holder.owner = root
	var packed := PackedScene.new()
	packed.pack(root)
	root.free()
	return packed
