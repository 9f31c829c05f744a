using System;
using System.Runtime.InteropServices;

namespace Heed
{
    /// <summary>
    /// Turns a world's states into tiers for each kind of work, and tiers into transitions and ticks. Making and
    /// disposing one change its world.
    /// </summary>
    public sealed unsafe partial class Budget : IDisposable
    {
        /// <summary>The maximum number of channels in a budget.</summary>
        public const int MaxChannels = Native.HEED_MAX_CHANNELS;

        /// <summary>Sets a floor in every channel, or pauses them all.</summary>
        public const int AllChannels = unchecked((int)Native.HEED_ALL_CHANNELS);

        /// <summary>The duration of a floor that lasts until it is replaced.</summary>
        public const ulong Forever = Native.HEED_FOREVER;

        private readonly WorldHandle _world;
        private readonly BudgetHandle _handle;
        private readonly BufferLifetime _frameLifetime;

        /// <summary>
        /// Makes a budget with memory for <c>capacity</c> members. It keeps the world from being collected.
        /// <c>sleepWithoutViews</c> puts members in a channel's last tier while none of its views counts, as
        /// <c>Preset.Server</c> always does. Otherwise they then keep their tiers.
        /// </summary>
        public Budget(World world, Preset preset = Preset.None, int capacity = 0, bool sleepWithoutViews = false)
        {
            _world = Require.NotNull(world, nameof(world)).Handle;
            using var worldReference = new HandleReference(_world);
            Native.heed_budget_def_init(out NativeBudgetDef def, (nuint)sizeof(NativeBudgetDef));
            def.World = worldReference.Pointer;
            def.Preset = (int)preset;
            def.Capacity = capacity;
            def.SleepWithoutViews = sleepWithoutViews ? 1 : 0;
            Native.heed_budget_create(def, out IntPtr budget).Diagnose()
                ?.CheckEnum(nameof(preset), preset).CheckArgument(nameof(capacity), capacity, Result.TooManyObjects)
                .Throw();
            _handle = new BudgetHandle(budget, _world);
            _frameLifetime = new BufferLifetime(_handle);
        }

        internal Budget(BudgetHandle handle, WorldHandle world) =>
            (_handle, _world, _frameLifetime) = (handle, world, new BufferLifetime(handle));

        /// <summary>
        /// The changes of tier to apply, in order, before this frame's ticks. Valid until the next update.
        /// </summary>
        public Borrowed<Transition> Transitions => Native.heed_budget_get_transitions(Handle).Borrow(_frameLifetime);

        private BudgetHandle Handle => Require.NotDisposed(_handle, nameof(Budget));

        /// <summary>Frees the native memory. It has no effect on a throttle's budget.</summary>
        public void Dispose()
        {
            if (_handle.Owner == null)
            {
                Close();
                _world.DestroyDeferred();
            }
        }

        /// <summary>Reserves memory for this many members in all.</summary>
        public void Reserve(int capacity) =>
            Native.heed_budget_reserve(Handle, capacity).Diagnose()
                ?.CheckArgument(nameof(capacity), capacity, Result.TooManyObjects).Throw();

        /// <summary>Adds a channel, and returns its number.</summary>
        public int AddChannel(in ChannelDef def)
        {
            int channel;
            Native.heed_budget_add_channel(Handle, def, &channel).Diagnose()?.CheckChannelDef(def).Throw();
            return channel;
        }

        /// <summary>A channel's settings.</summary>
        public ChannelDef GetChannel(int channel)
        {
            ChannelDef def = ChannelDef.Default;
            Native.heed_budget_get_channel(Handle, channel, ref def).Diagnose()
                ?.CheckArgument(nameof(channel), channel, Result.NoSuchChannel).Throw();
            return def;
        }

        /// <summary>Retunes a channel from the next update on. Its number of tiers must stay.</summary>
        public void SetChannel(int channel, in ChannelDef def) =>
            Native.heed_budget_set_channel(Handle, channel, def).Diagnose()
                ?.CheckArgument(nameof(channel), channel, Result.NoSuchChannel).CheckChannelDef(def).Throw();

        /// <summary>
        /// Caps the time that the channels with a <c>SharedCapWeight</c>, or all if none has one, take together in a
        /// frame. 0 is no cap.
        /// </summary>
        public void SetSharedCap(ulong maxNs) => Native.heed_budget_set_shared_cap(Handle, maxNs).OrThrow();

        /// <summary>The same, from a <c>TimeSpan</c>.</summary>
        public void SetSharedCap(TimeSpan maxTime) => SetSharedCap(Nanoseconds.From(maxTime));

        /// <summary>
        /// Stops or resumes the ticks and the game time of one channel or <c>AllChannels</c>. Transitions go on.
        /// </summary>
        public void SetPaused(int channel, bool isPaused) =>
            Native.heed_budget_set_paused(Handle, channel, isPaused).Diagnose()
                ?.CheckArgument(nameof(channel), channel, Result.NoSuchChannel).Throw();

        /// <summary>
        /// Replaces the transitions and the ticks. Call it after the world's update, with the time since the last.
        /// </summary>
        public void Update(ulong frameNs)
        {
            Native.heed_budget_update(Handle, frameNs).Diagnose()
                ?.CheckArgument(nameof(frameNs), frameNs, Result.TimeTooLong).Throw();
            InvalidateFrame();
        }

        /// <summary>The same, from a <c>TimeSpan</c>.</summary>
        public void Update(TimeSpan frameTime) => Update(Nanoseconds.From(frameTime));

