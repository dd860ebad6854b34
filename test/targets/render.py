"""Imports a GLB file into Blender, renders it, and prints what it holds.

blender -b -P render.py -- WORLD.glb PICTURE.png WIDTH [X Y Z of the eye, X Y Z of its aim]; the default view is a map.
Any other takes in the horizon.glb beside it.
"""
import json
import os
import sys

import bpy
import numpy
from mathutils import Vector

# Blender 3.4's importer uses a name that NumPy has dropped.
numpy.bool = bool
glb, picture, width, *view = sys.argv[sys.argv.index("--") + 1 :]
bpy.ops.wm.read_factory_settings(use_empty=True)
bpy.ops.import_scene.gltf(filepath=glb)
scene = bpy.context.scene
meshes = [own for own in scene.objects if own.type == "MESH"]
ground = [own for own in meshes if own.parent.name == "ground"]
plants = [own for own in meshes if own.parent.name.startswith("plants_")]
corners = numpy.array([own.matrix_world @ Vector(corner) for own in ground for corner in own.bound_box])
low, high = corners.min(axis=0), corners.max(axis=0)

camera = bpy.data.objects.new("camera", bpy.data.cameras.new("camera"))
camera.data.clip_end = 20 * (high - low).max()
scene.render.resolution_x = int(width)
if view:
    horizon = os.path.join(os.path.dirname(glb), "horizon.glb")
    if os.path.exists(horizon):
        bpy.ops.import_scene.gltf(filepath=horizon)
    camera.location = [float(value) for value in view[:3]]
    aim = Vector([float(value) for value in view[3:]])
    camera.rotation_euler = (aim - camera.location).to_track_quat("-Z", "Y").to_euler()
    camera.data.lens = 32
    scene.render.resolution_y = int(width) * 9 // 16
else:
    camera.data.type = "ORTHO"
    camera.data.ortho_scale = (high - low)[:2].max()
    camera.location = (*(low + high)[:2] / 2, high[2] + 100)
    scene.render.resolution_y = round(int(width) * (high - low)[1] / (high - low)[0])
sun = bpy.data.objects.new("sun", bpy.data.lights.new("sun", "SUN"))
sun.data.energy = 3.6
sun.rotation_euler = (0.85, 0, -1.1)
for own in (camera, sun):
    scene.collection.objects.link(own)
scene.camera = camera
scene.world = bpy.data.worlds.new("sky")
scene.world.color = (0.32, 0.44, 0.62)
scene.view_settings.view_transform = "Standard"
scene.render.engine = "CYCLES"
scene.cycles.samples = 12 if view else 4
scene.cycles.use_denoising = False
scene.cycles.diffuse_bounces = 1
scene.cycles.transparent_max_bounces = 32
scene.render.filepath = picture
bpy.ops.render.render(write_still=True)

places = [list(own.matrix_world.translation) for own in plants]
print("RESULT", json.dumps({"low": list(low), "high": list(high), "plants": places, "meshes": len(bpy.data.meshes)}))
