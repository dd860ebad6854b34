@tool
extends Node3D
## Dresses the ground and adds the water. What it adds is made anew on each load, and is not saved with the scene.

const Files := preload("files.gd")
const GROUND_SHADER := preload("ground.gdshader")


func _ready() -> void:
	var files := Files.new()
	add_child(files.make_features())
	var chunks := $Ground.find_children("*", "MeshInstance3D", true, false)
	var first: MeshInstance3D = chunks[0]
	var material := _ground_material(files, first.mesh.surface_get_material(0))
	for chunk in chunks:
		chunk.material_override = material


func _ground_material(files: Files, imported: StandardMaterial3D) -> ShaderMaterial:
	var material := ShaderMaterial.new()
	material.shader = GROUND_SHADER
	material.set_shader_parameter("world_colour", imported.albedo_texture)
	material.set_shader_parameter("world_normal", imported.normal_texture)
	material.set_shader_parameter("weights", _stack(files, "weights", Image.FORMAT_R8))
	material.set_shader_parameter("colours", _stack(files, "colour", Image.FORMAT_RGBA8))
	material.set_shader_parameter("normals", _stack(files, "normal", Image.FORMAT_RGBA8))
	var metres := PackedFloat32Array()
	for layer in files.world["layers"]:
		metres.append(layer["metres"])
	material.set_shader_parameter("metres", metres)
	return material


func _stack(files: Files, key: String, format: Image.Format) -> Texture2DArray:
	var images: Array[Image] = []
	for layer in files.world["layers"]:
		images.append(files.read_image(layer[key], format))
	var stack := Texture2DArray.new()
	stack.create_from_images(images)
	return stack
