using System;

namespace Heed.Unity
{
    /// <summary>
    /// The state that a culling group has reported for each sphere. It differs from the native group's by a second
    /// eye, by the numbers of the bands, and by how new spheres read.
    /// </summary>
    internal sealed class SphereStates
    {
        public const int VisibleBit = 0x80, BandMask = 0x7F;

        private const byte NewState = 0x7F;

        private readonly BandMap _bandMap = new();

        // The game's state for each of heed's.
        private readonly byte[] _gameStates = new byte[256];

        // Those past the count are always new.
        private byte[] _states = Array.Empty<byte>();
        private State[] _firstEyeStates = Array.Empty<State>();
        private int _count;

        // None before this is new.
        private int _updatedCount;
        private bool _matchesGroup = true;

        public SphereStates() => SetDistances(default);

        public EventQueue Events { get; } = new();

        public bool StartInvisible { get; set; } = true;

        public int this[int index] => _states[index] != NewState ? _states[index] : StartInvisible ? 0 : VisibleBit;

        public void SetDistances(Span<float> distances)
        {
            _matchesGroup &= !_bandMap.Set(distances);
            for (int band = 0; band <= _bandMap.LastBand; band++)
            {
                bool isPastLastDistance = band > 0 && band == _bandMap.LastBand;
                _gameStates[band] = (byte)_bandMap[band];
                _gameStates[band | VisibleBit] = (byte)(_bandMap[band] | (isPastLastDistance ? 0 : VisibleBit));
            }
        }

        public void SetCount(int count)
        {
            int capacity = _states.Length;
            if (count > capacity)
            {
                Array.Resize(ref _states, Math.Max(count, 2 * capacity));
                _states.AsSpan(capacity).Fill(NewState);
            }
            if (count < _count)
            {
                _states.AsSpan(count, _count - count).Fill(NewState);
                Events.Discard(count, _count);
            }
            _count = count;
            _updatedCount = Math.Min(_updatedCount, count);
        }

        public void EraseSwapBack(int index)
        {
            _updatedCount = _updatedCount == _count ? _count - 1 : Math.Min(_updatedCount, index);
            _count--;
            _states[index] = _states[_count];
            _states[_count] = NewState;
            Events.Discard(index, index + 1);
            Events.RecordMove(_count, index);
        }

        /// <summary>
        /// Makes the events of the update that the group has just had. <c>secondEyeMask</c> is empty, or has a bit for
        /// each sphere.
        /// </summary>
        public void Update(Group group, Span<byte> secondEyeMask)
        {
            Events.Reset(_count);
            _updatedCount = _count;
            if (_matchesGroup && secondEyeMask.IsEmpty)
            {
                foreach (GroupEvent changed in group.Events)
                {
                    Set(changed.Index, _gameStates[changed.Change.Current.Bits]);
                }
                return;
            }
            if (_firstEyeStates.Length < _count)
            {
                _firstEyeStates = new State[_states.Length];
            }
            group.GetStates(0, _firstEyeStates.AsSpan(0, _count));
            for (int i = 0; i < _count; i++)
            {
                // Which eye sees a sphere is hard to predict, so nothing branches on it.
                int bits = _firstEyeStates[i].Bits;
                if (!secondEyeMask.IsEmpty)
                {
                    bits |= secondEyeMask[i >> 3] << (7 - (i & 7)) & VisibleBit;
                }
                if (_gameStates[bits] != _states[i])
                {
                    Set(i, _gameStates[bits]);
                }
            }
            _matchesGroup = secondEyeMask.IsEmpty;
        }

        /// <summary>Examines <c>result.Length</c> spheres from <c>firstIndex</c>, and lists the matches.</summary>
        public int Query(Group group, Filter filter, int[] result, int firstIndex)
        {
            int end = (int)Math.Min(_count, (long)firstIndex + result.Length);
            int matchCount = 0;
            if (_matchesGroup && _updatedCount == _count && !_bandMap.HasRepeats)
            {
                // The group has the same answer, and scans faster.
                matchCount = group.Query(filter, ref firstIndex, result);
                while (matchCount > 0 && result[matchCount - 1] >= end)
                {
                    matchCount--;
                }
                return matchCount;
            }
            for (int i = firstIndex; i < end; i++)
            {
                if (Matches(filter, this[i]))
                {
                    result[matchCount++] = i;
                }
            }
            return matchCount;
        }

        private static bool Matches(Filter filter, int state) =>
            filter.Visibility != ((state & VisibleBit) != 0 ? Visibility.Hidden : Visibility.Visible) &&
            (state & BandMask) >= filter.MinBand && (state & BandMask) <= filter.MaxBand;

        private void Set(int index, byte current)
        {
            byte previous = _states[index] == NewState && StartInvisible ? (byte)0 : _states[index];
            _states[index] = current;
            if (current != previous)
            {
                Events.Add(new CullingGroupEvent(index, previous, current));
            }
        }
    }
}
