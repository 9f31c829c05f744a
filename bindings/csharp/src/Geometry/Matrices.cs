using System;
using System.Numerics;

namespace Heed
{
    /// <summary>Right-handed matrices that are the same on every platform. Angles are in radians.</summary>
    public static unsafe class Matrices
    {
        /// <summary>The transform that applies <c>first</c> and then <c>second</c>.</summary>
        public static Matrix4x4 Multiply(in Matrix4x4 first, in Matrix4x4 second) =>
            Native.heed_mat4_multiply(first, second);

        /// <summary>A view matrix, which looks down -Z.</summary>
        public static Matrix4x4 LookAt(Vector3 position, Vector3 target, Vector3 up)
        {
            Matrix4x4 view;
            Native.heed_mat4_look_at(position, target, up, &view).Diagnose()?.CheckLookAt(position, target, up).Throw();
            return view;
        }

        /// <summary>A projection whose whole vertical angle is <c>fovY</c>. <c>far</c> may be infinite.</summary>
        public static Matrix4x4 Perspective(float fovY, float aspect, float near, float far, DepthRange depth)
        {
            Matrix4x4 projection;
            Native.heed_mat4_perspective(fovY, aspect, near, far, depth, &projection).Diagnose()
                ?.CheckExtent(nameof(fovY), fovY, MathF.PI).CheckExtent(nameof(aspect), aspect)
                .CheckClipDistances(near, far).CheckEnum(nameof(depth), depth).Throw();
            return projection;
        }

        /// <summary>A projection centred on the view axis.</summary>
        public static Matrix4x4 Orthographic(float width, float height, float near, float far, DepthRange depth)
        {
            Matrix4x4 projection;
            Native.heed_mat4_orthographic(width, height, near, far, depth, &projection).Diagnose()
                ?.CheckExtent(nameof(width), width).CheckExtent(nameof(height), height).CheckClipDistances(near, far)
                .CheckEnum(nameof(depth), depth).Throw();
            return projection;
        }
    }
}
