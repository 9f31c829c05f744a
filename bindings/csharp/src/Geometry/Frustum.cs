using System;
using System.Numerics;
using System.Runtime.InteropServices;

namespace Heed
{
    /// <summary>
    /// Six planes with outward unit normals. All but <c>Touches</c> test plane by plane, so a shape just off an edge
    /// may count as meeting it.
    /// </summary>
    [StructLayout(LayoutKind.Sequential)]
    public unsafe struct Frustum
    {
        internal const int PlaneCount = 6;

        private const int CornerCount = 8;

        private fixed float _planes[PlaneCount * 4];

        /// <summary>One plane. If it is degenerate, as an infinite far plane is, its normal is zero.</summary>
        public readonly Plane this[FrustumSide side]
        {
            get
            {
                fixed (float* planes = _planes)
                {
                    return ((Plane*)planes)[Require.Index((int)side, PlaneCount, nameof(side))];
                }
            }
        }

        /// <summary>What a camera sees.</summary>
        public static Frustum FromCamera(in ViewCamera camera)
        {
            Frustum frustum;
            Native.heed_frustum_from_camera(camera, &frustum).Diagnose()?.CheckCamera(nameof(camera), camera).Throw();
            return frustum;
        }

        /// <summary>What a view-projection matrix sees.</summary>
        public static Frustum FromMatrix(in Matrix4x4 viewProjection, DepthRange depth)
        {
            Frustum frustum;
            Native.heed_frustum_from_matrix(viewProjection, depth, &frustum).Diagnose()
                ?.CheckEnum(nameof(depth), depth)
                .CheckArgument(nameof(viewProjection), viewProjection, Result.NotFinite, Result.EmptyMatrix).Throw();
            return frustum;
        }

        /// <summary>What a lens sees.</summary>
        public static Frustum FromLens(in Lens lens)
        {
            Frustum frustum;
            Native.heed_frustum_from_lens(lens, &frustum).Diagnose()?.CheckLens(nameof(lens), lens).Throw();
            return frustum;
        }

        /// <summary>From outward planes in <c>FrustumSide</c> order.</summary>
        public static Frustum FromPlanes(ReadOnlySpan<Plane> planes)
        {
            Require.Length(planes.Length, PlaneCount, nameof(planes));
            fixed (Plane* planesPointer = &MemoryMarshal.GetReference(planes))
            {
                Frustum frustum;
                Native.heed_frustum_from_planes(planesPointer, &frustum).Diagnose()?.CheckPlanes(planes).Throw();
                return frustum;
            }
        }

        /// <summary>From what Unity's GeometryUtility.CalculateFrustumPlanes gives.</summary>
        public static Frustum FromUnityPlanes(ReadOnlySpan<Plane> planes)
        {
            Require.Length(planes.Length, PlaneCount, nameof(planes));
            fixed (Plane* planesPointer = &MemoryMarshal.GetReference(planes))
            {
                Frustum frustum;
                Native.heed_frustum_from_unity_planes(planesPointer, &frustum).Diagnose()
                    ?.CheckUnityPlanes(planes).Throw();
                return frustum;
            }
        }

        /// <summary>
        /// Writes near top-left, top-right, bottom-right and bottom-left, then the far ones. An unbounded frustum is
        /// rejected.
        /// </summary>
        public readonly void GetCorners(Span<Vector3> corners)
        {
            Require.MinLength(corners.Length, CornerCount, nameof(corners));
            fixed (Vector3* cornersPointer = &MemoryMarshal.GetReference(corners))
            {
                Native.heed_frustum_get_corners(this, cornersPointer).OrThrow();
            }
        }

        /// <summary>How the point lies against this frustum.</summary>
        public readonly Containment Contains(Vector3 point) => Native.heed_frustum_contains_point(this, point);

        /// <summary>How the sphere lies against this frustum.</summary>
        public readonly Containment Contains(Sphere sphere) => Native.heed_frustum_contains_sphere(this, sphere);

        /// <summary>How the box lies against this frustum.</summary>
        public readonly Containment Contains(Box box) => Native.heed_frustum_contains_box(this, box);

        /// <summary>Whether the point meets this frustum.</summary>
        public readonly bool Intersects(Vector3 point) => Native.heed_frustum_intersects_point(this, point);

        /// <summary>Whether the sphere meets this frustum.</summary>
        public readonly bool Intersects(Sphere sphere) => Native.heed_frustum_intersects_sphere(this, sphere);

        /// <summary>Whether the box meets this frustum.</summary>
        public readonly bool Intersects(Box box) => Native.heed_frustum_intersects_box(this, box);

        /// <summary>
        /// Whether the two share a point, to within rounding. Near an edge or a corner it costs several times as much
        /// as <c>Intersects</c>.
        /// </summary>
        public readonly bool Touches(Sphere sphere) => Native.heed_frustum_touches_sphere(this, sphere);

        /// <summary>The same for a box.</summary>
        public readonly bool Touches(Box box) => Native.heed_frustum_touches_box(this, box);

        /// <summary>The same for another frustum.</summary>
        public readonly bool Touches(in Frustum other) => Native.heed_frustum_touches_frustum(this, other);
    }
}
