namespace Heed.Unity
{
    /// <summary>A change in one sphere's visibility or distance band.</summary>
    public readonly struct CullingGroupEvent
    {
        private readonly byte _previous, _current;

        internal CullingGroupEvent(int sphereIndex, byte previous, byte current) =>
            (index, _previous, _current) = (sphereIndex, previous, current);

        /// <summary>Where the sphere is in the array now.</summary>
        public int index { get; }

        /// <summary>Whether it is visible.</summary>
        public bool isVisible => (_current & SphereStates.VisibleBit) != 0;

        /// <summary>Whether it was visible. A new sphere was not.</summary>
        public bool wasVisible => (_previous & SphereStates.VisibleBit) != 0;

        /// <summary>Whether it is visible and was not.</summary>
        public bool hasBecomeVisible => isVisible && !wasVisible;

        /// <summary>Whether it was visible and is not.</summary>
        public bool hasBecomeInvisible => !isVisible && wasVisible;

        /// <summary>Its distance band.</summary>
        public int currentDistance => _current & SphereStates.BandMask;

        /// <summary>Its band before. A new sphere's is 0, or 127 without <c>spheresStartInvisible</c>.</summary>
        public int previousDistance => _previous & SphereStates.BandMask;

        internal CullingGroupEvent WithIndex(int sphereIndex) => new(sphereIndex, _previous, _current);
    }
}
