// Stand-ins for the parts of Unity's API that the import scripts use, with its signatures. They keep what they are given.
using System;
using System.Collections;
using System.Collections.Generic;
using System.Globalization;
using System.IO;
using System.IO.Compression;
using System.Linq;
using System.Text.RegularExpressions;
using UnityEngine;

namespace UnityEngine.Rendering
{
    public enum IndexFormat { UInt16, UInt32 }
    public enum RenderQueue { AlphaTest = 2450, Transparent = 3000 }
    public enum BlendMode { One = 1, OneMinusSrcAlpha = 10 }
    public enum ShadowCastingMode { Off, On }
    public class RenderPipelineAsset { public Shader defaultShader { get; internal set; } public Material defaultTerrainMaterial => null; }
    public class HDRenderPipelineAsset : RenderPipelineAsset { }
    public static class GraphicsSettings { public static RenderPipelineAsset currentRenderPipeline { get; internal set; } }
}

namespace UnityEngine
{
    public struct Vector2 { public float x, y; public Vector2(float x, float y) { this.x = x; this.y = y; } }
    public struct Vector3 { public float x, y, z; public Vector3(float x, float y, float z) { this.x = x; this.y = y; this.z = z; } public static Vector3 up => new Vector3(0, 1, 0); }
    public struct Color { public float a; public Color(float r, float g, float b, float a) { this.a = a; } public static Color white => new Color(); public Color gamma => this; }
    public struct Color32 { public byte r; public static implicit operator Color32(Color colour) => new Color32(); }
    public static class Mathf { public const float Deg2Rad = (float)Math.PI / 180; public static float Lerp(float a, float b, float t) => a + (b - a) * t; }
    public static class Debug { public static void LogWarning(object message) => Console.Error.WriteLine(message); }
    public class Object { public string name; public static void DestroyImmediate(Object obj) { } }
    public class Component : Object { }
    public class Transform : Component { public Vector3 localPosition; internal GameObject owner; internal List<Transform> children = new List<Transform>(); public void SetParent(Transform parent, bool worldPositionStays) => parent.children.Add(this); }
    public class GameObject : Object
    {
        readonly List<Component> components = new List<Component>();
        public GameObject(string name) { this.name = name; transform = new Transform { owner = this }; }
        public Transform transform { get; }
        public T AddComponent<T>() where T : Component { components.Add(Activator.CreateInstance<T>()); return GetComponent<T>(); }
        public T GetComponent<T>() => components.OfType<T>().FirstOrDefault();
    }
    public class Shader : Object
    {
        static readonly Dictionary<string, string> Properties = new Dictionary<string, string>
        {
            ["Standard"] = "_Glossiness _Mode _Cutoff _SrcBlend _DstBlend _ZWrite",
            ["URP"] = "_Glossiness _Smoothness _Surface _AlphaClip _Cutoff _SrcBlend _DstBlend _ZWrite",
            ["HDRP"] = "_Smoothness _SurfaceType _AlphaCutoffEnable _AlphaCutoff _Cutoff _SrcBlend _DstBlend _ZWrite",
        };
        internal string[] properties;
        public static Shader Find(string name) => new Shader { properties = Properties[name].Split(' ') };
    }
    public class Texture : Object { public int width, height; }
    public class Texture2D : Texture { internal Color32[] pixels; public Texture2D(int width, int height) { } public Color32[] GetPixels32() => pixels; }
    public class Material : Object
    {
        readonly Shader shader;
        internal readonly Dictionary<string, float> floats = new Dictionary<string, float>();
        internal Dictionary<string, float> validated;
        public Material(Shader shader) { this.shader = shader; }
        public Color color; public bool enableInstancing; public Texture mainTexture; public int renderQueue;
        public bool HasProperty(string name) => shader.properties.Contains(name);
        public void SetFloat(string name, float value) => floats[name] = value;
        public void EnableKeyword(string keyword) { }
        public void SetOverrideTag(string tag, string val) { }
    }
    public class Mesh : Object
    {
        public Rendering.IndexFormat indexFormat; public int subMeshCount;
        internal List<Vector3> points; internal List<int> corners = new List<int>();
        public void SetVertices(List<Vector3> inVertices) => points = inVertices;
        public void SetNormals(List<Vector3> inNormals) { if (inNormals.Count != points.Count) throw new ArgumentException(); }
        public void SetUVs(int channel, List<Vector2> uvs) { if (uvs.Count != points.Count) throw new ArgumentException(); }
        public void SetTriangles(int[] triangles, int submesh) { if (triangles.Max() >= points.Count) throw new ArgumentException(); corners.AddRange(triangles); }
        public void RecalculateNormals() { }
    }
    public class MeshFilter : Component { public Mesh sharedMesh; }
    public class Renderer : Component { public Material[] sharedMaterials; public Rendering.ShadowCastingMode shadowCastingMode = Rendering.ShadowCastingMode.On; }
    public class MeshRenderer : Renderer { }
    public struct LOD { public LOD(float screenRelativeTransitionHeight, Renderer[] renderers) { } }
    public class LODGroup : Component { public void SetLODs(LOD[] lods) { } public void RecalculateBounds() { } }
    public class TerrainLayer : Object { public Texture2D diffuseTexture, normalMapTexture; public Vector2 tileSize; }
    public class TreePrototype { public GameObject prefab; }
    public struct TreeInstance { public Vector3 position; public float rotation, widthScale, heightScale; public Color32 color, lightmapColor; public int prototypeIndex; }
    public enum DetailRenderMode { VertexLit }
    public enum DetailScatterMode { CoverageMode }
    public class DetailPrototype { public GameObject prototype; public bool usePrototypeMesh, useInstancing; public DetailRenderMode renderMode; public float minWidth, maxWidth, minHeight, maxHeight; public Color healthyColor, dryColor; }
    public class TerrainData : Object
    {
        public int heightmapResolution, alphamapResolution; public Vector3 size;
        public TerrainLayer[] terrainLayers; public TreePrototype[] treePrototypes; public DetailPrototype[] detailPrototypes;
        internal float[,] heights; internal float[,,] paint; internal TreeInstance[] trees; internal int[,] details;
        public void SetHeights(int xBase, int yBase, float[,] heights) => this.heights = heights;
        public void SetAlphamaps(int x, int y, float[,,] map)
        {
            paint = paint ?? new float[alphamapResolution, alphamapResolution, terrainLayers.Length];
            Array.Copy(map, 0, paint, y * alphamapResolution * terrainLayers.Length, map.Length);
        }
        public void SetTreeInstances(TreeInstance[] instances, bool snapToHeightmap) => trees = instances;
        public void SetDetailScatterMode(DetailScatterMode scatterMode) { }
        public void SetDetailResolution(int detailResolution, int resolutionPerPatch) { }
        public float ComputeDetailCoverage(int detailPrototypeIndex) => 1;
        public void SetDetailLayer(int xBase, int yBase, int layer, int[,] details) => this.details = details;
    }
    public class Terrain : Component
    {
        public bool allowAutoConnect, drawInstanced; public float treeDistance; public Material materialTemplate; public TerrainData terrainData;
        public static GameObject CreateTerrainGameObject(TerrainData assignTerrain) { var made = new GameObject("Terrain"); made.AddComponent<Terrain>().terrainData = assignTerrain; return made; }
    }

