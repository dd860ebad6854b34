extends RefCounted
## Tells what lies under water. The surface is in a physics space of its own, so that nothing in a game collides with it.

var _space := World3D.new()
var _body := PhysicsServer3D.body_create()
var _shapes: Array[Shape3D] = []
var _top: float


func _init(files) -> void:
	_top = files.world["heightRange"][1] + 1.0
	PhysicsServer3D.body_set_mode(_body, PhysicsServer3D.BODY_MODE_STATIC)
	var water: Node3D = files.make_water()
	if water == null:
		return
	for sheet in water.find_children("*", "MeshInstance3D", true, false):
		_shapes.append(sheet.mesh.create_trimesh_shape())
		PhysicsServer3D.body_add_shape(_body, _shapes[-1].get_rid(), water.transform)
	water.free()
	PhysicsServer3D.body_set_space(_body, _space.space)


func _notification(what: int) -> void:
	if what == NOTIFICATION_PREDELETE:
		PhysicsServer3D.free_rid(_body)


## The place is in the world's own frame. Ask during a physics frame.
func covers(place: Vector3) -> bool:
	var ray := PhysicsRayQueryParameters3D.create(Vector3(place.x, _top, place.z), place)
	return not _space.direct_space_state.intersect_ray(ray).is_empty()
