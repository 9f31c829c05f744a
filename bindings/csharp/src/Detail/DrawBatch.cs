using System.Runtime.InteropServices;

namespace Heed
{
    /// <summary>How a batch's objects are blended, each by its own value in <c>Fades</c>, from 0 to 1.</summary>
    public enum FadeKind
    {
        /// <summary>The batch's level has the weight 1, and <c>Fades</c> is unspecified.</summary>
        None = NativeFadeKind.HEED_FADE_NONE,

        /// <summary>The batch's level has the weight 1 - fade, and any next level has the weight fade.</summary>
        ToNextLevel = NativeFadeKind.HEED_FADE_TO_NEXT_LEVEL,

        /// <summary>Only the batch's level is drawn, with the weight 1 - fade.</summary>
        Out = NativeFadeKind.HEED_FADE_OUT,

        /// <summary>Only the batch's level is drawn, with the weight fade.</summary>
        In = NativeFadeKind.HEED_FADE_IN,
    }

    /// <summary>Objects that are drawn with one mesh, or while they fade with two.</summary>
    [StructLayout(LayoutKind.Sequential)]
    public readonly struct DrawBatch
    {
        /// <summary>Its slice of the list's <c>Indices</c> and <c>Fades</c>. It is never empty.</summary>
        public readonly int First, Count;

        /// <summary>The table's index, or <c>DrawList.NoTable</c>.</summary>
        public readonly ushort Table;

        /// <summary>0 is the finest.</summary>
        public readonly byte Level;

        private readonly byte _isFading;

        /// <summary>
        /// Whether they are fading. Without proxies and timed fades, that is to the next level, or after the last to
        /// nothing.
        /// </summary>
        public bool IsFading => _isFading != 0;

        /// <summary>How to blend them. Only proxies and timed fades cause <c>Out</c> and <c>In</c>.</summary>
        public FadeKind FadeKind => (FadeKind)_isFading;
    }
}
