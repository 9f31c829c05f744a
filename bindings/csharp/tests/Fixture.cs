using System.Collections.Generic;
using System.Numerics;

namespace Heed.Tests
{
    /// <summary>A camera at the origin that looks down -Z, with one sphere near, one behind and one far.</summary>
    internal static class Fixture
    {
        public static readonly Lens Lens = Lens.LookAt(Vector3.Zero, -Vector3.UnitZ, Vector3.UnitY, 1, 1, 0.1f, 100);
        public static readonly View View = View.FromLens(Lens);
        public static readonly float[] Distances = { 10, 30, 60 };
        public static readonly Sphere[] Spheres = { CreateSphere(-5), CreateSphere(20), CreateSphere(-40) };
        public static readonly Box Wall = new(new Vector3(-50, -50, -21), new Vector3(50, 50, -20));

        public static Sphere CreateSphere(float z) => new(new Vector3(0, 0, z), 1);

        public static List<T> ToList<T>(this Borrowed<T> items) where T : unmanaged
        {
            var copy = new T[items.Count];
            items.CopyTo(copy);
            return new List<T>(copy);
        }
    }
}
