"""A stand-in for the editor's `unreal` module, with only the documented names that the import script may use.

python unreal.py SCRIPT [SEASON] runs the script twice, the second time for that season, in a level that holds an actor of the user's.
It prints the level as JSON.
"""
import json
import os
import runpy
import struct
import sys
from types import SimpleNamespace

assets, actors, foliage, expressions, messages = {}, [], {}, [], []


def editable(name, *properties, base=object):
    def set_editor_property(self, key, value):
        assert key in properties, "%s has no property %s" % (name, key)
        setattr(self, key, value)

    def create(self, **values):
        for key, value in values.items():
            self.set_editor_property(key, value)

    methods = dict(set_editor_property=set_editor_property, __init__=create, get_name=lambda self: self.name, get_path_name=lambda self: self.path)
    globals()[name] = type(name, (base,), dict(methods, get_outer=lambda self: self.outer, get_editor_property=lambda self, key: getattr(self, key)))


for kind, *names in map(str.split, """
    AssetImportTask filename destination_path automated replace_existing
    StaticMesh
    MeshNaniteSettings enabled
    Texture2D srgb flip_green_channel compression_settings virtual_texture_streaming
    MaterialInterface
    MaterialFactoryNew
    MaterialExpressionLandscapeLayerCoords mapping_scale
    MaterialExpressionLandscapeLayerWeight parameter_name preview_weight
    MaterialExpressionLandscapeGrassOutput grass_types
    MaterialExpressionConstant r
    MaterialExpressionConstant2Vector r g
    MaterialExpressionMultiply
    MaterialExpressionTextureSample texture sampler_type sampler_source
    GrassInput name grass_type
    GrassVariety grass_mesh grass_density start_cull_distance end_cull_distance random_rotation
    LandscapeGrassType grass_varieties
    LandscapeGrassTypeFactory
    FoliageType_InstancedStaticMesh mesh cull_distance
    FoliageType_InstancedStaticMeshFactory
    PerPlatformFloat default
    PerPlatformInt default
    Int32Interval min max
    Rotator roll pitch yaw
    Transform location rotation scale
    StaticMeshActor tags is_spatially_loaded
    TargetPoint tags is_spatially_loaded
    Landscape""".strip().splitlines()):
    editable(kind, *names)
unreal = sys.modules["unreal"] = sys.modules[__name__]
editable("Material", "used_with_instanced_static_meshes", base=unreal.MaterialInterface)
editable("MaterialInstanceConstant", "parent", base=unreal.MaterialInterface)
names_of = lambda *names: SimpleNamespace(**{name: name for name in names})
SamplerSourceMode = names_of("SSM_WRAP_WORLD_GROUP_SETTINGS", "SSM_CLAMP_WORLD_GROUP_SETTINGS")
TextureCompressionSettings = names_of("TC_GRAYSCALE", "TC_NORMALMAP")
MaterialSamplerType = names_of("SAMPLERTYPE_COLOR", "SAMPLERTYPE_NORMAL", "SAMPLERTYPE_LINEAR_GRAYSCALE", "SAMPLERTYPE_LINEAR_COLOR")
MaterialProperty = names_of("MP_BASE_COLOR", "MP_NORMAL", "MP_ROUGHNESS")
Vector = lambda x, y, z: [x, y, z]
log = log_warning = messages.append
load_asset = assets.get
ObjectIterator = lambda kind: [own for own in expressions if isinstance(own, kind)]


def create_asset(name, folder, kind, factory=None):
    asset = assets.setdefault(folder + "/" + name, kind())
    asset.name, asset.path = name, folder + "/" + name
    return asset


def duplicate_asset(name, folder, original):
    assert folder + "/" + name not in assets
    copy = create_asset(name, folder, type(original))
    vars(copy).update(vars(original), path=copy.path)
    return copy


def ancestry(material):
    return [material] + (ancestry(material.parent) if hasattr(material, "parent") else [])


def import_asset_tasks(tasks):
    for task in tasks:
        with open(task.filename, "rb") as file:
            data = file.read()
        stem, extension = os.path.splitext(os.path.basename(task.filename))
        meshes = json.loads(data[20 : 20 + struct.unpack_from("<I", data, 12)[0]])["meshes"] if extension == ".glb" else []
        names = [mesh["name"] for mesh in meshes] if len(meshes) > 1 else [stem]
        made = [create_asset(name, task.destination_path, unreal.StaticMesh if meshes else unreal.Texture2D) for name in names]
        for mesh in made if meshes else []:
            mesh.nanite = True
            mesh.material = create_asset(stem + "_material", task.destination_path, unreal.MaterialInstanceConstant)
            mesh.material.parent = masked
        task.get_objects = lambda: made


def create_material_expression(material, kind, x, y):
    expressions.append(kind())
    expressions[-1].outer, expressions[-1].inputs = material, {}
    return expressions[-1]


def connect_material_expressions(source, output, target, pin):
    grass = [own.name for own in getattr(target, "grass_types", [])]
    pins = dict(Multiply=["A", "B"], TextureSample=["UVs"], LandscapeLayerWeight=["Base", "Layer"], LandscapeGrassOutput=grass)
    target.inputs[pin] = source
    return pin in pins[type(target).__name__[len("MaterialExpression") :]]


