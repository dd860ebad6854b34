extends Camera3D
## Hold the right mouse button to look. W, A, S, D, Q and E fly, and the wheel sets the speed.

const Files := preload("files.gd")

var _speed := 1.0


func _ready() -> void:
	var world := Files.new().world
	var width: float = world["extent"][0]
	var depth: float = world["extent"][1]
	var side := maxf(width, depth)
	var top: float = world["heightRange"][1]
	near = 0.2
	far = 14.0 * side + top - world["heightRange"][0]
	_speed = side / 20.0
	fov = 55.0
	look_at_from_position(Vector3(width / 2.0, top + side / 8.0, 0.95 * depth), Vector3(width / 2.0, top / 2.0, 0.55 * depth))


func _unhandled_input(event: InputEvent) -> void:
	var motion := event as InputEventMouseMotion
	if motion != null and Input.is_mouse_button_pressed(MOUSE_BUTTON_RIGHT):
		rotation.y -= 0.004 * motion.relative.x
		rotation.x = clampf(rotation.x - 0.004 * motion.relative.y, -1.55, 1.55)
	var click := event as InputEventMouseButton
	if click != null and click.pressed and click.button_index in [MOUSE_BUTTON_WHEEL_UP, MOUSE_BUTTON_WHEEL_DOWN]:
		_speed *= 1.25 if click.button_index == MOUSE_BUTTON_WHEEL_UP else 0.8


func _process(delta: float) -> void:
	translate_object_local(Vector3(_axis(KEY_A, KEY_D), _axis(KEY_Q, KEY_E), _axis(KEY_W, KEY_S)) * _speed * delta)


func _axis(less: Key, more: Key) -> float:
	return float(Input.is_physical_key_pressed(more)) - float(Input.is_physical_key_pressed(less))
