using System;
using System.Collections.Generic;
using System.IO;
using System.Linq;
using System.Text;
using UnityEditor;
using UnityEngine;
using UnityEngine.Rendering;

namespace Verdure
{
    /// <summary>Turns the plain GLB files that Verdure writes into assets. Unity has no glTF importer of its own.</summary>
    public class GlbFile
    {
        [Serializable] public class Root { public MeshEntry[] meshes; public Accessor[] accessors; public View[] bufferViews; public MaterialEntry[] materials; public TextureEntry[] textures; public ImageEntry[] images; }
        [Serializable] public class MeshEntry { public string name; public Primitive[] primitives; }
        [Serializable] public class Primitive { public Attributes attributes; public int indices; public int material = -1; }
        [Serializable] public class Attributes { public int POSITION; public int NORMAL = -1; public int TEXCOORD_0 = -1; public int COLOR_0 = -1; }
        [Serializable] public class Accessor { public int bufferView; public int byteOffset; public int componentType; public int count; }
        [Serializable] public class View { public int byteOffset; public int byteLength; public int byteStride; }
        [Serializable] public class MaterialEntry { public Surface pbrMetallicRoughness = new Surface(); public string alphaMode; public float alphaCutoff = 0.5f; public bool doubleSided; }
        [Serializable] public class Surface { public float[] baseColorFactor; public TextureUse baseColorTexture = new TextureUse(); public float roughnessFactor = 1; }
        [Serializable] public class TextureUse { public int index = -1; }
        [Serializable] public class TextureEntry { public int source; }
        [Serializable] public class ImageEntry { public int bufferView; public string mimeType; }

        const int UnsignedByte = 5121;
        const int UnsignedShort = 5123;

        readonly byte[] bytes;
        readonly int data;
        readonly Root root;
        readonly string stem;
        readonly Dictionary<int, Material> materials = new Dictionary<int, Material>();

        /// <summary>The assets' paths begin with `stem`.</summary>
        public GlbFile(string path, string stem)
        {
            bytes = File.ReadAllBytes(path);
            var length = BitConverter.ToInt32(bytes, 12);
            root = JsonUtility.FromJson<Root>(Encoding.UTF8.GetString(bytes, 20, length));
            data = 28 + length;
            this.stem = stem;
        }

        public IEnumerable<string> MeshNames => root.meshes.Select(mesh => mesh.name);

        public int MaterialCount(string name) => root.meshes.First(mesh => mesh.name == name).primitives.Length;

        public GameObject Instantiate(string name)
        {
            var index = Array.FindIndex(root.meshes, entry => entry.name == name);
            var parts = root.meshes[index].primitives;
            var mesh = MakeMesh(parts);
            AssetDatabase.CreateAsset(mesh, stem + "_mesh" + index + ".asset");
            var made = new GameObject(name);
            made.AddComponent<MeshFilter>().sharedMesh = mesh;
            made.AddComponent<MeshRenderer>().sharedMaterials = parts.Select(MaterialOf).ToArray();
            return made;
        }

        IEnumerable<int> Offsets(int index, int size)
        {
            var accessor = root.accessors[index];
            var view = root.bufferViews[accessor.bufferView];
            var stride = view.byteStride > 0 ? view.byteStride : size;
            return Enumerable.Range(0, accessor.count).Select(i => data + view.byteOffset + accessor.byteOffset + i * stride);
        }

        float Float(int at) => BitConverter.ToSingle(bytes, at);

        // glTF's Z points south and Unity's north. That mirrors the mesh, so triangles are turned over too.
        IEnumerable<Vector3> Vectors(int index) => Offsets(index, 12).Select(at => new Vector3(Float(at), Float(at + 4), -Float(at + 8)));

        MaterialEntry EntryOf(Primitive part) => part.material < 0 ? new MaterialEntry() : root.materials[part.material];

