extends SceneTree
## Plays the scene that is named after `--`, and prints what Godot made of it as JSON.

const SIDE := 9


func _initialize() -> void:
	var path := OS.get_cmdline_user_args()[0]
	var world: Node3D = load(path).instantiate()
	root.add_child(world)
	await _wait()
	var files = world.Files.new()
	var extent: Array = files.world["extent"]
	var ground := []
	for i in SIDE * SIDE:
		var x: float = extent[0] * lerpf(0.001, 0.999, (i % SIDE) / (SIDE - 1.0))
		var z: float = extent[1] * lerpf(0.001, 0.999, floori(i / float(SIDE)) / (SIDE - 1.0))
		ground.append([x, z, _height_at(world, x, z)])

	var plants := world.get_node("Plants")
	var values: PackedFloat32Array = files.read_instances("instances.bin")["values"]
	var tallest := 0
	for i in floori(values.size() / 5.0):
		if values[5 * i + 1] > values[5 * tallest + 1]:
			tallest = i
	var camera: Node3D = world.get_node("Camera")
	camera.position = files.transform_at(values, tallest).origin + Vector3.UP
	plants.refresh()
	await _wait()
	var summer := _drawn(plants)
	world.season = "autumn"
	plants.refresh()
	await _wait()
	var autumn := _drawn(plants)

	var meadow := Vector3(0.9 * extent[0], 0.0, 0.9 * extent[1])
	camera.position = meadow + Vector3.UP * (_height_at(world, meadow.x, meadow.z) + 2.0)
	await _wait(90)
	var water = world.get_node("Cover")._water
	var wet := ground.map(func(spot): return water.covers(Vector3(spot[0], spot[2], spot[1])))
	var dressed := []
	for chunk in world.find_children("ground_*", "MeshInstance3D", true, false):
		dressed.append(chunk.material_override is ShaderMaterial)
	var editor_script: Script = load(path.get_base_dir().path_join("terrain3d/import.gd"))
	print("RESULT ", JSON.stringify({
		"ground": ground,
		"dressed": dressed,
		"wet": wet,
		"summer": summer,
		"autumn": autumn,
		"cover": _drawn(world.get_node("Cover")),
		"water": world.find_children("water_*", "MeshInstance3D", true, false).map(func(sheet): return sheet.name),
		"editorScript": editor_script.get_instance_base_type(),
	}))
	quit()


func _wait(frames := 3) -> void:
	for _frame in frames:
		await physics_frame


func _height_at(world: Node3D, x: float, z: float) -> float:
	var ray := PhysicsRayQueryParameters3D.create(Vector3(x, 1000, z), Vector3(x, -1000, z))
	return world.get_world_3d().direct_space_state.intersect_ray(ray).get("position", Vector3.ONE * 1e6).y


## The number of instances, by the file and level of their mesh.
func _drawn(parent: Node) -> Dictionary:
	var counts := {}
	for node in parent.find_children("*", "MultiMeshInstance3D", true, false):
		var mesh: Mesh = node.multimesh.mesh
		var key := mesh.resource_path.get_slice(".glb", 0).get_file() + " " + mesh.resource_name.right(2)
		counts[key] = counts.get(key, 0) + node.multimesh.instance_count
	return counts
