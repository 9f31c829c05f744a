using System;
using System.Collections.Generic;
using System.Linq;
using Heed.Unity;
using UnityEngine;

namespace Heed.Tests
{
    /// <summary>
    /// A group with distances of 10 and 50, whose camera looks along +Z from the origin at spheres on that axis.
    /// Every sphere gets a first event, unless <c>CreateDefault</c> makes it.
    /// </summary>
    internal sealed class GroupFixture : IDisposable
    {
        public readonly CullingGroup Group = new();
        public readonly BoundingSphere[] Spheres;

        private readonly Engine _engine = new();
        private readonly List<CullingGroupEvent> _events = new();

        public GroupFixture(params float[] depths) : this(depths, hasFirstEvents: true) { }

        private GroupFixture(float[] depths, bool hasFirstEvents)
        {
            Group.spheresStartInvisible &= !hasFirstEvents;
            Spheres = depths.Select(z => new BoundingSphere { position = { z = z }, radius = 1 }).ToArray();
            Group.targetCamera = Camera.main;
            Group.SetBoundingSpheres(Spheres);
            Group.SetBoundingDistances(new float[] { 10, 50 });
            Group.onStateChanged = _events.Add;
        }

        public static GroupFixture CreateDefault(params float[] depths) => new(depths, hasFirstEvents: false);

        public void Dispose()
        {
            Group.Dispose();
            _engine.Dispose();
        }

        public List<CullingGroupEvent> RunFrame()
        {
            _events.Clear();
            Engine.RunFrames();
            return _events;
        }

        /// <summary>Runs a frame. "1+0" is sphere 1, visible in band 0, and "1-0" is the same but invisible.</summary>
        public void ExpectFrame(string events) =>
            Expect.Items(events, RunFrame().Select(e => $"{e.index}{(e.isVisible ? '+' : '-')}{e.currentDistance}"));
    }
}
