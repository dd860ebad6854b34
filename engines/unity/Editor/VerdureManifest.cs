// The shapes of import.json, instances.json and features.json.
using System;
using System.IO;
using UnityEngine;

namespace Verdure
{
    [Serializable]
    public class Manifest
    {
        public const int NewestVersion = 1;

        public int version;
        public string generator;
        public string target;
        public string name;
        public string[] folders;
        public float[] extent;
        public int resolution;
        public float[] size;
        public TerrainEntry[] terrains;
        public LayerEntry[] layers;
        public WaterEntry water;
        public PlantEntry[] plants;

        public static T Read<T>(string path) => JsonUtility.FromJson<T>(File.ReadAllText(path));

        public static Vector3 ToVector(float[] values) => new Vector3(values[0], values[1], values[2]);
    }

    [Serializable]
    public class TerrainEntry
    {
        public string name;
        public string folder;
        public float[] position;
    }

    [Serializable]
    public class LayerEntry
    {
        public string name;
        public string weights;
        public string colour;
        public string normal;
        public float metres;
        public int mergedInto;
    }

    [Serializable]
    public class WaterEntry
    {
        public string file;
        public float[] position;
    }

    [Serializable]
    public class PlantEntry
    {
        public string id;
        public string name;
        public string engineAsset;
        public string cover;
        public float perHectare;
        public SeasonEntry[] seasons;
    }

    [Serializable]
    public class SeasonEntry
    {
        public string season;
        public string file;
        public VariantEntry[] variants;
    }

    [Serializable]
    public class VariantEntry
    {
        public string[] levels;
    }

    [Serializable]
    public class InstanceIndex
    {
        public InstanceGroup[] groups;
    }

    [Serializable]
    public class InstanceGroup
    {
        public int plant;
        public int variant;
        public int first;
        public int count;
    }

    [Serializable]
    public class Features
    {
        public MarkerEntry[] markers;
    }

    [Serializable]
    public class MarkerEntry
    {
        public string name;
        public float[] position;
    }
}
