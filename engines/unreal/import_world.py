"""Imports the Verdure world in this folder into the open level of Unreal Engine 5.3 or later.

Choose Tools > Execute Python Script, or type `py "FOLDER/import_world.py" SEASON` in the console.
Assets go under /Game/Verdure/NAME. A second run replaces those and the actors that the first one placed.
"""
import csv
import json
import os
import sys

import unreal

FOLDER = os.path.dirname(os.path.abspath(__file__))
VERSION = 1
LOD_SCREEN_SIZES = [1.0, 0.4, 0.15, 0.05]
# A plant is drawn until it is this many of its heights away.
SIGHT = 250
COVER_SIGHT_CM = 6000
MOST_GRASS_TYPES = 32

library = unreal.EditorAssetLibrary
editing = unreal.MaterialEditingLibrary


def read_json(name):
    with open(os.path.join(FOLDER, name), encoding="utf-8") as file:
        return json.load(file)


def configured(target, **properties):
    for name, value in properties.items():
        target.set_editor_property(name, value)
    return target


def assets_in(folder, kind):
    if not library.does_directory_exist(folder):
        return []
    loaded = [library.load_asset(path) for path in library.list_assets(folder, recursive=True)]
    return [asset for asset in loaded if isinstance(asset, kind)]


def import_file(name, folder):
    task = configured(
        unreal.AssetImportTask(),
        filename=os.path.join(FOLDER, name),
        destination_path=folder,
        automated=True,
        replace_existing=True,
    )
    unreal.AssetToolsHelpers.get_asset_tools().import_asset_tasks([task])
    imported = task.get_objects()
    if not imported:
        raise RuntimeError("Unreal could not import " + name)
    return imported


def own_asset(folder, name, kind, factory):
    """Keeps the asset of an earlier run, so that whatever refers to it stays linked."""
    path = folder + "/" + name
    if library.does_asset_exist(path):
        return library.load_asset(path)
    return unreal.AssetToolsHelpers.get_asset_tools().create_asset(name, folder, kind, factory)


def without_nanite(mesh):
    """Newer editors turn Nanite on at import. It ignores levels of detail, and cannot draw translucent water."""
    editor = unreal.get_editor_subsystem(unreal.StaticMeshEditorSubsystem)
    settings = editor.get_nanite_settings(mesh)
    if settings.get_editor_property("enabled"):
        editor.set_nanite_settings(mesh, configured(settings, enabled=False), True)
    return mesh


def instanceable(root, material):
    """The importer's materials descend from the engine's, which a packaged game draws grey on foliage. So those are copied."""
    if not material.get_path_name().startswith(root + "/"):
        folder, name = root + "/Materials", material.get_name()
        if library.does_asset_exist(folder + "/" + name):
            return library.load_asset(folder + "/" + name)
        material = unreal.AssetToolsHelpers.get_asset_tools().duplicate_asset(name, folder, material)
    if isinstance(material, unreal.Material):
        editing.recompile_material(configured(material, used_with_instanced_static_meshes=True))
        return material
    parent = material.get_editor_property("parent")
    if not parent.get_path_name().startswith(root + "/"):
        editing.set_material_instance_parent(material, instanceable(root, parent))
        editing.update_material_instance(material)
    return material


def mesh_named(found, name):
    """The importer keeps a mesh's name, but names a file's only mesh after the file."""
    for mesh in found:
        if len(found) == 1 or mesh.get_name().endswith(name):
            return mesh
    raise RuntimeError("Unreal imported no mesh called %s. Turn off Combine Static Meshes for glTF files." % name)


