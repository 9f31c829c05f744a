using System;
using System.Runtime.InteropServices;

namespace Heed
{
    /// <summary>
    /// The levels that some objects share, as in Unity's LODGroup. An object's size is the fraction of the view's
    /// height that its bounding sphere would fill.
    /// </summary>
    [StructLayout(LayoutKind.Sequential)]
    public unsafe struct DetailTable
    {
        /// <summary>The maximum number of levels in a table.</summary>
        public const int MaxLevels = Native.HEED_MAX_LEVELS;

        /// <summary>From 1 to <c>MaxLevels</c>.</summary>
        public readonly int LevelCount;

        private fixed float _sizes[MaxLevels];

        /// <summary>An object farther than this from the view's reference is not drawn. 0 is no limit.</summary>
        public float MaxDistance;

        /// <summary>In a world, an object keeps its level until it is this fraction below the level's size.</summary>
        public float Hysteresis;

        /// <summary>
        /// The next level blends in from this fraction above a level's size. A table cannot have hysteresis too.
        /// To combine hysteresis with a fade, see <c>DrawList.SetFadeDurations</c>.
        /// </summary>
        public float Fade;

        /// <summary><c>sizes</c> has each level's minimum, descending. Below the last, nothing is drawn.</summary>
        public DetailTable(ReadOnlySpan<float> sizes, float maxDistance = 0, float hysteresis = 0, float fade = 0)
        {
            if (sizes.Length > MaxLevels)
            {
                throw new HeedException(Result.LevelCount, "sizes.Length", sizes.Length);
            }
            this = default;
            (LevelCount, MaxDistance, Hysteresis, Fade) = (sizes.Length, maxDistance, hysteresis, fade);
            fixed (float* destination = _sizes)
            {
                sizes.CopyTo(new Span<float>(destination, MaxLevels));
            }
        }

        /// <summary>The minimum size of one level.</summary>
        public readonly float GetSize(int level) => _sizes[Require.Index(level, LevelCount, nameof(level))];
    }
}
