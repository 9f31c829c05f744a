using System.Runtime.InteropServices;

namespace Heed
{
    /// <summary>Which states a query matches.</summary>
    [StructLayout(LayoutKind.Sequential)]
    public readonly struct Filter
    {
        /// <summary>Visible, hidden or either.</summary>
        public readonly Visibility Visibility;

        /// <summary>Both inclusive.</summary>
        public readonly int MinBand, MaxBand;

        /// <summary>Matches every band by default.</summary>
        public Filter(Visibility visibility, int minBand = 0, int maxBand = Bands.MaxThresholds)
        {
            Visibility = visibility;
            MinBand = Require.NotNegative(minBand, nameof(minBand));
            MaxBand = Require.NotNegative(maxBand, nameof(maxBand));
        }
    }
}
