using System;
using System.Numerics;
using System.Runtime.InteropServices;

namespace Heed
{
    /// <summary>A matrix or a lens. The default is no camera.</summary>
    [StructLayout(LayoutKind.Sequential)]
    public readonly unsafe struct ViewCamera
    {
        /// <summary>Which of the other fields count.</summary>
        public readonly CameraKind Kind;

        /// <summary>That of <c>ViewProjection</c>.</summary>
        public readonly DepthRange Depth;

        /// <summary>From the world to clip space.</summary>
        public readonly Matrix4x4 ViewProjection;

        /// <summary>The lens, if that is the kind.</summary>
        public readonly Lens Lens;

        /// <summary>
        /// Infinite, oblique, orthographic, off-centre, left-handed and Y-flipped projections all work.
        /// </summary>
        public static ViewCamera FromMatrix(in Matrix4x4 viewProjection, DepthRange depth) =>
            Native.heed_matrix_camera(viewProjection, depth);

        /// <summary>A camera that sees through the lens.</summary>
        public static ViewCamera FromLens(in Lens lens) => Native.heed_lens_camera(lens);

        /// <summary>
        /// Writes the planes around all that can cast a shadow into sight, and returns how many. <c>planes</c> has
        /// at least <c>View.MaxPlanes</c> elements.
        /// </summary>
        public int GetShadowCasterPlanes(Vector3 lightDirection, Span<Plane> planes)
        {
            Require.MinLength(planes.Length, View.MaxPlanes, nameof(planes));
            fixed (Plane* planesPointer = &MemoryMarshal.GetReference(planes))
            {
                int count;
                Native.heed_shadow_caster_planes(this, lightDirection, planesPointer, &count).Diagnose()
                    ?.CheckFinite(nameof(lightDirection), lightDirection)
                    .CheckArgument(nameof(lightDirection), lightDirection, Result.ZeroDirection)
                    .CheckCamera("camera", this).Throw();
                return count;
            }
        }
    }
}
