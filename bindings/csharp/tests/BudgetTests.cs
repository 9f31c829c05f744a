using System;
using System.Linq;
using static Heed.Tests.Fixture;

namespace Heed.Tests
{
    internal static class BudgetTests
    {
        private const int Ai = GameChannel.Ai, Ik = GameChannel.Ik;

        public static void FloorsAreReadBackAndExplained()
        {
            using var fixture = new BudgetFixture();
            Budget budget = fixture.Budget;
            ObjectId far = fixture.Ids[2];
            fixture.RunFrame();
            TierExplanation earned = budget.Explain(Ai, far);
            Expect.Equal((TierRule.None, fixture.View), (earned.Rule, earned.View));
            Expect.Equal((2, 2), (earned.State.Band, (int)earned.Tier));
            Expect.True(earned.NextTickFrames is >= 1 and <= 16 && earned.NextTickNs == 0);

            budget.SetSoftFloors(Ai, new[] { far }, tier: 1);
            budget.SetFloor(Ai, far, tier: 0, durationNs: 5000);
            var floors = new Floors[3];
            budget.GetFloors(Ai, fixture.Ids, floors);
            Expect.Items("255 255 1", floors.Select(floor => floor.LastingTier));
            Floors memberFloors = budget.GetFloors(Ai, far);
            Expect.Equal((true, false), (memberFloors.IsLastingSoft, memberFloors.IsTimedSoft));
            Expect.Equal((0, 5000ul), ((int)memberFloors.TimedTier, memberFloors.RemainingNs));
            Expect.Throws<ArgumentException>(() => budget.GetFloors(Ai, fixture.Ids, new Floors[2]));

            fixture.RunFrame();
            TierExplanation after = budget.Explain(Ai, far);
            Expect.Equal((TierRule.Floor, 2, 0), (after.Rule, (int)after.EarnedTier, (int)after.Tier));
            Expect.True(after.RuleText.Contains("floor"));
        }

        public static void MembersFollowInChosenChannels()
        {
            using var fixture = new BudgetFixture();
            Budget budget = fixture.Budget;
            ObjectId[] ids = fixture.Ids;
            budget.SetLeaders(new[] { ids[2] }, ids[0], 1 << Ik);
            fixture.RunFrame();
            Expect.Equal((0, 2), ((int)budget.GetTier(Ik, ids[2]), (int)budget.GetTier(Ai, ids[2])));
            Expect.Equal((ids[0], true), (budget.GetLeader(ids[2]), budget.GetLeader(ids[0]).IsNone));
            var leaders = new ObjectId[3];
            var channelMask = new uint[3];
            budget.GetLeaders(ids, leaders);
            Expect.Equal(ids[0], leaders[2]);
            budget.GetLeaders(ids, leaders, channelMask);
            Expect.Items("0 0 4", channelMask);
            Expect.Throws<ArgumentException>(() => budget.GetLeaders(ids, leaders, new uint[2]));
        }

        public static void PausesStopTicksAndGameTimeSetsTheirLength()
        {
            using var fixture = new BudgetFixture();
            Budget budget = fixture.Budget;
            fixture.RunFrame();
            Borrowed<MemberTick> staleItems = budget.GetTicks(Ik);
            budget.Update(TimeSpan.FromMilliseconds(4), TimeSpan.FromMilliseconds(16));
            Expect.Equal(4_000_000ul, budget.GetTicks(Ik)[0].ElapsedNs);
            Expect.Throws<InvalidOperationException>(() => _ = staleItems[0]);
            budget.SetPaused(Ik, true);
            fixture.RunFrame();
            Expect.Equal((0, true), (budget.GetTicks(Ik).Count, budget.Explain(Ik, fixture.Ids[0]).IsPaused));
            Expect.True(budget.GetTicks(Ai).Count > 0);
            budget.SetPaused(Budget.AllChannels, false);
            fixture.RunFrame();
            Expect.Equal(1, budget.GetTicks(Ik).Count);
        }

        public static void TheGamePresetLinksItsChannels()
        {
            using var fixture = new BudgetFixture();
            Budget budget = fixture.Budget;
            ChannelDef def = budget.GetChannel(Ik);
            Expect.Equal((GameChannel.Animation, ChannelDef.NoChannel), (def.TicksWith, def.RunsWith));
            Expect.Equal(Ai, budget.GetChannel(GameChannel.Animation).RunsWith);
            fixture.RunFrame();
            budget.SetPaused(GameChannel.Animation, true);
            fixture.RunFrame();
            Expect.Equal(0, budget.GetTicks(Ik).Count);
            def.TicksWith = Ik;
            Expect.Equal(Result.ChannelOrder, Expect.Throws<HeedException>(() => budget.SetChannel(Ik, def)).Result);
        }

