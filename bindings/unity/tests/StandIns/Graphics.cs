#nullable disable
using System;
using System.Collections.Generic;
using Heed;
using Numerics = System.Numerics;

namespace UnityEngine
{
    /// <summary>It looks along +Z, and sees about 0.55 m to each side for each metre ahead.</summary>
    public sealed class Camera : Behaviour
    {
        internal static Camera Tagged;

        internal bool IsHeadsetReady = true;

        public enum StereoscopicEye
        {
            Left,
            Right,
        }

        public static Camera main => Tagged != null && Tagged.isActiveAndEnabled ? Tagged : null;

        public Matrix4x4 cullingMatrix => Projection * CreateViewMatrix(0);

        public int pixelWidth => 64;

        public int pixelHeight => 64;

        public int cullingMask { get; set; } = -1;

        [Obsolete("It is deprecated from Unity 6000.7.")]
        public bool useOcclusionCulling { get; set; } = true;

        public bool stereoEnabled { get; internal set; }

        public float stereoSeparation { get; set; }

        private static Matrix4x4 Projection =>
            Matrix4x4.From(Matrices.Perspective(1, 1, 0.1f, 1000, DepthRange.MinusOneToOne));

        public Matrix4x4 GetStereoProjectionMatrix(StereoscopicEye eye) =>
            IsHeadsetReady ? Projection : Matrix4x4.identity;

        public Matrix4x4 GetStereoViewMatrix(StereoscopicEye eye) =>
            IsHeadsetReady ? CreateViewMatrix(stereoSeparation * ((int)eye - 0.5f)) : Matrix4x4.identity;

        private Matrix4x4 CreateViewMatrix(float x) => Matrix4x4.From(
            Numerics.Matrix4x4.CreateTranslation(-Layout.AsVector3(transform.position + new Vector3(x, 0, 0))) *
            Numerics.Matrix4x4.CreateScale(1, 1, -1));
    }

    public sealed class Mesh : Object
    {
        internal int ReadCount;

        private Vector3[] _vertices = Array.Empty<Vector3>();

        public bool isReadable { get; internal set; } = true;

        public Vector3[] vertices
        {
            get
            {
                ReadCount++;
                return (Vector3[])_vertices.Clone();
            }
            set => _vertices = value;
        }

        public int[] triangles { get; set; } = Array.Empty<int>();
    }

    public sealed class MeshFilter : Component
    {
        public Mesh sharedMesh { get; set; }
    }

    public class Material : Object
    {
        public Color color { get; set; }
    }

    public class Renderer : Component
    {
        public bool enabled { get; set; } = true;

        public Bounds bounds { get; set; }

        public Material material { get; set; } = new();
    }

    public sealed class Gizmos
    {
        internal static readonly List<string> Drawn = new();

        public static Color color { get; set; }

        public static Matrix4x4 matrix { get; set; } = Matrix4x4.identity;

        public static void DrawWireSphere(Vector3 center, float radius) => RecordShape("sphere", center, radius);

        public static void DrawWireCube(Vector3 center, Vector3 size) => RecordShape("cube", center, size.z);

        public static void DrawWireMesh(Mesh mesh) => RecordShape("mesh", default, mesh.triangles.Length);

        private static void RecordShape(string shape, Vector3 center, float size) =>
            Drawn.Add($"{shape}:{size:0}@{center.z + matrix.m23:0}");
    }
}