def spawn_actor_from_class(kind, location):
    actor = kind()
    actor.location, actor.tags = location, []
    actor.actor_has_tag = lambda tag: tag in actor.tags
    actor.set_actor_label = lambda label: setattr(actor, "label", label)
    ignore = actor.set_folder_path = lambda value: None
    actor.static_mesh_component = SimpleNamespace(set_static_mesh=ignore, set_collision_profile_name=ignore, set_cast_shadow=ignore)
    actors.append(actor)
    return actor


class ScopedSlowTask:
    def __init__(self, work, text):
        self.make_dialog = self.enter_progress_frame = lambda *_: None

    def __enter__(self):
        return self

    def __exit__(self, *_):
        pass


def below(folder):
    return [path for path in assets if path.startswith(folder + "/")]


AssetToolsHelpers = SimpleNamespace(
    get_asset_tools=lambda: SimpleNamespace(create_asset=create_asset, duplicate_asset=duplicate_asset, import_asset_tasks=import_asset_tasks)
)
EditorAssetLibrary = SimpleNamespace(
    does_directory_exist=lambda folder: bool(below(folder)),
    does_asset_exist=assets.__contains__,
    list_assets=lambda folder, recursive: below(folder),
    load_asset=assets.get,
    save_directory=lambda folder: True,
)
MaterialEditingLibrary = SimpleNamespace(
    delete_all_material_expressions=lambda material: expressions.clear(),
    delete_material_expression=lambda material, expression: expressions.remove(expression),
    create_material_expression=create_material_expression,
    connect_material_expressions=connect_material_expressions,
    connect_material_property=lambda source, output, name: setattr(source.outer, name, source),
    recompile_material=lambda material: None,
    set_material_instance_parent=lambda instance, parent: setattr(instance, "parent", parent),
    update_material_instance=lambda instance: None,
)
InstancedFoliageActor = SimpleNamespace(
    add_instances=lambda world, kind, transforms: foliage.setdefault(kind, []).extend(transforms),
    remove_all_instances=lambda world, kind: foliage.pop(kind, None),
)
StaticMeshEditorSubsystem = SimpleNamespace(
    set_lod_from_static_mesh=lambda mesh, index, source, source_index, reuse: vars(mesh).setdefault("levels", {}).update({index: source.name}),
    get_nanite_settings=lambda mesh: unreal.MeshNaniteSettings(enabled=mesh.nanite),
    set_nanite_settings=lambda mesh, settings, apply_changes: setattr(mesh, "nanite", settings.enabled),
    set_lod_screen_sizes=lambda mesh, sizes: True,
)
UnrealEditorSubsystem = SimpleNamespace(get_editor_world=lambda: "level")
EditorActorSubsystem = SimpleNamespace(
    get_all_level_actors=lambda: list(actors), destroy_actor=actors.remove, spawn_actor_from_class=spawn_actor_from_class
)
get_editor_subsystem = lambda subsystem: subsystem


def layers_under(node):
    if node is None:
        return []
    sample = node.inputs["Layer"]
    return layers_under(node.inputs.get("Base")) + [[node.parameter_name, sample.texture.name, sample.inputs["UVs"].inputs["B"].r]]


create_asset("Bush", "/Game/Own", unreal.StaticMesh)
spawn_actor_from_class(unreal.TargetPoint, [1, 2, 3]).label = "mine"
masked = create_asset("MI_Default_Mask", "/InterchangeAssets", unreal.MaterialInstanceConstant)
masked.parent = create_asset("M_Default", "/InterchangeAssets", unreal.Material)
script, *season = sys.argv[1:]
for sys.argv in ([script], [script, *season]):
    runpy.run_path(script, run_name="__main__")
material = next(own for own in assets.values() if own.name == "M_Landscape")
print(json.dumps(dict(
    actors=[[own.label, own.location] for own in actors],
    foliage=[
        dict(mesh=kind.mesh.name, levels=getattr(kind.mesh, "levels", {}), instances=[[*t.location, t.rotation.yaw, t.scale[0]] for t in own])
        for kind, own in foliage.items()
    ],
    drawn=[kind.mesh.path for kind in foliage] + [own.grass_varieties[0].grass_mesh.path for own in assets.values() if hasattr(own, "grass_varieties")],
    materials=[[own.path for own in ancestry(kind.mesh.material)] for kind in foliage if hasattr(kind.mesh, "material")],
    instanceable=[path for path, own in assets.items() if getattr(own, "used_with_instanced_static_meshes", False)],
    colours=layers_under(material.MP_BASE_COLOR),
    cover=[[pin, sample.texture.name] for own in ObjectIterator(unreal.MaterialExpressionLandscapeGrassOutput) for pin, sample in own.inputs.items()],
    assets=[path for path in assets if path.startswith("/Game/")],
    nanite=[path for path, own in assets.items() if getattr(own, "nanite", False)],
    streamed=[own.label for own in actors if getattr(own, "is_spatially_loaded", True)],
    messages=messages,
)))
