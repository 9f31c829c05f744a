namespace Heed
{
    /// <summary>What one view draws. The list owns the arrays, which are valid until it is filled again.</summary>
    public readonly unsafe struct ViewDraws
    {
        internal ViewDraws(NativeDraws draws, ulong* userData, BufferLifetime lifetime)
        {
            Batches = new(draws.Batches, draws.BatchCount, lifetime);
            Indices = new(draws.Indices, draws.Count, lifetime);
            Fades = new(draws.Fades, draws.Count, lifetime);
            UserData = new(userData, userData == null ? 0 : draws.Count, lifetime);
        }

        /// <summary>
        /// By ascending table and then level, with the steady objects before the fading ones. The batches of
        /// <c>FadeKind.Out</c> and then of <c>FadeKind.In</c> follow all of those, in the same order.
        /// </summary>
        public Borrowed<DrawBatch> Batches { get; }

        /// <summary>The objects of every batch: indices into the game's array, or a world's slots.</summary>
        public Borrowed<int> Indices { get; }

        /// <summary>Beside each index of a fading batch: see <c>FadeKind</c>. The others are unspecified.</summary>
        public Borrowed<float> Fades { get; }

        /// <summary>Beside each index. It is empty unless a world filled a list that has <c>hasUserData</c>.</summary>
        public Borrowed<ulong> UserData { get; }
    }
}
