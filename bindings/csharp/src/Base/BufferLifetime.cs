using System;

namespace Heed
{
    /// <summary>
    /// Tracks whether an array in native memory is still valid, and keeps its owner from being finalized.
    /// </summary>
    internal sealed class BufferLifetime
    {
        private readonly Handle _owner;
        private readonly BufferLifetime? _parent;
        private long _invalidationCount;

        /// <summary>Invalidating <c>parent</c> invalidates this lifetime too.</summary>
        public BufferLifetime(Handle owner, BufferLifetime? parent = null)
        {
            _owner = owner;
            _parent = parent;
        }

        public long Version => _invalidationCount + (_parent?._invalidationCount ?? 0);

        public void Invalidate() => _invalidationCount++;

        public void RequireVersion(long version)
        {
            Require.NotDisposed(_owner, "The owner of these items");
            if (version != Version)
            {
                throw new InvalidOperationException("These items have been replaced since they were fetched.");
            }
        }
    }
}
