using System;
using UnityEngine;

namespace Heed.Unity
{
    /// <summary>
    /// The world and the budget behind the components. It belongs to no scene or manager, so that they can come and
    /// go in any order. It lasts from the first agent or occluder until the game quits.
    /// </summary>
    internal sealed class AgentWorld
    {
        private readonly World _world = new();
        private readonly Budget _budget;
        private readonly TierSettings _tierSettings;
        private readonly CameraViews _views;

        // By slot, with a null agent where a slot is free.
        private (HeedAgent? Agent, ObjectId Id)[] _members = Array.Empty<(HeedAgent?, ObjectId)>();

        // Repacked for each update.
        private ObjectId[] _ids = Array.Empty<ObjectId>();
        private Sphere[] _spheres = Array.Empty<Sphere>();

        private AgentWorld()
        {
            _budget = new Budget(_world);
            _tierSettings = new TierSettings(_world, _budget);
            _views = new CameraViews(_world);
            Occluders = new OccluderSet(_world.Scene);
        }

        public static AgentWorld? Current { get; private set; }

        public OccluderSet Occluders { get; }

        /// <summary>How far Unity has animated. During Update, that is still the last frame's time.</summary>
        public FrameTime Now { get; private set; } = FrameTime.Read();

        public static AgentWorld GetOrCreate() => Current ??= new AgentWorld();

        public static void DisposeCurrent()
        {
            AgentWorld? current = Current;
            Current = null;
            current?.Dispose();
        }

        public ObjectId Add(HeedAgent agent)
        {
            // An agent's renderers need not be on its own layer.
            ObjectDef def = ObjectDef.Default;
            def.Layers = View.AllLayers;
            ObjectId id = _world.Add(agent.WorldSphere, def);
            _budget.Add(id);
            if (id.Slot >= _members.Length)
            {
                Array.Resize(ref _members, 2 * (id.Slot + 1));
            }
            _members[id.Slot] = (agent, id);
            return id;
        }

        public void Remove(ObjectId id)
        {
            _members[id.Slot] = default;
            _world.Remove(id);
        }

        /// <summary>Before LateUpdate: runs the ticks that the last frame's update chose.</summary>
        public void Tick()
        {
            Now = FrameTime.Read();
            foreach (MemberTick tick in _budget.GetTicks(TierSettings.Channel))
            {
                if (!tick.IsRemoved)
                {
                    TickAgent(_members[tick.Id.Slot].Agent!);
                }
            }
        }

        /// <summary>After LateUpdate: culls, reports new tiers, and ticks the agents whose pose is stale.</summary>
        public void Update()
        {
            Now = FrameTime.Read();
            HeedManager? manager = HeedManager.Current;
            if (_tierSettings.Synchronize(manager))
            {
                _budget.Snap();
                RefreshPeriods();
            }
            Occluders.Synchronize();
            _views.Synchronize(manager, !Occluders.IsEmpty);
            MoveAgents();
            _world.Update();
            // Periods are in frames, so this time counts only towards dwell, which goes on while the game is paused.
            _budget.Update((ulong)(Math.Min(Time.unscaledDeltaTime, 1) * 1e9));
            SendTransitions();
            TickStaleAgents();
        }

        private void TickAgent(HeedAgent agent)
        {
            try
            {
                agent.Tick(Now);
            }
            catch (Exception exception)
            {
                Debug.LogException(exception, agent);
            }
        }

        private void TickStaleAgents()
        {
            // A tick may add an agent, which replaces the array.
            for (int slot = 0; slot < _members.Length; slot++)
            {
                if (_members[slot].Agent is { HasStalePose: true } agent)
                {
                    TickAgent(agent);
                }
            }
        }

        private void RefreshPeriods()
        {
            foreach ((HeedAgent? agent, _) in _members)
            {
                agent?.SetPeriod(_tierSettings.GetPeriod(agent.tier), Now);
            }
        }

        private void MoveAgents()
        {
            if (_ids.Length < _members.Length)
            {
                _ids = new ObjectId[_members.Length];
                _spheres = new Sphere[_members.Length];
            }
            int count = 0;
            foreach ((HeedAgent? agent, ObjectId id) in _members)
            {
                if (agent is not null)
                {
                    _ids[count] = id;
                    _spheres[count++] = agent.WorldSphere;
                }
            }
            _world.Move(_ids.AsSpan(0, count), _spheres.AsSpan(0, count));
        }

        private void SendTransitions()
        {
            foreach (Transition change in _budget.Transitions)
            {
                HeedAgent? agent = change.IsRemoved ? null : _members[change.Id.Slot].Agent;
                bool isVisible = change.Tier < _tierSettings.HiddenTier;
                try
                {
                    agent?.SetTier(change.Tier, _tierSettings.GetPeriod(change.Tier), isVisible, Now);
                }
                catch (Exception exception)
                {
                    Debug.LogException(exception, agent);
                }
            }
        }

        private void Dispose()
        {
            for (int slot = 0; slot < _members.Length; slot++)
            {
                _members[slot].Agent?.Unregister();
            }
            Occluders.Clear();
            _budget.Dispose();
            _world.Dispose();
        }
    }
}