def plant_meshes(root, plant, season):
    """A static mesh for each variant, or None where there is nothing to draw."""
    if plant["engineAsset"]:
        mesh = unreal.load_asset(plant["engineAsset"])
        if isinstance(mesh, unreal.StaticMesh):
            return [mesh]
        unreal.log_warning("Verdure: %s is not a static mesh in this project." % plant["engineAsset"])
    if not plant["seasons"]:
        unreal.log_warning("Verdure: %s has no mesh. Name one under targets.assets in the recipe." % plant["name"])
        return [None]
    entry = next((own for own in plant["seasons"] if own["season"] == season), plant["seasons"][0])
    folder = "%s/Plants/%s_%s" % (root, plant["id"], entry["season"])
    import_file(entry["file"], folder)
    for material in assets_in(folder, unreal.MaterialInterface):
        instanceable(root, material)
    found = [without_nanite(mesh) for mesh in assets_in(folder, unreal.StaticMesh)]
    editor = unreal.get_editor_subsystem(unreal.StaticMeshEditorSubsystem)
    meshes = []
    for variant in entry["variants"]:
        levels = [mesh_named(found, name) for name in variant["levels"]]
        for index, level in enumerate(levels[1:], 1):
            editor.set_lod_from_static_mesh(levels[0], index, level, 0, True)
        if len(levels) > 1:
            editor.set_lod_screen_sizes(levels[0], LOD_SCREEN_SIZES[: len(levels)])
        meshes.append(levels[0] if levels else None)
    return meshes


class Graph:
    """The landscape's material."""

    def __init__(self, root):
        self.root = root
        self.material = own_asset(root, "M_Landscape", unreal.Material, unreal.MaterialFactoryNew())
        editing.delete_all_material_expressions(self.material)
        # That call can leave the grass output behind, and a material may have only one.
        for old in list(unreal.ObjectIterator(unreal.MaterialExpressionLandscapeGrassOutput)):
            if old.get_outer() == self.material:
                editing.delete_material_expression(self.material, old)
        self.y = 0
        self.quads = self.node(unreal.MaterialExpressionLandscapeLayerCoords, -1500, mapping_scale=1.0)

    def node(self, kind, x, **properties):
        return configured(editing.create_material_expression(self.material, kind, x, self.y), **properties)

    def link(self, source, output, target, pin):
        if not editing.connect_material_expressions(source, output, target, pin):
            raise RuntimeError("Unreal could not connect the material's pin " + pin)

    def sample(self, file, per_quad, settings, **sampling):
        # A project may import textures as virtual ones, which these samplers do not take.
        texture = configured(import_file(file, self.root + "/Textures")[0], virtual_texture_streaming=False, **settings)
        self.y += 300
        factor = self.node(unreal.MaterialExpressionConstant2Vector, -1250, r=per_quad[0], g=per_quad[1])
        place = self.node(unreal.MaterialExpressionMultiply, -1050)
        sample = self.node(unreal.MaterialExpressionTextureSample, -850, texture=texture, **sampling)
        self.link(self.quads, "", place, "A")
        self.link(factor, "", place, "B")
        self.link(place, "", sample, "UVs")
        return sample

    def tiling(self, world, layer, key, settings, sampler):
        return self.sample(
            layer[key],
            [side / 100 / layer["metres"] for side in world["scale"][:2]],
            settings,
            sampler_type=sampler,
            # Shared samplers keep the material under the limit of 16.
            sampler_source=unreal.SamplerSourceMode.SSM_WRAP_WORLD_GROUP_SETTINGS,
        )

    def blend_layers(self, world, result, value_of):
        """value_of gives a layer's node and the output of it that counts."""
        total = None
        for layer in world["layers"]:
            source, output = value_of(layer)
            weighted = self.node(
                unreal.MaterialExpressionLandscapeLayerWeight,
                -500,
                parameter_name=layer["name"],
                preview_weight=1 / len(world["layers"]),
            )
            self.link(source, output, weighted, "Layer")
            if total is not None:
                self.link(total, "", weighted, "Base")
            total = weighted
        editing.connect_material_property(total, "", result)

    def grow_cover(self, world, covers):
        output = self.node(unreal.MaterialExpressionLandscapeGrassOutput, -200)
        inputs = [configured(unreal.GrassInput(), name=plant["id"], grass_type=grass) for plant, grass in covers]
        output.set_editor_property("grass_types", inputs)
        for plant, _ in covers:
            density = self.sample(
                plant["cover"],
                [1 / (count - 1) for count in world["samples"]],
                dict(srgb=False, compression_settings=unreal.TextureCompressionSettings.TC_GRAYSCALE),
                sampler_type=unreal.MaterialSamplerType.SAMPLERTYPE_LINEAR_GRAYSCALE,
                sampler_source=unreal.SamplerSourceMode.SSM_CLAMP_WORLD_GROUP_SETTINGS,
            )
            self.link(density, "R", output, plant["id"])


