using System;

namespace Heed.Unity
{
    /// <summary>
    /// Unity lets a distance repeat, which makes an empty band, and heed does not. This gives heed the distinct
    /// distances, and turns its bands back into the game's. The spans are only read, but Mono 6 cannot index a
    /// read-only one.
    /// </summary>
    internal sealed class BandMap
    {
        private readonly byte[] _gameBands = new byte[Bands.MaxThresholds + 1];

        /// <summary>heed's number for what lies past every distance.</summary>
        public int LastBand { get; private set; }

        public bool HasRepeats => _gameBands[LastBand] != LastBand;

        /// <summary>The game's number for one of heed's bands.</summary>
        public int this[int band] => _gameBands[band];

        /// <summary>Copies the values that go with the first of each run of equal distances.</summary>
        public static Span<float> CopyDistinct(Span<float> distances, Span<float> values, Span<float> destination)
        {
            if (distances.Length > Bands.MaxThresholds)
            {
                throw new HeedException(Result.TooManyThresholds, "distances.Length", distances.Length);
            }
            int count = 0;
            for (int i = 0; i < values.Length; i++)
            {
                if (!IsRepeat(distances, i))
                {
                    destination[count++] = values[i];
                }
            }
            return destination.Slice(0, count);
        }

        /// <summary>Stores distances that heed has accepted, and returns whether any band has a new number.</summary>
        public bool Set(Span<float> distances)
        {
            bool hasChanged = false;
            int band = 0;
            for (int i = 0; i <= distances.Length; i++)
            {
                if (i == distances.Length || !IsRepeat(distances, i))
                {
                    hasChanged |= _gameBands[band] != i;
                    _gameBands[band++] = (byte)i;
                }
            }
            LastBand = band - 1;
            return hasChanged;
        }

        private static bool IsRepeat(Span<float> distances, int i) => i > 0 && distances[i] == distances[i - 1];
    }
}
