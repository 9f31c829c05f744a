using System;
using System.Numerics;
using System.Runtime.InteropServices;

namespace Heed
{
    /// <summary>Laid out as XNA's and Unity's BoundingSphere.</summary>
    [StructLayout(LayoutKind.Sequential)]
    public unsafe struct Sphere
    {
        /// <summary>In world units.</summary>
        public Vector3 Center;

        /// <summary>A negative one counts as its magnitude.</summary>
        public float Radius;

        /// <summary>From its centre and radius.</summary>
        public Sphere(Vector3 center, float radius) => (Center, Radius) = (center, radius);

        /// <summary>The sphere around a box.</summary>
        public static Sphere FromBox(Box box) => Native.heed_sphere_from_box(box);

        /// <summary>A sphere around the points, which are finite and at least one.</summary>
        public static Sphere FromPoints(Strided<Vector3> points)
        {
            fixed (Vector3* pointsPointer = &points.First)
            {
                Sphere sphere;
                Native.heed_sphere_from_points(pointsPointer, points.Count, points.Stride, &sphere).Diagnose()
                    ?.CheckPoints(nameof(points), points).Throw();
                return sphere;
            }
        }

        /// <summary>The sphere around both.</summary>
        public static Sphere Merge(Sphere a, Sphere b) => Native.heed_sphere_merge(a, b);

        /// <summary>
        /// Turns local spheres and as many affine transforms into world spheres, for a bulk add or move. Each result
        /// encloses its input. <c>results</c> must not overlap the inputs. Linear in the count, and thread safe.
        /// </summary>
        public static void Transform(Strided<Sphere> spheres, Strided<Matrix4x4> transforms, Span<Sphere> results)
        {
            Require.TransformArrays(spheres, transforms, results);
            fixed (Sphere* spheresPointer = &spheres.First, resultsPointer = &MemoryMarshal.GetReference(results))
            fixed (Matrix4x4* transformsPointer = &transforms.First)
            {
                Native.heed_transform_spheres(
                    spheresPointer, spheres.Count, spheres.Stride, transformsPointer, transforms.Stride, resultsPointer)
                    .OrThrow();
            }
        }

        /// <summary>A sphere around this one after an affine transform.</summary>
        public readonly Sphere Transform(in Matrix4x4 transform) => Native.heed_sphere_transform(this, transform);

        /// <summary>How the point lies against this sphere.</summary>
        public readonly Containment Contains(Vector3 point) => Native.heed_sphere_contains_point(this, point);

        /// <summary>How the sphere lies against this sphere.</summary>
        public readonly Containment Contains(Sphere sphere) => Native.heed_sphere_contains_sphere(this, sphere);

        /// <summary>How the box lies against this sphere.</summary>
        public readonly Containment Contains(Box box) => Native.heed_sphere_contains_box(this, box);

        /// <summary>Whether the point meets this sphere.</summary>
        public readonly bool Intersects(Vector3 point) => Native.heed_sphere_intersects_point(this, point);

        /// <summary>Whether the sphere meets this sphere.</summary>
        public readonly bool Intersects(Sphere sphere) => Native.heed_sphere_intersects_sphere(this, sphere);

        /// <summary>Whether the box meets this sphere.</summary>
        public readonly bool Intersects(Box box) => Native.heed_sphere_intersects_box(this, box);
    }
}
