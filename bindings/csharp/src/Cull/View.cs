using System;
using System.Numerics;
using System.Runtime.InteropServices;

namespace Heed
{
    /// <summary>A size in pixels.</summary>
    [StructLayout(LayoutKind.Sequential)]
    public readonly struct ViewResolution
    {
        /// <summary>Each up to <c>View.MaxResolution</c>.</summary>
        public readonly int Width, Height;

        /// <summary>Usually the display's.</summary>
        public ViewResolution(int width, int height) => (Width, Height) = (width, height);
    }

    /// <summary>
    /// A camera, a convex set of planes or neither, and a point to measure distance from. Start from
    /// <c>Default</c>, <c>FromLens</c> or <c>FromMatrix</c>: a zeroed view is rejected.
    /// </summary>
    [StructLayout(LayoutKind.Sequential)]
    public unsafe struct View
    {
        /// <summary>The maximum number of planes in a view.</summary>
        public const int MaxPlanes = Native.HEED_MAX_PLANES;

        /// <summary>The maximum number of pixels along a side.</summary>
        public const int MaxResolution = Native.HEED_MAX_RESOLUTION;

        /// <summary>The mask of every layer.</summary>
        public const uint AllLayers = Native.HEED_ALL_LAYERS;

        private readonly int _size;

        /// <summary>With neither this nor planes, everything is visible and only bands change.</summary>
        public ViewCamera Camera;

        private fixed float _planes[MaxPlanes * 4];
        private int _planeCount;

        /// <summary>
        /// Where distances run from. Until it is set, that is the camera's position. A view with only planes then does
        /// not count for distance, and a view with neither measures from the origin.
        /// </summary>
        public Vector3 Reference;

        /// <summary>Multiplies the distances for bands, so 0.5 doubles their range.</summary>
        public float DistanceScale;

        /// <summary>Widens visibility by this many world units. It never affects bands.</summary>
        public float Margin;

        /// <summary>The layers of a world's objects, and of occluders, that the view sees.</summary>
        public uint Layers;

        /// <summary>What it adds to a world's combined state.</summary>
        public Counts Counts;

        /// <summary>
        /// The display's, for occlusion. The view then sees one pixel past each edge. Zeros are no occlusion.
        /// </summary>
        public ViewResolution Resolution;

        /// <summary>It has no effect.</summary>
        public OcclusionMode OcclusionMode;

        /// <summary>Bits of the game's choosing, by which a budget's channels pick their views.</summary>
        public uint Tags;

        private int _exact;

        /// <summary>An axis that distances leave out, for distance on the ground.</summary>
        public WorldAxis IgnoreAxis;

        /// <summary>Multiplies sizes on screen, so 2 makes each level of detail last twice as far.</summary>
        public float DetailBias;

        /// <summary>
        /// The maximum number of steps for drawing occluders and testing against them. Reaching it only hides less.
        /// <c>Default</c> sets a limit, and 0 is no limit.
        /// </summary>
        public int OcclusionLimit;

        /// <summary>
        /// For a view that culls shadow casters. Set <c>Margin</c> to the shadow filter's radius plus any bias.
        /// <c>OcclusionLimit</c> bounds the cost of testing the shadows.
        /// </summary>
        public ViewLight Light;

        /// <summary>No camera, all layers, and an unset <c>Reference</c>.</summary>
        public static View Default
        {
            get
            {
                Native.heed_view_init(out View view, (nuint)sizeof(View));
                return view;
            }
        }

        /// <summary>Whether it also hides what is off a corner or an edge, which no one plane has outside.</summary>
        public bool IsExact
        {
            readonly get => _exact != 0;
            set => _exact = value ? 1 : 0;
        }

        /// <summary>How many planes have been set.</summary>
        public readonly int PlaneCount => _planeCount;

        /// <summary>A view through a lens, with distances from its position.</summary>
        public static View FromLens(in Lens lens) => FromCamera(ViewCamera.FromLens(lens), lens.Position);

        /// <summary>A view through a view-projection matrix, with distances from <c>reference</c>.</summary>
        public static View FromMatrix(in Matrix4x4 viewProjection, DepthRange depth, Vector3 reference) =>
            FromCamera(ViewCamera.FromMatrix(viewProjection, depth), reference);

        /// <summary>Sets a portal or a shadow volume, in place of a camera. Normals point outward.</summary>
        public void SetPlanes(ReadOnlySpan<Plane> planes)
        {
            if (planes.Length > MaxPlanes)
            {
                throw new HeedException(Result.TooManyPlanes, "planes.Length", planes.Length);
            }
            fixed (float* destination = _planes)
            {
                planes.CopyTo(new Span<Plane>(destination, MaxPlanes));
            }
            _planeCount = planes.Length;
        }

        /// <summary>One of the planes that were set.</summary>
        public readonly Plane GetPlane(int index)
        {
            fixed (float* planes = _planes)
            {
                return ((Plane*)planes)[Require.Index(index, _planeCount, nameof(index))];
            }
        }

        private static View FromCamera(in ViewCamera camera, Vector3 reference)
        {
            View view = Default;
            view.Camera = camera;
            view.Reference = reference;
            return view;
        }
    }
}