def grass_type(root, plant, meshes):
    # Unreal counts grass on a square of 10 m a side, a hundredth of a hectare.
    density = plant["perHectare"] / 100 / len(meshes)
    varieties = [
        configured(
            unreal.GrassVariety(),
            grass_mesh=mesh,
            grass_density=unreal.PerPlatformFloat(default=density),
            start_cull_distance=unreal.PerPlatformInt(default=COVER_SIGHT_CM // 2),
            end_cull_distance=unreal.PerPlatformInt(default=COVER_SIGHT_CM),
            random_rotation=True,
        )
        for mesh in meshes
    ]
    grass = own_asset(root + "/Cover", "LGT_" + plant["id"], unreal.LandscapeGrassType, unreal.LandscapeGrassTypeFactory())
    return configured(grass, grass_varieties=varieties)


def make_material(root, world, meshes):
    graph = Graph(root)
    samplers = unreal.MaterialSamplerType
    # The normal maps have green pointing up, and Unreal's have it pointing down.
    normal = dict(srgb=False, flip_green_channel=True, compression_settings=unreal.TextureCompressionSettings.TC_NORMALMAP)

    def colour_of(layer):
        return graph.tiling(world, layer, "colour", {}, samplers.SAMPLERTYPE_COLOR), "RGB"

    def normal_of(layer):
        return graph.tiling(world, layer, "normal", normal, samplers.SAMPLERTYPE_NORMAL), "RGB"

    def roughness_of(layer):
        if "surface" in layer:
            return graph.tiling(world, layer, "surface", dict(srgb=False), samplers.SAMPLERTYPE_LINEAR_COLOR), "G"
        graph.y += 150
        return graph.node(unreal.MaterialExpressionConstant, -850, r=layer["roughness"]), ""

    graph.blend_layers(world, unreal.MaterialProperty.MP_BASE_COLOR, colour_of)
    graph.blend_layers(world, unreal.MaterialProperty.MP_NORMAL, normal_of)
    graph.blend_layers(world, unreal.MaterialProperty.MP_ROUGHNESS, roughness_of)
    covers = []
    for plant in world["plants"]:
        visible = [mesh for mesh in meshes[plant["id"]] if mesh is not None]
        if plant["cover"] and visible:
            covers.append((plant, grass_type(root, plant, visible)))
    covers.sort(key=lambda cover: -cover[0]["perHectare"])
    for plant, _ in covers[MOST_GRASS_TYPES:]:
        unreal.log_warning("Verdure: a landscape has no room for the ground cover %s." % plant["name"])
    if covers:
        graph.grow_cover(world, covers[:MOST_GRASS_TYPES])
    editing.recompile_material(graph.material)
    return graph.material


def instance_rows(world):
    for folder in world["folders"]:
        with open(os.path.join(FOLDER, folder, "instances.csv"), encoding="utf-8", newline="") as file:
            yield from csv.DictReader(file)


def place_foliage(root, world, meshes):
    level = unreal.get_editor_subsystem(unreal.UnrealEditorSubsystem).get_editor_world()
    folder = root + "/Foliage"
    for old in assets_in(folder, unreal.FoliageType_InstancedStaticMesh):
        unreal.InstancedFoliageActor.remove_all_instances(level, old)
    batches = {}
    for row in instance_rows(world):
        x, y, z, yaw, scale = (float(row[key]) for key in ("X", "Y", "Z", "Yaw", "Scale"))
        key = (row["Plant"], int(row["Variant"]) % len(meshes[row["Plant"]]))
        batches.setdefault(key, []).append(
            unreal.Transform(
                location=unreal.Vector(x, y, z),
                rotation=unreal.Rotator(roll=0, pitch=0, yaw=yaw),
                scale=unreal.Vector(scale, scale, scale),
            )
        )
    heights = {plant["id"]: plant["height"] for plant in world["plants"]}
    for (plant, variant), transforms in batches.items():
        if meshes[plant][variant] is None:
            continue
        factory = unreal.FoliageType_InstancedStaticMeshFactory()
        foliage = own_asset(folder, "FT_%s_%d" % (plant, variant), unreal.FoliageType_InstancedStaticMesh, factory)
        sight = int(100 * SIGHT * heights[plant])
        configured(foliage, mesh=meshes[plant][variant], cull_distance=unreal.Int32Interval(min=sight // 2, max=sight))
        unreal.InstancedFoliageActor.add_instances(level, foliage, transforms)


def place_actors(root, world):
    actors = unreal.get_editor_subsystem(unreal.EditorActorSubsystem)
    tag = "Verdure_" + world["name"]
    for actor in actors.get_all_level_actors():
        if actor.actor_has_tag(tag):
            actors.destroy_actor(actor)

    def spawn(kind, position, label):
        actor = actors.spawn_actor_from_class(kind, unreal.Vector(*position))
        actor.set_actor_label(label)
        actor.set_folder_path("Verdure/" + world["name"])
        # World Partition would otherwise unload it, and a second run could not find it.
        return configured(actor, tags=[tag], is_spatially_loaded=False)

    if world["water"]["file"]:
        for mesh in import_file(world["water"]["file"], root + "/Water"):
            if isinstance(mesh, unreal.StaticMesh):
                component = spawn(unreal.StaticMeshActor, world["water"]["position"], mesh.get_name()).static_mesh_component
                component.set_static_mesh(without_nanite(mesh))
                component.set_collision_profile_name("NoCollision")
                component.set_cast_shadow(False)
    for marker in read_json("features.json")["markers"]:
        spawn(unreal.TargetPoint, marker["position"], marker["name"])


def check_landscape(world, material):
    """Python cannot make a landscape, so this only says what is left to do."""
    actors = unreal.get_editor_subsystem(unreal.EditorActorSubsystem).get_all_level_actors()
    own = [a for a in actors if isinstance(a, unreal.Landscape) and a.get_editor_property("landscape_material") == material]
    if not own:
        unreal.log("Verdure: now import the heights in Landscape mode, as README.md says.")
    for landscape in own:
        for key, found in (("location", landscape.get_actor_location()), ("scale", landscape.get_actor_scale3d())):
            if any(abs(a - b) > 0.01 for a, b in zip((found.x, found.y, found.z), world[key])):
                unreal.log_warning("Verdure: set the landscape's %s to %s in its Details panel." % (key, world[key]))


def main(season=None):
    world = read_json("import.json")
    if world["version"] > VERSION:
        raise RuntimeError("import.json is from a newer Verdure. Use the script that was written with it.")
    seasons = {own["season"] for plant in world["plants"] for own in plant["seasons"]}
    if season is not None and season not in seasons:
        raise RuntimeError("This folder has no meshes for %s. List it under targets.seasons in the recipe." % season)
    root = "/Game/Verdure/" + world["name"]
    meshes = {}
    with unreal.ScopedSlowTask(len(world["plants"]) + 2, "Importing the Verdure world") as task:
        task.make_dialog()
        for plant in world["plants"]:
            task.enter_progress_frame(1)
            meshes[plant["id"]] = plant_meshes(root, plant, season)
        task.enter_progress_frame(1)
        material = make_material(root, world, meshes)
        task.enter_progress_frame(1)
        place_foliage(root, world, meshes)
        place_actors(root, world)
    library.save_directory(root)
    check_landscape(world, material)


if __name__ == "__main__":
    main(*sys.argv[1:2])
