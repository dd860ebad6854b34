using System;
using System.Collections.Generic;
using System.IO;
using System.Linq;
using UnityEditor;
using UnityEngine;
using UnityEngine.Rendering;

namespace Verdure
{
    /// <summary>Makes a world's terrains, with their heights, layers, trees and details.</summary>
    public class TerrainBuilder
    {
        // In instances.bin: X, Y, Z, yaw in degrees, and scale.
        const int FloatsPerInstance = 5;
        const int RowsAtATime = 32;

        readonly string folder;
        readonly string output;
        readonly Manifest world;
        readonly GameObject[][] prefabs;
        readonly TerrainLayer[] layers;
        // For each of the world's layers, its place among the terrain's.
        readonly int[] places;

        public TerrainBuilder(string folder, string output, Manifest world, GameObject[][] prefabs)
        {
            this.folder = folder;
            this.output = output;
            this.world = world;
            this.prefabs = prefabs;
            // HDRP draws only eight layers.
            var pipeline = GraphicsSettings.currentRenderPipeline;
            var isLimited = pipeline != null && pipeline.GetType().Name.StartsWith("HDRenderPipeline");
            var into = world.layers.Select((layer, index) => isLimited ? layer.mergedInto : index).ToArray();
            var kept = into.Distinct().OrderBy(index => index).ToList();
            places = into.Select(index => kept.IndexOf(index)).ToArray();
            layers = kept.Select(index => MakeLayer(world.layers[index])).ToArray();
            foreach (var index in Enumerable.Range(0, into.Length).Except(kept))
                Debug.LogWarning("Verdure: for HDRP, " + world.layers[index].name + " is merged into " + world.layers[into[index]].name + ".");
        }

        public GameObject Build(TerrainEntry entry)
        {
            // The resolution comes first, as setting it changes the size. Paint is lost unless the asset exists by then.
            var data = new TerrainData { heightmapResolution = world.resolution };
            data.size = Manifest.ToVector(world.size);
            AssetDatabase.CreateAsset(data, output + "/terrain_" + entry.name + ".asset");
            SetHeights(data, entry);
            Paint(data, entry);
            PlantTrees(data, entry);
            SowDetails(data, entry);
            EditorUtility.SetDirty(data);

            var made = Terrain.CreateTerrainGameObject(data);
            made.name = "Terrain " + entry.name;
            var terrain = made.GetComponent<Terrain>();
            terrain.allowAutoConnect = true;
            terrain.drawInstanced = true;
            terrain.treeDistance = 5000;
            var pipeline = GraphicsSettings.currentRenderPipeline;
            if (pipeline != null) terrain.materialTemplate = pipeline.defaultTerrainMaterial;
            return made;
        }

        TerrainLayer MakeLayer(LayerEntry entry)
        {
            var importer = (TextureImporter)AssetImporter.GetAtPath(folder + "/" + entry.normal);
            importer.textureType = TextureImporterType.NormalMap;
            importer.SaveAndReimport();
            var layer = new TerrainLayer
            {
                diffuseTexture = AssetDatabase.LoadAssetAtPath<Texture2D>(folder + "/" + entry.colour),
                normalMapTexture = AssetDatabase.LoadAssetAtPath<Texture2D>(folder + "/" + entry.normal),
                tileSize = new Vector2(entry.metres, entry.metres),
            };
            AssetDatabase.CreateAsset(layer, output + "/" + entry.name + ".terrainlayer");
            return layer;
        }

        void SetHeights(TerrainData data, TerrainEntry entry)
        {
            var bytes = File.ReadAllBytes(folder + "/" + entry.folder + "height.raw");
            var side = world.resolution;
            var heights = new float[side, side];
            for (var z = 0; z < side; z++)
                for (var x = 0; x < side; x++)
                    heights[z, x] = BitConverter.ToUInt16(bytes, 2 * (z * side + x)) / 65536f;
            data.SetHeights(0, 0, heights);
        }

        void Paint(TerrainData data, TerrainEntry entry)
        {
            var side = world.resolution - 1;
            data.terrainLayers = layers;
            data.alphamapResolution = side;
            var maps = world.layers.Select(layer => new GreyMap(folder + "/" + entry.folder + layer.weights)).ToArray();
            var weights = new float[RowsAtATime, side, layers.Length];
            for (var first = 0; first < side; first += RowsAtATime)
            {
                Array.Clear(weights, 0, weights.Length);
                for (var z = 0; z < RowsAtATime; z++)
                    for (var x = 0; x < side; x++)
                        for (var layer = 0; layer < maps.Length; layer++)
                            weights[z, x, places[layer]] += maps[layer].At(x / (side - 1f), (first + z) / (side - 1f));
                data.SetAlphamaps(0, first, weights);
            }
        }

