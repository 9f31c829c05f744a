using System;
using System.Collections.Generic;

namespace Heed.Unity
{
    /// <summary>
    /// Queues an update's events, and remaps their indices when spheres are erased while the events are being sent.
    /// </summary>
    internal sealed class EventQueue
    {
        private const int None = -1;

        private readonly List<CullingGroupEvent> _events = new();
        private int _nextEventIndex;
        private int _sphereCount;
        private bool _hasMoves;

        // Inverse maps: from a sphere's index in the update to its current index, and back.
        private int[] _currentIndices = Array.Empty<int>();
        private int[] _originalIndices = Array.Empty<int>();

        private bool IsEmpty => _nextEventIndex == _events.Count;

        public void Reset(int sphereCount)
        {
            _events.Clear();
            _nextEventIndex = 0;
            _sphereCount = sphereCount;
            _hasMoves = false;
        }

        public void Add(CullingGroupEvent added) => _events.Add(added);

        public bool TryDequeue(out CullingGroupEvent dequeued)
        {
            while (!IsEmpty)
            {
                CullingGroupEvent next = _events[_nextEventIndex++];
                dequeued = _hasMoves ? next.WithIndex(_currentIndices[next.index]) : next;
                if (dequeued.index != None)
                {
                    return true;
                }
            }
            dequeued = default;
            return false;
        }

        /// <summary>Drops the events of the spheres that are now from <c>first</c> up to <c>end</c>.</summary>
        public void Discard(int first, int end)
        {
            for (int i = first; !IsEmpty && i < Math.Min(end, _sphereCount); i++)
            {
                InitializeIndexMaps();
                if (_originalIndices[i] != None)
                {
                    _currentIndices[_originalIndices[i]] = None;
                    _originalIndices[i] = None;
                }
            }
        }

        public void RecordMove(int from, int to)
        {
            if (IsEmpty || from >= _sphereCount)
            {
                return;
            }
            InitializeIndexMaps();
            int originalIndex = _originalIndices[from];
            _originalIndices[to] = originalIndex;
            _originalIndices[from] = None;
            if (originalIndex != None)
            {
                _currentIndices[originalIndex] = to;
            }
        }

        private void InitializeIndexMaps()
        {
            if (_hasMoves)
            {
                return;
            }
            if (_currentIndices.Length < _sphereCount)
            {
                int capacity = Math.Max(_sphereCount, 2 * _currentIndices.Length);
                _currentIndices = new int[capacity];
                _originalIndices = new int[capacity];
            }
            for (int i = 0; i < _sphereCount; i++)
            {
                _currentIndices[i] = _originalIndices[i] = i;
            }
            _hasMoves = true;
        }
    }
}
