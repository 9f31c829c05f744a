using System.Numerics;
using System.Runtime.InteropServices;

namespace Heed
{
    // Not named Light, which would be ambiguous with Unity's in a script that imports both namespaces.
    /// <summary>
    /// Makes a view a shadow view, which hides the objects whose shadows no receiver sees. The receiver is
    /// <c>views[0]</c> in <c>World.CullToDraws</c>, or else each of a world's views that counts for visibility. A
    /// shadow view is never one. Groups and <c>Cull</c> ignore the light.
    /// </summary>
    [StructLayout(LayoutKind.Sequential)]
    public struct ViewLight
    {
        /// <summary>
        /// In world units: how far a sun's shadow falls beyond its caster, or how far another light shines. It may be
        /// infinite. The default of 0 is no light, which a cached shadow map needs.
        /// </summary>
        public float Range;

        /// <summary>
        /// The tangent of a sun's angular radius, or another light's radius in world units. Finite and at least 0.
        /// </summary>
        public float Softness;

        /// <summary>
        /// The direction in which a sun's light travels, of any length. If it is zero, the view's camera is the light:
        /// a sun if orthographic, and otherwise a spot light or a face of a point light.
        /// </summary>
        public Vector3 Direction;

        /// <summary>The axis of <c>MinHeight</c>. Zero sets no such limit.</summary>
        public Vector3 Up;

        /// <summary>The lowest ground: no shadow is seen at a point p where dot(Up, p) is less than this.</summary>
        public float MinHeight;

        /// <summary>The views with one of these <c>Tags</c> are receivers too, such as a mirror.</summary>
        public uint ReceiverTags;
    }
}
