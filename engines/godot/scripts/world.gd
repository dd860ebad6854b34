@tool
extends Node3D
## Dresses the ground and adds the water. What it adds is made anew on each load, and is not saved with the scene.

const Files := preload("files.gd")
const GROUND_SHADER := preload("ground.gdshader")

## Of the plants. Any but the recipe's own must be listed under targets.seasons in the recipe.
@export_enum("default", "spring", "summer", "autumn", "winter") var season := "default":
	set(value):
		season = value
		if is_node_ready():
			_share_season()


func _ready() -> void:
	_share_season()
	var files := Files.new()
	add_child(files.make_features())
	var common := ShaderMaterial.new()
	common.shader = GROUND_SHADER
	common.set_shader_parameter("colours", _stack(files, "", "colour", Image.FORMAT_RGBA8))
	common.set_shader_parameter("normals", _stack(files, "", "normal", Image.FORMAT_RGBA8))
	var metres := PackedFloat32Array()
	var ramped := PackedFloat32Array()
	for layer in files.world["layers"]:
		metres.append(layer["metres"])
		ramped.append(1.0 if layer.has("hasRamp") else 0.0)
	common.set_shader_parameter("layer_count", metres.size())
	common.set_shader_parameter("ramped", ramped)
	common.set_shader_parameter("metres", metres)
	for folder in files.world["folders"]:
		_dress(files, folder, common.duplicate() as ShaderMaterial)


func _share_season() -> void:
	Files.new().warn_unless_held(season)
	for child in get_children():
		if child.get("season") not in [null, season]:
			child.set("season", season)


## An untiled world's ground is in the scene already.
func _dress(files: Files, folder: String, material: ShaderMaterial) -> void:
	var ground := get_node_or_null("Ground")
	if folder != "":
		var packed: PackedScene = load(files.path_of(folder + "ground.glb"))
		ground = packed.instantiate()
		add_child(ground)
	var chunks := ground.find_children("*", "MeshInstance3D", true, false)
	var imported: StandardMaterial3D = chunks[0].mesh.surface_get_material(0)
	material.set_shader_parameter("world_colour", imported.albedo_texture)
	material.set_shader_parameter("world_normal", imported.normal_texture)
	material.set_shader_parameter("weights", _stack(files, folder, "weights", Image.FORMAT_R8))
	for chunk in chunks:
		chunk.material_override = material


func _stack(files: Files, folder: String, key: String, format: Image.Format) -> Texture2DArray:
	var images: Array[Image] = []
	for layer in files.world["layers"]:
		images.append(files.read_image(folder + layer[key], format))
	var stack := Texture2DArray.new()
	stack.create_from_images(images)
	return stack
