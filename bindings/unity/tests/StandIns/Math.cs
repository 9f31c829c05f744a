#nullable disable
using System;
using Heed;
using Numerics = System.Numerics;

namespace UnityEngine
{
    public struct Vector3 : IEquatable<Vector3>
    {
        public float x, y, z;

        public Vector3(float x, float y, float z) => (this.x, this.y, this.z) = (x, y, z);

        public static Vector3 zero => default;

        public static Vector3 one => new(1, 1, 1);

        public float magnitude => MathF.Sqrt(x * x + y * y + z * z);

        public static Vector3 operator +(Vector3 a, Vector3 b) => new(a.x + b.x, a.y + b.y, a.z + b.z);

        public static Vector3 operator *(Vector3 a, float d) => new(a.x * d, a.y * d, a.z * d);

        public bool Equals(Vector3 other) => x == other.x && y == other.y && z == other.z;
    }

    public struct Matrix4x4 : IEquatable<Matrix4x4>
    {
        public float m00, m10, m20, m30, m01, m11, m21, m31, m02, m12, m22, m32, m03, m13, m23, m33;

        public static Matrix4x4 identity => From(Numerics.Matrix4x4.Identity);

        public bool isIdentity => Elements.IsIdentity;

        // The same memory, read as a matrix for row vectors.
        internal Numerics.Matrix4x4 Elements => Layout.AsMatrix(this);

        public static Matrix4x4 operator *(Matrix4x4 lhs, Matrix4x4 rhs) => From(rhs.Elements * lhs.Elements);

        public bool Equals(Matrix4x4 other) => Elements == other.Elements;

        internal static Matrix4x4 From(Numerics.Matrix4x4 elements) =>
            Layout.Convert<Numerics.Matrix4x4, Matrix4x4>(elements);
    }

    public struct BoundingSphere
    {
        public Vector3 position;
        public float radius;

        public BoundingSphere(Vector3 pos, float rad) => (position, radius) = (pos, rad);
    }

    public struct Bounds : IEquatable<Bounds>
    {
        public Bounds(Vector3 center, Vector3 size) => (this.center, extents) = (center, size * 0.5f);

        public Vector3 center { get; set; }

        public Vector3 extents { get; set; }

        public Vector3 size => extents * 2;

        public Vector3 min => center + extents * -1;

        public Vector3 max => center + extents;

        public bool Equals(Bounds other) => center.Equals(other.center) && extents.Equals(other.extents);
    }

    public struct Color
    {
        public float r, g, b, a;

        public Color(float r, float g, float b) => (this.r, this.g, this.b, a) = (r, g, b, 1);

        public static Color green => new(0, 1, 0);

        public static Color yellow => new(1, 1, 0);

        public static Color red => new(1, 0, 0);

        public static Color cyan => new(0, 1, 1);

        public static Color gray => new(0.5f, 0.5f, 0.5f);

        // The tests only tell colours apart.
        public static Color HSVToRGB(float H, float S, float V) => new(H, S, V);
    }

    public struct Mathf
    {
        public static int Min(int a, int b) => Math.Min(a, b);

        public static float MoveTowards(float current, float target, float maxDelta) =>
            Math.Clamp(target, current - maxDelta, current + maxDelta);

        public static float Sin(float f) => MathF.Sin(f);

        public static float Cos(float f) => MathF.Cos(f);
    }
}
