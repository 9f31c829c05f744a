using System;
using System.Numerics;
using System.Runtime.InteropServices;

namespace Heed
{
    /// <summary>Aligned with the axes, and laid out as XNA's BoundingBox.</summary>
    [StructLayout(LayoutKind.Sequential)]
    public unsafe struct Box
    {
        /// <summary>Opposite corners.</summary>
        public Vector3 Min, Max;

        /// <summary>From its corners.</summary>
        public Box(Vector3 min, Vector3 max) => (Min, Max) = (min, max);

        /// <summary>The box around a sphere.</summary>
        public static Box FromSphere(Sphere sphere) => Native.heed_box_from_sphere(sphere);

        /// <summary>A box around the points, which are finite and at least one.</summary>
        public static Box FromPoints(Strided<Vector3> points)
        {
            fixed (Vector3* pointsPointer = &points.First)
            {
                Box box;
                Native.heed_box_from_points(pointsPointer, points.Count, points.Stride, &box).Diagnose()
                    ?.CheckPoints(nameof(points), points).Throw();
                return box;
            }
        }

        /// <summary>The box around both.</summary>
        public static Box Merge(Box a, Box b) => Native.heed_box_merge(a, b);

        /// <summary>
        /// Turns local boxes and as many affine transforms into world boxes, for a bulk add or move. Each result
        /// encloses its input. <c>results</c> must not overlap the inputs. Linear in the count, and thread safe.
        /// </summary>
        public static void Transform(Strided<Box> boxes, Strided<Matrix4x4> transforms, Span<Box> results)
        {
            Require.TransformArrays(boxes, transforms, results);
            fixed (Box* boxesPointer = &boxes.First, resultsPointer = &MemoryMarshal.GetReference(results))
            fixed (Matrix4x4* transformsPointer = &transforms.First)
            {
                Native.heed_transform_boxes(
                    boxesPointer, boxes.Count, boxes.Stride, transformsPointer, transforms.Stride, resultsPointer)
                    .OrThrow();
            }
        }

        /// <summary>A box around this one after an affine transform.</summary>
        public readonly Box Transform(in Matrix4x4 transform) => Native.heed_box_transform(this, transform);

        /// <summary>How the point lies against this box.</summary>
        public readonly Containment Contains(Vector3 point) => Native.heed_box_contains_point(this, point);

        /// <summary>How the sphere lies against this box.</summary>
        public readonly Containment Contains(Sphere sphere) => Native.heed_box_contains_sphere(this, sphere);

        /// <summary>How the box lies against this box.</summary>
        public readonly Containment Contains(Box box) => Native.heed_box_contains_box(this, box);

        /// <summary>Whether the point meets this box.</summary>
        public readonly bool Intersects(Vector3 point) => Native.heed_box_intersects_point(this, point);

        /// <summary>Whether the sphere meets this box.</summary>
        public readonly bool Intersects(Sphere sphere) => Native.heed_box_intersects_sphere(this, sphere);

        /// <summary>Whether the box meets this box.</summary>
        public readonly bool Intersects(Box box) => Native.heed_box_intersects_box(this, box);
    }
}
