using UnityEditor;
using UnityEngine;
using UnityEngine.Rendering;

namespace Verdure
{
    /// <summary>Lit materials for the built-in pipeline, URP and HDRP, each of which has its own names for a setting.</summary>
    public static class LitMaterial
    {
        // The Standard shader's rendering modes.
        const int Cutout = 1;
        const int Transparent = 3;

        /// <summary>`alphaMode` is glTF's: "MASK" for leaves, "BLEND" for water, and anything else for opaque.</summary>
        public static Material Make(Color tint, Texture2D texture, float roughness, string alphaMode, float cutoff)
        {
            var pipeline = GraphicsSettings.currentRenderPipeline;
            var material = new Material(pipeline != null ? pipeline.defaultShader : Shader.Find("Standard"))
            {
                color = tint,
                enableInstancing = true,
            };
            if (texture != null) material.mainTexture = texture;
            Set(material, 1 - roughness, "_Glossiness", "_Smoothness");
            if (alphaMode == "MASK") CutOut(material, cutoff);
            if (alphaMode == "BLEND") SeeThrough(material);
            Validate(material);
            return material;
        }

        static void Set(Material material, float value, params string[] names)
        {
            foreach (var name in names)
                if (material.HasProperty(name)) material.SetFloat(name, value);
        }

        static void CutOut(Material material, float cutoff)
        {
            Set(material, Cutout, "_Mode");
            Set(material, 1, "_AlphaClip", "_AlphaCutoffEnable");
            Set(material, cutoff, "_Cutoff", "_AlphaCutoff");
            material.EnableKeyword("_ALPHATEST_ON");
            material.SetOverrideTag("RenderType", "TransparentCutout");
            material.renderQueue = (int)RenderQueue.AlphaTest;
        }

        // Premultiplied, so that the sky's reflection keeps its strength.
        static void SeeThrough(Material material)
        {
            Set(material, Transparent, "_Mode");
            Set(material, 1, "_Surface", "_SurfaceType");
            Set(material, (int)BlendMode.One, "_SrcBlend");
            Set(material, (int)BlendMode.OneMinusSrcAlpha, "_DstBlend");
            Set(material, 0, "_ZWrite");
            if (material.HasProperty("_Mode")) material.EnableKeyword("_ALPHAPREMULTIPLY_ON");
            material.SetOverrideTag("RenderType", "Transparent");
            material.renderQueue = (int)RenderQueue.Transparent;
        }

        // URP and HDRP derive their keywords, passes and stencils in the shader's inspector.
        static void Validate(Material material)
        {
            var editor = (MaterialEditor)Editor.CreateEditor(material);
            editor.customShaderGUI?.ValidateMaterial(material);
            Object.DestroyImmediate(editor);
        }
    }
}
