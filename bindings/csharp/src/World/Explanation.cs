using System.Runtime.InteropServices;

namespace Heed
{
    /// <summary>Why an object has its state in one view.</summary>
    [StructLayout(LayoutKind.Sequential)]
    public readonly struct Explanation
    {
        private readonly int _size;

        /// <summary>What decides its visibility.</summary>
        public readonly Cause Cause;

        /// <summary>The side or index of the plane that it is farthest outside or nearest to leaving, or -1.</summary>
        public readonly int Plane;

        /// <summary>How far outside that plane it is. Negative when it reaches inside.</summary>
        public readonly float PlaneDistance;

        /// <summary>From the reference point to the bounds.</summary>
        public readonly float Distance;

        /// <summary>The same, times the view's and the object's scales.</summary>
        public readonly float ScaledDistance;

        /// <summary>The band that a new object would get.</summary>
        public readonly int BandWithoutHysteresis;

        /// <summary>What an update would give now.</summary>
        public readonly State State;

        /// <summary>What the last update gave.</summary>
        public readonly State LastState;

        private readonly byte _isResting, _reserved;

        /// <summary>If it is occluded, the first occluder on a line from the eye towards it. Otherwise none.</summary>
        public readonly OccluderId Occluder;

        private readonly uint _isOcclusionLeftOut;

        /// <summary>Whether the view has changed since its depth buffer was drawn, so an update may hide it.</summary>
        public bool IsOcclusionLeftOut => _isOcclusionLeftOut != 0;

        /// <summary>Whether the object is in the tree.</summary>
        public bool IsResting => _isResting != 0;

        /// <summary>The cause as a phrase for a log.</summary>
        public string CauseText => Native.DecodeString(Native.heed_cause_text(Cause));
    }
}