    public static class ImageConversion
    {
        // Only grey PNGs of 8 bits, with the three simplest filters.
        public static bool LoadImage(Texture2D tex, byte[] data)
        {
            Func<int, int> whole = at => data[at] << 24 | data[at + 1] << 16 | data[at + 2] << 8 | data[at + 3];
            int width = tex.width = whole(16), height = tex.height = whole(20);
            MemoryStream packed = new MemoryStream(), plain = new MemoryStream();
            for (var at = 8; at < data.Length; at += 12 + whole(at)) if (whole(at + 4) == 0x49444154) packed.Write(data, at + 8, whole(at));
            packed.Position = 2;
            new DeflateStream(packed, CompressionMode.Decompress).CopyTo(plain);
            var rows = plain.ToArray();
            tex.pixels = new Color32[width * height];
            for (int y = 0, at = 1; y < height; y++, at++)
                for (int x = 0, filter = rows[at - 1]; x < width; x++, at++)
                {
                    if (filter > 2) throw new NotSupportedException();
                    if (filter == 1 ? x > 0 : filter == 2 && y > 0) rows[at] += rows[at - (filter == 1 ? 1 : width + 1)];
                    tex.pixels[(height - 1 - y) * width + x].r = rows[at];
                }
            return true;
        }
    }