        public static void SnapsSkipDwell()
        {
            using var fixture = new BudgetFixture();
            ChannelDef def = fixture.Budget.GetChannel(Ai);
            def.MinDwellNs = 1_000_000_000;
            fixture.Budget.SetChannel(Ai, def);
            fixture.RunFrame();
            fixture.World.Move(fixture.Ids[0], CreateSphere(-40));
            fixture.RunFrame();
            Expect.Equal(TierRule.Dwell, fixture.Budget.Explain(Ai, fixture.Ids[0]).Rule);
            fixture.Budget.Snap();
            fixture.RunFrame();
            Expect.Equal(2, fixture.Budget.GetTier(Ai, fixture.Ids[0]));
        }

        public static void ASharedCapUsesReportedTierCosts()
        {
            using var fixture = new BudgetFixture();
            Budget budget = fixture.Budget;
            ChannelDef def = ChannelDef.Default;
            def.SharedCapWeight = 1;
            for (int band = 0; band < 3; band++)
            {
                def.SetBandTiers(band, visible: 0, hidden: 0);
            }
            int channel = budget.AddChannel(def);
            fixture.RunFrame();
            Expect.Equal(3, budget.GetTicks(channel).Count);
            budget.ReportTier(channel, 0, TimeSpan.FromMilliseconds(6));
            budget.SetSharedCap(TimeSpan.FromMilliseconds(3));
            fixture.RunFrame();
            ChannelStats stats = budget.GetStats(channel);
            Expect.Equal((2_000_000ul, 1), (stats.TickCostNs, stats.TickCount));
        }

        public static void ChannelsChooseViewsByTagAndSleepWithout()
        {
            using var fixture = new BudgetFixture(sleepWithoutViews: true);
            ChannelDef def = fixture.Budget.GetChannel(Ai);
            def.ViewTags = 2;
            fixture.Budget.SetChannel(Ai, def);
            fixture.RunFrame();
            Expect.Equal(3, fixture.Budget.GetStats(Ai).MembersIn(3));
            View tagged = Fixture.View;
            tagged.Tags = 2;
            fixture.World.SetView(fixture.View, tagged);
            fixture.RunFrame();
            Expect.Items("0 1 2", fixture.Ids.Select(id => fixture.Budget.GetTier(Ai, id)));
        }

        public static void FloorsLeadersAndExplanationsDoNotAllocate()
        {
            using var fixture = new BudgetFixture();
            Budget budget = fixture.Budget;
            ObjectId[] far = { fixture.Ids[2] };
            TimeSpan step = TimeSpan.FromMilliseconds(1);
            int frames = 0, matchCount = 0;
            void RunFrame()
            {
                frames++;
                budget.SetSoftFloors(Ai, far, tier: 1);
                budget.SetLeaders(far, fixture.Ids[0], 1 << Ik);
                budget.SetPaused(Ik, frames % 2 == 0);
                budget.Snap();
                fixture.World.Update();
                budget.Update(step, step);
                budget.ReportTier(Ai, 0, step);
                matchCount += budget.Explain(Ai, far[0]).Tier == budget.GetFloors(Ai, far[0]).LastingTier ? 1 : 0;
            }
            Expect.NoAllocation(RunFrame);
            Expect.Equal(frames, matchCount);
        }

        /// <summary>The fixture's spheres under the game preset.</summary>
        private sealed class BudgetFixture : IDisposable
        {
            public BudgetFixture(bool sleepWithoutViews = false)
            {
                Budget = new Budget(World, Preset.Game, sleepWithoutViews: sleepWithoutViews);
                World.Add(Fixture.Spheres, Ids);
                Budget.Add(Ids);
                View = World.AddView(Fixture.View);
            }

            public World World { get; } = new(new Bands(Fixture.Distances));

            public ObjectId[] Ids { get; } = new ObjectId[3];

            public Budget Budget { get; }

            public ViewId View { get; }

            public void RunFrame()
            {
                World.Update();
                Budget.Update(1000);
            }

            public void Dispose()
            {
                Budget.Dispose();
                World.Dispose();
            }
        }
    }
}
