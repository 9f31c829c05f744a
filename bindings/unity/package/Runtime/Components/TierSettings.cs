using System;
using System.Runtime.InteropServices;
using UnityEngine;

namespace Heed.Unity
{
    /// <summary>Keeps a world's bands and a budget's only channel in step with the manager's tiers.</summary>
    internal sealed class TierSettings
    {
        public const int Channel = 0;

        // The channel always has 8 tiers, since their number cannot change. One is for the hidden. The last, where
        // members start, is never earned, so that each gets a first transition.
        private const int MaxTiers = ChannelDef.MaxTiers - 2;

        // These stop an agent at the edge of a tier or of the screen from flickering between tiers.
        private const float HysteresisFraction = 0.05f;
        private const ulong MinDwellNs = 250_000_000;

        private readonly World _world;
        private readonly Budget _budget;
        private readonly BandMap _bandMap = new();
        private readonly int[] _periods = new int[ChannelDef.MaxTiers];

        // As last requested, even if rejected, so that an error is logged once.
        private HeedTier[] _tiers = Array.Empty<HeedTier>();
        private int _hiddenPeriod = -1;

        public TierSettings(World world, Budget budget)
        {
            (_world, _budget) = (world, budget);
            ChannelDef def = ChannelDef.Default;
            def.TierCount = ChannelDef.MaxTiers;
            budget.AddChannel(def);
            Synchronize(null);
        }

        public int HiddenTier { get; private set; }

        public int GetPeriod(int tier) => _periods[tier];

        /// <summary>Returns whether anything has changed. Rejected tiers leave the last valid ones in effect.</summary>
        public bool Synchronize(HeedManager? manager)
        {
            Span<HeedTier> tiers = manager != null ? manager.tiers : HeedManager.DefaultTiers;
            int hiddenPeriod = manager != null ? manager.hiddenPeriod : HeedManager.DefaultHiddenPeriod;
            if (hiddenPeriod == _hiddenPeriod &&
                MemoryMarshal.AsBytes(tiers).SequenceEqual(MemoryMarshal.AsBytes(_tiers.AsSpan())))
            {
                return false;
            }
            Array.Resize(ref _tiers, tiers.Length);
            tiers.CopyTo(_tiers);
            _hiddenPeriod = hiddenPeriod;
            try
            {
                ApplyTiers();
                return true;
            }
            catch (Exception exception)
            {
                Debug.LogException(exception, manager);
                return false;
            }
        }

        private void ApplyTiers()
        {
            ValidateTiers();
            Span<float> distances = stackalloc float[_tiers.Length];
            for (int tier = 0; tier < _tiers.Length; tier++)
            {
                distances[tier] = _tiers[tier].distance;
            }
            _bandMap.Set(distances);
            Span<float> distinct = BandMap.CopyDistinct(distances, distances, stackalloc float[MaxTiers]);
            Span<float> hysteresis = stackalloc float[distinct.Length];
            for (int band = 0; band < distinct.Length; band++)
            {
                hysteresis[band] = float.IsFinite(distinct[band]) ? distinct[band] * HysteresisFraction : 0;
            }
            _budget.SetChannel(Channel, MakeChannel(distinct.Length));
            _world.SetBands(new Bands(distinct, hysteresis));
            HiddenTier = _tiers.Length;
            for (int tier = 0; tier < _periods.Length; tier++)
            {
                _periods[tier] = GetTier(tier).period;
            }
        }

        private HeedTier GetTier(int tier) => tier < _tiers.Length ? _tiers[tier] : new HeedTier(0, _hiddenPeriod);

        private ChannelDef MakeChannel(int lastBand)
        {
            ChannelDef def = ChannelDef.Default;
            def.TierCount = ChannelDef.MaxTiers;
            def.MinDwellNs = MinDwellNs;
            for (int tier = 0; tier < def.TierCount; tier++)
            {
                def.SetTier(tier, new Tier(Rate.EveryFrames(GetTier(tier).period), GetTier(tier).maxAgents));
            }
            for (int band = 0; band <= lastBand; band++)
            {
                def.SetBandTiers(band, visible: (byte)_bandMap[band], hidden: (byte)_tiers.Length);
            }
            return def;
        }

        private void ValidateTiers()
        {
            if (_tiers.Length > MaxTiers)
            {
                throw new ArgumentException($"tiers.Length: expected at most {MaxTiers}, got {_tiers.Length}");
            }
            Require.NotNegative(_hiddenPeriod, "hiddenPeriod");
            for (int tier = 0; tier < _tiers.Length; tier++)
            {
                float minDistance = tier > 0 ? _tiers[tier - 1].distance : 0;
                if (!(_tiers[tier].distance >= minDistance))
                {
                    throw new ArgumentException(
                        $"tiers[{tier}].distance: expected at least {minDistance}, got {_tiers[tier].distance}");
                }
                if (_tiers[tier].period < 0 || _tiers[tier].maxAgents < 0)
                {
                    throw new ArgumentException($"tiers[{tier}]: expected period and maxAgents of at least 0, " +
                        $"got {_tiers[tier].period} and {_tiers[tier].maxAgents}");
                }
            }
        }
    }
}
