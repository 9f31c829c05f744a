using System;
using System.Numerics;
using System.Runtime.InteropServices;

namespace Heed
{
    /// <summary>
    /// A perspective camera without a matrix. It needs no handedness, and keeps a distant far plane precise.
    /// </summary>
    [StructLayout(LayoutKind.Sequential)]
    public unsafe struct Lens
    {
        /// <summary>The eye.</summary>
        public Vector3 Position;

        /// <summary>The axes: perpendicular, and of any length but zero.</summary>
        public Vector3 Right, Up, Forward;

        /// <summary>Signed tangents of the angles from <c>Forward</c> to each side.</summary>
        public float TanLeft, TanRight, TanBottom, TanTop;

        /// <summary>Along <c>Forward</c>. Far may be infinite.</summary>
        public float NearDistance, FarDistance;

        /// <summary>A centred, right-handed lens whose whole vertical angle is <c>fovY</c> radians.</summary>
        public static Lens LookAt(
            Vector3 position, Vector3 target, Vector3 up, float fovY, float aspect, float near, float far)
        {
            Lens lens;
            Native.heed_lens_look_at(position, target, up, fovY, aspect, near, far, &lens).Diagnose()
                ?.CheckLookAt(position, target, up).CheckExtent(nameof(fovY), fovY, MathF.PI)
                .CheckExtent(nameof(aspect), aspect).CheckClipDistances(near, far).Throw();
            return lens;
        }
    }
}