        /// <summary>
        /// An update for slow motion or a stopped game. Dwell goes by <c>realNs</c>, and all else by <c>gameNs</c>.
        /// </summary>
        public void Update(ulong gameNs, ulong realNs)
        {
            Native.heed_budget_update_with_real_time(Handle, gameNs, realNs).Diagnose()
                ?.CheckArgument(nameof(gameNs), gameNs, Result.TimeTooLong)
                .CheckArgument(nameof(realNs), realNs, Result.TimeTooLong).Throw();
            InvalidateFrame();
        }

        /// <summary>The same, from <c>TimeSpan</c>s.</summary>
        public void Update(TimeSpan gameTime, TimeSpan realTime) =>
            Update(Nanoseconds.From(gameTime), Nanoseconds.From(realTime));

        /// <summary>For a camera cut or a loaded save: the next update ignores dwell and pacing.</summary>
        public void Snap() => Native.heed_budget_snap(Handle).OrThrow();

        /// <summary>The members to run in this frame. Valid until the next update.</summary>
        public Borrowed<MemberTick> GetTicks(int channel) =>
            Native.heed_budget_get_ticks(Handle, channel).Borrow(_frameLifetime);

        /// <summary>Says what a channel's ticks took, for its time cap.</summary>
        public void Report(int channel, ulong workNs) =>
            Native.heed_budget_report(Handle, channel, workNs).Diagnose()
                ?.CheckArgument(nameof(channel), channel, Result.NoSuchChannel)
                .CheckArgument(nameof(workNs), workNs, Result.TimeTooLong).Throw();

        /// <summary>The same, from a <c>TimeSpan</c>.</summary>
        public void Report(int channel, TimeSpan workTime) => Report(channel, Nanoseconds.From(workTime));

        /// <summary>Says what the ticks of one tier took, which measures their cost directly.</summary>
        public void ReportTier(int channel, byte tier, ulong workNs) =>
            Native.heed_budget_report_tier(Handle, channel, tier, workNs).Diagnose()
                ?.CheckArgument(nameof(channel), channel, Result.NoSuchChannel)
                .CheckArgument(nameof(workNs), workNs, Result.TimeTooLong).Throw();

        /// <summary>The same, from a <c>TimeSpan</c>.</summary>
        public void ReportTier(int channel, byte tier, TimeSpan workTime) =>
            ReportTier(channel, tier, Nanoseconds.From(workTime));

        /// <summary>The tier that was last reported for a member.</summary>
        public byte GetTier(int channel, ObjectId id)
        {
            byte tier;
            Native.heed_budget_get_tier(Handle, channel, id, &tier).Diagnose()
                ?.CheckArgument(nameof(channel), channel, Result.NoSuchChannel)
                .CheckArgument(nameof(id), id, Result.NotAMember).Throw();
            return tier;
        }

        /// <summary>The same for many members.</summary>
        public void GetTiers(int channel, ReadOnlySpan<ObjectId> ids, Span<byte> tiers)
        {
            Require.MinLength(tiers.Length, ids.Length, nameof(tiers));
            fixed (ObjectId* idsPointer = &MemoryMarshal.GetReference(ids))
            fixed (byte* tiersPointer = &MemoryMarshal.GetReference(tiers))
            {
                Native.heed_budget_get_tiers(Handle, channel, idsPointer, ids.Length, tiersPointer).Diagnose()
                    ?.CheckArgument(nameof(channel), channel, Result.NoSuchChannel).CheckMemberIds(Handle, ids).Throw();
            }
        }

        /// <summary>How far a member is from its last tick to its next, from 0 to 1.</summary>
        public float GetBlend(int channel, ObjectId id)
        {
            float blend;
            Native.heed_budget_get_blend(Handle, channel, id, &blend).Diagnose()
                ?.CheckArgument(nameof(channel), channel, Result.NoSuchChannel)
                .CheckArgument(nameof(id), id, Result.NotAMember).Throw();
            return blend;
        }

        /// <summary>The same for many members.</summary>
        public void GetBlends(int channel, ReadOnlySpan<ObjectId> ids, Span<float> blends)
        {
            Require.MinLength(blends.Length, ids.Length, nameof(blends));
            fixed (ObjectId* idsPointer = &MemoryMarshal.GetReference(ids))
            fixed (float* blendsPointer = &MemoryMarshal.GetReference(blends))
            {
                Native.heed_budget_get_blends(Handle, channel, idsPointer, ids.Length, blendsPointer).Diagnose()
                    ?.CheckArgument(nameof(channel), channel, Result.NoSuchChannel).CheckMemberIds(Handle, ids).Throw();
            }
        }

        /// <summary>Says why a member has its tier in one channel, and when it next ticks.</summary>
        public TierExplanation Explain(int channel, ObjectId id)
        {
            TierExplanation explanation = Native.CreateSized<TierExplanation>();
            Native.heed_budget_explain(Handle, channel, id, ref explanation).Diagnose()
                ?.CheckArgument(nameof(channel), channel, Result.NoSuchChannel)
                .CheckArgument(nameof(id), id, Result.NotAMember).Throw();
            return explanation;
        }

        /// <summary>Reads the counters.</summary>
        public BudgetStats GetStats()
        {
            BudgetStats stats = Native.CreateSized<BudgetStats>();
            Native.heed_budget_read_stats(Handle, ref stats).OrThrow();
            return stats;
        }

        /// <summary>Reads one channel's counters.</summary>
        public ChannelStats GetStats(int channel)
        {
            ChannelStats stats = Native.CreateSized<ChannelStats>();
            Native.heed_budget_read_channel_stats(Handle, channel, ref stats).Diagnose()
                ?.CheckArgument(nameof(channel), channel, Result.NoSuchChannel).Throw();
            return stats;
        }

        internal void InvalidateFrame() => _frameLifetime.Invalidate();

        internal void Close() => _handle.Dispose();
    }
}
