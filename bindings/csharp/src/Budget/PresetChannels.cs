namespace Heed
{
    /// <summary>The channels of <c>Preset.Game</c>.</summary>
    public static class GameChannel
    {
        /// <summary>By distance alone: every frame, every 4th, every 16th, off.</summary>
        public const int Ai = (int)NativeGameChannel.HEED_GAME_AI;

        /// <summary>If visible: every frame, every 2nd, every 4th, off. It is on while AI is.</summary>
        public const int Animation = (int)NativeGameChannel.HEED_GAME_ANIMATION;

        /// <summary>If visible, and close or at medium distance: whenever animation ticks.</summary>
        public const int Ik = (int)NativeGameChannel.HEED_GAME_IK;

        /// <summary>Every frame when close and visible.</summary>
        public const int Effects = (int)NativeGameChannel.HEED_GAME_EFFECTS;
    }

    /// <summary>The channels of <c>Preset.Server</c>.</summary>
    public static class ServerChannel
    {
        /// <summary>By distance alone: every frame, every 200 ms, every second, off.</summary>
        public const int Ai = (int)NativeServerChannel.HEED_SERVER_AI;

        /// <summary>By distance alone: every frame, every 100 ms, every 500 ms, off.</summary>
        public const int Replication = (int)NativeServerChannel.HEED_SERVER_REPLICATION;
    }
}