        void PlantTrees(TerrainData data, TerrainEntry entry)
        {
            var isShared = world.folders[0] == "";
            var stem = folder + "/" + (isShared ? "" : entry.folder) + "instances";
            var bytes = File.ReadAllBytes(stem + ".bin");
            var values = new float[bytes.Length / 4];
            Buffer.BlockCopy(bytes, 0, values, 0, bytes.Length);
            var used = new List<GameObject>();
            var trees = new List<TreeInstance>();
            foreach (var group in Manifest.Read<InstanceIndex>(stem + ".json").groups)
            {
                var prefab = prefabs[group.plant][group.variant % prefabs[group.plant].Length];
                if (prefab == null) continue;
                if (!used.Contains(prefab)) used.Add(prefab);
                var prototype = used.IndexOf(prefab);
                for (var i = group.first; i < group.first + group.count; i++)
                {
                    var at = FloatsPerInstance * i;
                    if (isShared && !(Holds(entry, 0, values[at], world.extent[0]) && Holds(entry, 2, values[at + 2], world.extent[1]))) continue;
                    Func<int, float> share = axis => (values[at + axis] - entry.position[axis]) / world.size[axis];
                    trees.Add(new TreeInstance
                    {
                        position = new Vector3(share(0), share(1), share(2)),
                        rotation = values[at + 3] * Mathf.Deg2Rad,
                        widthScale = values[at + 4],
                        heightScale = values[at + 4],
                        color = Color.white,
                        lightmapColor = Color.white,
                        prototypeIndex = prototype,
                    });
                }
            }
            data.treePrototypes = used.Select(prefab => new TreePrototype { prefab = prefab }).ToArray();
            data.SetTreeInstances(trees.ToArray(), false);
        }

        // An instance on a border belongs to one terrain only.
        bool Holds(TerrainEntry entry, int axis, float place, float extent)
        {
            var side = world.size[axis];
            return Math.Min(Math.Floor(place / side), Math.Round(extent / side) - 1) == Math.Round(entry.position[axis] / side);
        }

        void SowDetails(TerrainData data, TerrainEntry entry)
        {
            var covers = Enumerable.Range(0, prefabs.Length).Where(i => world.plants[i].cover != "" && prefabs[i][0] != null).ToArray();
            var side = Math.Min(1024, world.resolution - 1);
            data.SetDetailScatterMode(DetailScatterMode.CoverageMode);
            data.SetDetailResolution(side, 16);
            data.detailPrototypes = covers.Select(i => new DetailPrototype
            {
                prototype = prefabs[i][0],
                usePrototypeMesh = true,
                useInstancing = true,
                renderMode = DetailRenderMode.VertexLit,
                minWidth = 0.8f,
                maxWidth = 1.2f,
                minHeight = 0.8f,
                maxHeight = 1.2f,
                healthyColor = Color.white,
                dryColor = Color.white,
            }).ToArray();
            for (var layer = 0; layer < covers.Length; layer++)
            {
                var plant = world.plants[covers[layer]];
                var map = new GreyMap(folder + "/" + plant.cover);
                // 255 is as many as fit, so a sparse plant needs less.
                var full = 255 * Math.Min(1, plant.perHectare / 10000 / data.ComputeDetailCoverage(layer));
                var amounts = new int[side, side];
                for (var z = 0; z < side; z++)
                    for (var x = 0; x < side; x++)
                    {
                        var east = (entry.position[0] + (x + 0.5f) / side * world.size[0]) / world.extent[0];
                        var north = (entry.position[2] + (z + 0.5f) / side * world.size[2]) / world.extent[1];
                        // An even pattern of thresholds keeps amounts under 1 from rounding to nothing.
                        amounts[z, x] = (int)(full * map.At(east, north) + (0.7548777 * x + 0.5698403 * z) % 1);
                    }
                data.SetDetailLayer(0, 0, layer, amounts);
            }
        }
    }

    /// <summary>A grey PNG, read without Unity's import settings, whose outer pixels lie on its area's edges.</summary>
    public class GreyMap
    {
        readonly byte[] values;
        readonly int columns;
        readonly int rows;

        public GreyMap(string path)
        {
            var texture = new Texture2D(2, 2);
            if (!ImageConversion.LoadImage(texture, File.ReadAllBytes(path))) throw new InvalidDataException(path + " is damaged.");
            columns = texture.width;
            rows = texture.height;
            // Unity gives the bottom row first, and that is the southern one.
            values = Array.ConvertAll(texture.GetPixels32(), pixel => pixel.r);
            UnityEngine.Object.DestroyImmediate(texture);
        }

        /// <summary>From 0 to 1, at shares of the way east and north.</summary>
        public float At(float east, float north)
        {
            float x = east * (columns - 1), z = north * (rows - 1);
            int column = Math.Min((int)x, columns - 2), row = Math.Min((int)z, rows - 2), at = row * columns + column;
            var south = Mathf.Lerp(values[at], values[at + 1], x - column);
            return Mathf.Lerp(south, Mathf.Lerp(values[at + columns], values[at + columns + 1], x - column), z - row) / 255;
        }
    }
}