    public static class JsonUtility
    {
        public static T FromJson<T>(string json) =>
            (T)Read(new Queue<string>(Regex.Matches(json, @"""(\\.|[^""\\])*""|[][{}]|[^][{}:,\s]+").Cast<Match>().Select(match => match.Value)), typeof(T));

        static object Read(Queue<string> tokens, Type type)
        {
            var token = tokens.Dequeue();
            if (token != "[" && token != "{")
                return type == null ? null : Convert.ChangeType(token[0] == '"' ? Regex.Unescape(token.Substring(1, token.Length - 2)) : token, type, CultureInfo.InvariantCulture);
            var items = new ArrayList();
            var made = token == "{" && type != null ? Activator.CreateInstance(type) : null;
            while (tokens.Peek() != "]" && tokens.Peek() != "}")
            {
                if (token == "[") { items.Add(Read(tokens, type?.GetElementType())); continue; }
                var key = tokens.Dequeue().Trim('"');
                var field = type?.GetField(key);
                var value = Read(tokens, field?.FieldType);
                field?.SetValue(made, value);
            }
            tokens.Dequeue();
            return token == "{" || type == null ? made : items.ToArray(type.GetElementType());
        }
    }
}

namespace UnityEditor
{
    using Object = UnityEngine.Object;

    public class MenuItem : Attribute { public MenuItem(string itemName) { } }
    public class Editor : Object { public static Editor CreateEditor(Object targetObject) => new MaterialEditor(); }
    public class MaterialEditor : Editor { public ShaderGUI customShaderGUI => new ShaderGUI(); }
    public class ShaderGUI { public void ValidateMaterial(Material material) => material.validated = new Dictionary<string, float>(material.floats); }
    public static class Selection { public static Object activeObject => null; }
    public static class Undo { public static void RegisterCreatedObjectUndo(Object objectToUndo, string name) { } }
    public enum TextureImporterType { NormalMap }
    public class AssetImporter : Object { public static AssetImporter GetAtPath(string path) => File.Exists(path) ? new TextureImporter() : null; public void SaveAndReimport() { } }
    public class TextureImporter : AssetImporter { public TextureImporterType textureType; public bool mipMapsPreserveCoverage; public float alphaTestReferenceValue; }
    public static class EditorUtility
    {
        public static bool DisplayDialog(string title, string message, string ok) { throw new Exception(message); }
        public static void DisplayProgressBar(string title, string info, float progress) { }
        public static void ClearProgressBar() { }
        public static void SetDirty(Object target) { }
    }
    public static class AssetDatabase
    {
        internal static readonly Dictionary<string, Object> Assets = new Dictionary<string, Object>();
        public static string GetAssetPath(Object assetObject) => "";
        public static bool IsValidFolder(string path) => Directory.Exists(path);
        public static string CreateFolder(string parentFolder, string newFolderName) => Directory.CreateDirectory(parentFolder + "/" + newFolderName).Name;
        public static void CreateAsset(Object asset, string path) => Assets[path] = asset;
        public static void ImportAsset(string path) { }
        public static void SaveAssets() { }
        public static T LoadAssetAtPath<T>(string assetPath) where T : Object => (File.Exists(assetPath) ? new Texture2D(1, 1) : Assets.ContainsKey(assetPath) ? Assets[assetPath] : null) as T;
    }
    public static class PrefabUtility
    {
        internal static readonly List<GameObject> Scene = new List<GameObject>();
        public static GameObject SaveAsPrefabAsset(GameObject instanceRoot, string assetPath)
        {
            AssetDatabase.CreateAsset(instanceRoot, assetPath);
            // A scene's instance follows its prefab.
            for (var i = 0; i < Scene.Count; i++) if (Scene[i].name == instanceRoot.name) Scene[i] = instanceRoot;
            return instanceRoot;
        }
        public static GameObject[] FindAllInstancesOfPrefab(GameObject prefabRoot) => Scene.Where(own => own.name == prefabRoot.name).ToArray();
        public static Object InstantiatePrefab(Object assetComponentOrGameObject) { Scene.Add((GameObject)assetComponentOrGameObject); return assetComponentOrGameObject; }
    }

    // Imports twice, the second time in autumn if there is an argument, and prints the scene as lines of a word and numbers.
    static class Program
    {
        static void Say(string word, params float[] numbers) =>
            Console.WriteLine(word + " " + string.Join(" ", numbers.Select(number => number.ToString("R", CultureInfo.InvariantCulture))));

        static void Main(string[] arguments)
        {
            if (Environment.GetEnvironmentVariable("PIPELINE") == "HDRP")
                UnityEngine.Rendering.GraphicsSettings.currentRenderPipeline = new UnityEngine.Rendering.HDRenderPipelineAsset { defaultShader = Shader.Find("HDRP") };
            AssetDatabase.CreateAsset(new GameObject("Bush"), "Assets/Own/Bush.prefab");
            Verdure.Importer.ImportWorld();
            if (arguments.Length == 0) Verdure.Importer.ImportSummer();
            else Verdure.Importer.ImportAutumn();
            foreach (var child in PrefabUtility.Scene.SelectMany(root => root.transform.children))
            {
                var at = child.localPosition;
                var mesh = child.owner.GetComponent<MeshFilter>()?.sharedMesh;
                if (mesh != null) Say(child.owner.name, mesh.corners.Take(3).SelectMany(i => new[] { mesh.points[i].x, mesh.points[i].z }).ToArray());
                var renderer = child.owner.GetComponent<MeshRenderer>();
                if (renderer != null) Say("sheet", renderer.sharedMaterials[0].color.a, renderer.sharedMaterials[0].renderQueue, (int)renderer.shadowCastingMode);
                var data = child.owner.GetComponent<Terrain>()?.terrainData;
                if (data == null) continue;
                foreach (var z in new[] { 0, 1, 2, 3, 4 })
                    foreach (var x in new[] { 0, 1, 2, 3, 4 })
                    {
                        int cells = data.heightmapResolution - 1, last = data.alphamapResolution - 1;
                        var paint = Enumerable.Range(0, data.terrainLayers.Length).Select(layer => 255 * data.paint[z * last / 4, x * last / 4, layer]);
                        var height = at.y + data.size.y * data.heights[z * cells / 4, x * cells / 4];
                        Say("ground", new[] { at.x + data.size.x * x / 4, at.z + data.size.z * z / 4, height }.Concat(paint).ToArray());
                    }
                foreach (var tree in data.trees)
                    Say("tree:" + data.treePrototypes[tree.prototypeIndex].prefab.name, at.x + tree.position.x * data.size.x, at.z + tree.position.z * data.size.z, at.y + tree.position.y * data.size.y, tree.rotation);
                foreach (var prefab in data.treePrototypes.Select(own => own.prefab).Concat(data.detailPrototypes.Select(own => own.prototype)))
                    Say("prefab:" + Path.GetFileName(AssetDatabase.Assets.First(own => own.Value == prefab).Key));
                if (data.details == null) continue;
                var amounts = data.details.Cast<int>().ToArray();
                Say("details", amounts.Take(amounts.Length / 2).Sum(), amounts.Skip(amounts.Length / 2).Sum());
            }
            foreach (var shader in new[] { "Standard", "URP", "HDRP" })
            {
                var pipeline = new UnityEngine.Rendering.RenderPipelineAsset { defaultShader = Shader.Find(shader) };
                UnityEngine.Rendering.GraphicsSettings.currentRenderPipeline = shader == "Standard" ? null : pipeline;
                foreach (var mode in new[] { "BLEND", "MASK" })
                    foreach (var setting in Verdure.LitMaterial.Make(Color.white, null, 0.25f, mode, 0.5f).validated)
                        Say(shader + ":" + mode + ":" + setting.Key + ":", setting.Value);
            }
        }
    }
}
