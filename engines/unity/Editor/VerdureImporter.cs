// Makes a prefab of the Verdure world in a folder of the project, and puts it into the open scene.
using System;
using System.IO;
using System.Linq;
using UnityEditor;
using UnityEngine;
using UnityEngine.Rendering;

namespace Verdure
{
    public static class Importer
    {
        [MenuItem("Tools/Verdure/Import World")]
        public static void ImportWorld() => ImportChosen("");

        [MenuItem("Tools/Verdure/Season/Spring")]
        public static void ImportSpring() => ImportChosen("spring");

        [MenuItem("Tools/Verdure/Season/Summer")]
        public static void ImportSummer() => ImportChosen("summer");

        [MenuItem("Tools/Verdure/Season/Autumn")]
        public static void ImportAutumn() => ImportChosen("autumn");

        [MenuItem("Tools/Verdure/Season/Winter")]
        public static void ImportWinter() => ImportChosen("winter");

        static void ImportChosen(string season)
        {
            var folders = Directory.GetFiles("Assets", "import.json", SearchOption.AllDirectories)
                .Where(path => File.ReadAllText(path).Contains("\"generator\": \"verdure"))
                .Where(path => Manifest.Read<Manifest>(path).target == "unity")
                .Select(path => Path.GetDirectoryName(path).Replace('\\', '/'))
                .ToArray();
            var selected = AssetDatabase.GetAssetPath(Selection.activeObject) + "/";
            var folder = folders.Length == 1 ? folders[0] : folders.FirstOrDefault(own => selected.StartsWith(own + "/"));
            try
            {
                if (folder == null) throw new InvalidDataException("Select the world's folder in the Project window first.");
                Import(folder, season);
            }
            catch (InvalidDataException error)
            {
                EditorUtility.DisplayDialog("Verdure", error.Message, "OK");
            }
            finally
            {
                EditorUtility.ClearProgressBar();
            }
        }

        /// <summary>Imports a folder such as "Assets/island". An empty season is the recipe's own.</summary>
        public static void Import(string folder, string season)
        {
            var world = Manifest.Read<Manifest>(folder + "/import.json");
            if (world.version > Manifest.NewestVersion)
                throw new InvalidDataException("import.json is from a newer Verdure. Use the scripts that were written with it.");
            if (season != "" && !world.plants.Any(plant => plant.seasons.Any(own => own.season == season)))
                throw new InvalidDataException("This folder has no meshes for " + season + ". List it under targets.seasons in the recipe.");
            var output = folder + "/Imported";
            if (!AssetDatabase.IsValidFolder(output)) AssetDatabase.CreateFolder(folder, "Imported");

            var prefabs = new GameObject[world.plants.Length][];
            for (var i = 0; i < prefabs.Length; i++)
            {
                EditorUtility.DisplayProgressBar("Verdure", world.plants[i].name, 0.7f * i / prefabs.Length);
                prefabs[i] = PlantPrefabs(folder, output, world.plants[i], season);
            }
            var root = new GameObject(world.name);
            try
            {
                var builder = new TerrainBuilder(folder, output, world, prefabs);
                foreach (var entry in world.terrains)
                {
                    EditorUtility.DisplayProgressBar("Verdure", "Terrain " + entry.name, 0.8f);
                    Adopt(root, builder.Build(entry), entry.position);
                }
                if (world.water.file != "")
                {
                    var water = new GlbFile(folder + "/" + world.water.file, output + "/water");
                    foreach (var name in water.MeshNames)
                    {
                        var sheet = water.Instantiate(name);
                        sheet.GetComponent<MeshRenderer>().shadowCastingMode = ShadowCastingMode.Off;
                        Adopt(root, sheet, world.water.position);
                    }
                }
                foreach (var marker in Manifest.Read<Features>(folder + "/features.json").markers)
                    Adopt(root, new GameObject(marker.name), marker.position);

                // Objects that were added to the prefab in a scene outlive a change of the prefab.
                var prefab = PrefabUtility.SaveAsPrefabAsset(root, output + "/" + world.name + ".prefab");
                if (PrefabUtility.FindAllInstancesOfPrefab(prefab).Length == 0)
                    Undo.RegisterCreatedObjectUndo(PrefabUtility.InstantiatePrefab(prefab), "Import Verdure world");
                AssetDatabase.SaveAssets();
            }
            finally
            {
                UnityEngine.Object.DestroyImmediate(root);
            }
        }

        static void Adopt(GameObject parent, GameObject child, float[] position)
        {
            child.transform.SetParent(parent.transform, false);
            child.transform.localPosition = Manifest.ToVector(position);
        }

        /// <summary>A prefab for each variant, or null where there is nothing to draw.</summary>
        static GameObject[] PlantPrefabs(string folder, string output, PlantEntry plant, string season)
        {
            if (plant.engineAsset != "")
            {
                var own = AssetDatabase.LoadAssetAtPath<GameObject>(plant.engineAsset);
                if (own != null) return new[] { own };
                Debug.LogWarning("Verdure: " + plant.engineAsset + " is not a prefab in this project.");
            }
            if (plant.seasons.Length == 0)
            {
                Debug.LogWarning("Verdure: " + plant.name + " has no mesh. Name a prefab under targets.assets in the recipe.");
                return new GameObject[1];
            }
            var entry = plant.seasons.FirstOrDefault(own => own.season == season) ?? plant.seasons[0];
            var stem = output + "/" + plant.id + "_" + entry.season;
            var glb = new GlbFile(folder + "/" + entry.file, stem);
            return entry.variants.Select((variant, index) =>
            {
                if (variant.levels.Length == 0) return null;
                var made = plant.cover == "" ? WithLevels(glb, variant.levels) : AsDetail(glb, variant.levels);
                var prefab = PrefabUtility.SaveAsPrefabAsset(made, stem + "_" + index + ".prefab");
                UnityEngine.Object.DestroyImmediate(made);
                return prefab;
            }).ToArray();
        }

        // A terrain turns a tree only if it has an LOD group.
        static GameObject WithLevels(GlbFile glb, string[] levels)
        {
            var screenHeights = new[] { 0.4f, 0.15f, 0.05f };
            var root = new GameObject(levels[0]);
            var lods = levels.Select((name, index) =>
            {
                var child = glb.Instantiate(name);
                child.transform.SetParent(root.transform, false);
                var least = index < levels.Length - 1 ? screenHeights[index] : 0.003f;
                return new LOD(least, new Renderer[] { child.GetComponent<MeshRenderer>() });
            }).ToArray();
            var group = root.AddComponent<LODGroup>();
            group.SetLODs(lods);
            group.RecalculateBounds();
            return root;
        }

        // A detail is one mesh at every distance, so a light one. It has one material, as the billboard always does.
        static GameObject AsDetail(GlbFile glb, string[] levels)
        {
            var middle = levels[levels.Length / 2];
            return glb.Instantiate(glb.MaterialCount(middle) == 1 ? middle : levels[levels.Length - 1]);
        }
    }
}
