using System;
using System.Runtime.InteropServices;
using System.Text;

namespace Heed
{
    /// <summary>
    /// One kind of work, such as AI or animation. Start from <c>Default</c>: a zeroed def is rejected.
    /// </summary>
    [StructLayout(LayoutKind.Sequential)]
    public unsafe struct ChannelDef
    {
        /// <summary>The maximum number of tiers in a channel.</summary>
        public const int MaxTiers = Native.HEED_MAX_TIERS;

        /// <summary>Stands for a channel's last tier.</summary>
        public const int LastTier = Native.HEED_LAST_TIER;

        /// <summary>The default of <c>TicksWith</c> and <c>RunsWith</c>.</summary>
        public const int NoChannel = Native.HEED_NO_CHANNEL;

        /// <summary>The largest <c>MaxDemotionWait</c>.</summary>
        public const int DemotionWaitLimit = Native.HEED_MAX_DEMOTION_WAIT;

        private const int NameSize = 32, TableSize = Bands.MaxThresholds + 2, WordsPerTier = 4;

        private readonly int _size;

        /// <summary>From 1 to <c>MaxTiers</c>. Tier 0 is the best.</summary>
        public int TierCount;

        private fixed byte _name[NameSize];
        private fixed byte _visibleTiers[TableSize];
        private fixed byte _hiddenTiers[TableSize];
        private fixed ulong _tiers[MaxTiers * WordsPerTier];

        /// <summary>How long, in real time, a member keeps a tier before it can be demoted.</summary>
        public ulong MinDwellNs;

        /// <summary>In a capped tier, a member that has it is ranked as if nearer by this fraction.</summary>
        public float IncumbentBias;

        /// <summary>The maximum number of transitions in a frame. 0 is unpaced.</summary>
        public int MaxTransitions;

        /// <summary>The longest that pacing holds a demotion back, in frames.</summary>
        public int MaxDemotionWait;

        private readonly int _reserved;

        /// <summary>How much may tick in a frame.</summary>
        public Cap Cap;

        /// <summary>The estimated cost of a tick, used until the first report.</summary>
        public ulong TickCostNs;

        /// <summary>The maximum time spent off that the next tick delivers.</summary>
        public ulong MaxOffNs;

        /// <summary>It goes only by the views that have one of these tags. 0 is every view.</summary>
        public uint ViewTags;

        /// <summary>
        /// Its share of the budget's shared cap, relative to the others'. 0 is outside that cap, unless all are 0.
        /// </summary>
        public int SharedCapWeight;

        /// <summary>
        /// An earlier channel, or <c>NoChannel</c>. A member ticks exactly when it does there, unless it is off here.
        /// </summary>
        public int TicksWith;

        /// <summary>
        /// An earlier channel, or <c>NoChannel</c>. A visible member that runs there is not off here.
        /// </summary>
        public int RunsWith;

        private int _spreadsFirstTicks;
        private readonly int _reserved2;

        /// <summary>Whether members that come into view wait their turn, and do not tick in that frame.</summary>
        public bool SpreadsFirstTicks
        {
            readonly get => _spreadsFirstTicks != 0;
            set => _spreadsFirstTicks = value ? 1 : 0;
        }

        /// <summary>Two tiers, every frame and off, with every band in the last.</summary>
        public static ChannelDef Default
        {
            get
            {
                Native.heed_channel_def_init(out ChannelDef def, (nuint)sizeof(ChannelDef));
                return def;
            }
        }

        /// <summary>For the game's own logs and menus: up to 31 bytes of UTF-8.</summary>
        public string Name
        {
            readonly get
            {
                fixed (byte* name = _name)
                {
                    return Encoding.UTF8.GetString(name, new Span<byte>(name, NameSize).IndexOf((byte)0));
                }
            }
            set
            {
                byte[] bytes = Encoding.UTF8.GetBytes(value);
                if (bytes.Length >= NameSize)
                {
                    throw new HeedException(Result.ChannelName, nameof(Name), value);
                }
                for (int i = 0; i < NameSize; i++)
                {
                    _name[i] = i < bytes.Length ? bytes[i] : (byte)0;
                }
            }
        }

        /// <summary>One tier's rate and cap.</summary>
        public readonly Tier GetTier(int index)
        {
            fixed (ulong* tiers = _tiers)
            {
                return ((Tier*)tiers)[Require.Index(index, MaxTiers, nameof(index))];
            }
        }

        /// <summary>Sets one tier's rate and cap.</summary>
        public void SetTier(int index, Tier tier)
        {
            fixed (ulong* tiers = _tiers)
            {
                ((Tier*)tiers)[Require.Index(index, MaxTiers, nameof(index))] = tier;
            }
        }

        /// <summary>The tier that a member earns in a band.</summary>
        public readonly int GetBandTier(int band, bool isVisible)
        {
            Require.Index(band, TableSize, nameof(band));
            return isVisible ? _visibleTiers[band] : _hiddenTiers[band];
        }

        /// <summary>Sets the tiers that a member earns in a band, when visible and when hidden.</summary>
        public void SetBandTiers(int band, byte visible, byte hidden = LastTier)
        {
            _visibleTiers[Require.Index(band, TableSize, nameof(band))] = visible;
            _hiddenTiers[band] = hidden;
        }
    }
}