        Mesh MakeMesh(Primitive[] parts)
        {
            var positions = new List<Vector3>();
            var normals = new List<Vector3>();
            var uvs = new List<Vector2>();
            var triangles = new List<int[]>();
            foreach (var part in parts)
            {
                var own = part.attributes;
                var first = positions.Count;
                var count = root.accessors[own.POSITION].count;
                positions.AddRange(Vectors(own.POSITION));
                normals.AddRange(own.NORMAL < 0 ? Enumerable.Repeat(Vector3.up, count) : Vectors(own.NORMAL));
                uvs.AddRange(own.TEXCOORD_0 < 0 ? new Vector2[count] : Offsets(own.TEXCOORD_0, 8).Select(at => new Vector2(Float(at), 1 - Float(at + 4))));
                var isShort = root.accessors[part.indices].componentType == UnsignedShort;
                var backs = Offsets(part.indices, isShort ? 2 : 4)
                    .Select(at => first + (isShort ? BitConverter.ToUInt16(bytes, at) : BitConverter.ToInt32(bytes, at)))
                    .ToArray();
                // The Standard shader draws one side only, so leaves get a second face.
                var fronts = Enumerable.Reverse(backs);
                triangles.Add((EntryOf(part).doubleSided ? fronts.Concat(backs) : fronts).ToArray());
            }
            var mesh = new Mesh { indexFormat = positions.Count > 65535 ? IndexFormat.UInt32 : IndexFormat.UInt16 };
            mesh.SetVertices(positions);
            mesh.SetNormals(normals);
            mesh.SetUVs(0, uvs);
            mesh.subMeshCount = parts.Length;
            for (var i = 0; i < parts.Length; i++) mesh.SetTriangles(triangles[i], i);
            if (parts.Any(part => part.attributes.NORMAL < 0)) mesh.RecalculateNormals();
            return mesh;
        }

        // Unity's lit shaders ignore the colours of vertices, so their mean tints the material.
        Color TintOf(Primitive part)
        {
            var factor = EntryOf(part).pbrMetallicRoughness.baseColorFactor;
            var colours = part.attributes.COLOR_0;
            if (factor == null || factor.Length != 4) factor = new float[] { 1, 1, 1, 1 };
            // Plants have four bytes a colour, and other meshes three floats.
            Func<int, float> mean = i => root.accessors[colours].componentType == UnsignedByte
                ? Offsets(colours, 4).Average(at => bytes[at + i] / 255f)
                : Offsets(colours, 12).Average(at => Float(at + 4 * i));
            Func<int, float> band = i => factor[i] * (colours < 0 ? 1 : mean(i));
            return new Color(band(0), band(1), band(2), factor[3]).gamma;
        }

        Material MaterialOf(Primitive part)
        {
            if (materials.ContainsKey(part.material)) return materials[part.material];
            var entry = EntryOf(part);
            var surface = entry.pbrMetallicRoughness;
            var texture = surface.baseColorTexture.index < 0 ? null : TextureOf(surface.baseColorTexture.index, entry);
            var material = LitMaterial.Make(TintOf(part), texture, surface.roughnessFactor, entry.alphaMode, entry.alphaCutoff);
            AssetDatabase.CreateAsset(material, stem + "_material" + (part.material + 1) + ".mat");
            return materials[part.material] = material;
        }

        Texture2D TextureOf(int index, MaterialEntry use)
        {
            var image = root.images[root.textures[index].source];
            var view = root.bufferViews[image.bufferView];
            var path = stem + "_texture" + index + (image.mimeType == "image/jpeg" ? ".jpg" : ".png");
            using (var file = File.Create(path)) file.Write(bytes, data + view.byteOffset, view.byteLength);
            AssetDatabase.ImportAsset(path);
            if (use.alphaMode == "MASK")
            {
                var importer = (TextureImporter)AssetImporter.GetAtPath(path);
                importer.mipMapsPreserveCoverage = true;
                importer.alphaTestReferenceValue = use.alphaCutoff;
                importer.SaveAndReimport();
            }
            return AssetDatabase.LoadAssetAtPath<Texture2D>(path);
        }
    }
}
