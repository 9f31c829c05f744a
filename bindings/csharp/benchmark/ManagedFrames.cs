using System;
using System.Linq;
using System.Numerics;
using System.Runtime.InteropServices;

namespace Heed.Benchmark
{
    /// <summary>The C# side. Each Run method matches a function in native_frames.c, and returns a checksum.</summary>
    internal sealed class ManagedFrames : IDisposable
    {
        private const ulong FrameNs = 16_666_667;
        private const int PacketBytes = 1200, PayloadBytes = 40;

        private readonly Scene _scene;
        private readonly Group _group;
        private readonly Throttle _throttle;
        private readonly World _world = new();
        private readonly DrawList _list = new(hasUserData: true);

        // A second world, with bands and tables, for timed fades, proxies and the interest.
        private readonly World _bandedWorld;
        private readonly ObjectId[] _ids;
        private readonly DrawList _fadeList = new();
        private readonly TimeSpan[] _durations;
        private readonly Interest _interest;
        private readonly ObserverId _observer;

        public ManagedFrames(Scene scene)
        {
            _scene = scene;
            _group = new Group(new Bands(scene.Distances));
            _throttle = new Throttle(new Bands(scene.Distances));
            _world.Add(scene.Spheres, new ObjectId[scene.Spheres.Length]);
            _world.Optimize();

            _bandedWorld = new World(new Bands(scene.Distances));
            _ids = new ObjectId[scene.Spheres.Length];
            _bandedWorld.Add(scene.Spheres, _ids);
            _bandedWorld.SetTableIndices(_ids, Strided<ushort>.Repeat(0, _ids.Length));
            _bandedWorld.Optimize();
            var table = new DetailTable(new[] { 0.2f, 0.02f, 0 });
            _durations = Enumerable.Repeat(TimeSpan.FromMilliseconds(300), SubsetCount).ToArray();
            _fadeList.SetTables(Enumerable.Repeat(table, SubsetCount).ToArray());
            _fadeList.SetFadeDurations(_durations);
            _interest = new Interest(_bandedWorld, trackChanges: true);
            _observer = _interest.AddObserver(Observer.Default);
            _interest.SetPayloads(_ids, Strided<Payload>.Repeat(new Payload(PayloadBytes), _ids.Length));
            _interest.Update();
        }

        /// <summary>The number of tables, of a proxy's children, and of an observer's overrides.</summary>
        private int SubsetCount => _ids.Length / 100;

        public void Dispose()
        {
            _interest.Dispose();
            _fadeList.Dispose();
            _bandedWorld.Dispose();
            _list.Dispose();
            _world.Dispose();
            _throttle.Dispose();
            _group.Dispose();
        }

        public long RunGroup(int frameCount)
        {
            long checksum = 0;
            for (int i = 0; i < frameCount; i++)
            {
                _group.Update(_scene.Views[i], _scene.Spheres);
                checksum += _group.Events.Count;
            }
            return checksum;
        }

        public long RunThrottle(int frameCount)
        {
            long checksum = 0;
            for (int i = 0; i < frameCount; i++)
            {
                _throttle.Update(_scene.Views[i], _scene.Spheres, FrameNs);
                checksum += _throttle.Transitions.Count;
                for (int channel = GameChannel.Ai; channel <= GameChannel.Effects; channel++)
                {
                    foreach (MemberTick tick in _throttle.GetTicks(channel))
                    {
                        checksum += (long)tick.UserData;
                    }
                }
            }
            return checksum;
        }

        /// <summary>The count stays the same, so each call also adds an agent.</summary>
        public long RunThrottleErase(int frameCount)
        {
            long checksum = 0;
            for (int i = 0; i < frameCount; i++)
            {
                int index = i % (_scene.Spheres.Length - 1);
                _throttle.EraseSwapBack(index, _scene.Spheres.Length);
                checksum += _throttle.GetObjectId(index).Slot;
            }
            return checksum;
        }

        public long RunCullToDraws(int frameCount)
        {
            long checksum = 0;
            for (int i = 0; i < frameCount; i++)
            {
                _world.CullToDraws(_scene.Views.AsSpan(i, Scene.ViewsPerFrame), _list);
                for (int view = 0; view < Scene.ViewsPerFrame; view++)
                {
                    ViewDraws draws = _list.GetView(view);
                    checksum += draws.Indices.Count + draws.UserData.Count;
                }
            }
            return checksum;
        }

        public long RunTransformSpheres(int frameCount)
        {
            Span<Sphere> results = MemoryMarshal.Cast<Box, Sphere>(_scene.Results.AsSpan());
            for (int i = 0; i < frameCount; i++)
            {
                Sphere.Transform(_scene.Spheres, _scene.Transforms, results);
            }
            return (long)(results[0].Center.X * 1000);
        }

        public long RunTransformBoxes(int frameCount)
        {
            for (int i = 0; i < frameCount; i++)
            {
                Box.Transform(_scene.Boxes, _scene.Transforms, _scene.Results);
            }
            return (long)(_scene.Results[0].Min.X * 1000);
        }

        public long RunShadowView(int frameCount)
        {
            long checksum = 0;
            Span<View> views = stackalloc View[] { default, View.Default };
            views[1].Light = new ViewLight { Range = 20, Direction = new Vector3(1, -2, 1) };
            for (int i = 0; i < frameCount; i++)
            {
                views[0] = _scene.Views[i];
                _world.CullToDraws(views, _list);
                checksum += _list.GetView(1).Indices.Count;
            }
            return checksum;
        }

        public long RunTimedFades(int frameCount)
        {
            long checksum = 0;
            for (int i = 0; i < frameCount; i++)
            {
                _fadeList.SetFrameTime(FrameNs);
                _bandedWorld.CullToDraws(_scene.Views.AsSpan(i, 1), _fadeList);
                foreach (DrawBatch batch in _fadeList.Batches)
                {
                    checksum += batch.Count * (1 + (int)batch.FadeKind);
                }
            }
            return checksum;
        }

        /// <summary>Picks a packet and requeues all of it.</summary>
        public long RunRequeueSends(int frameCount)
        {
            long checksum = 0;
            Span<Send> sends = stackalloc Send[PacketBytes / PayloadBytes];
            for (int i = 0; i < frameCount; i++)
            {
                int count = _interest.PickSends(_observer, PacketBytes, sends);
                _interest.RequeueSends(_observer, sends[..count]);
                checksum += count;
            }
            return checksum;
        }

        // The remaining cases time calls that return only success, so the checksum is the number of calls.

        public long RunSetFrameTime(int frameCount)
        {
            for (int i = 0; i < frameCount; i++)
            {
                _fadeList.SetFrameTime(FrameNs);
            }
            return frameCount;
        }

        public long RunSetFadeDurations(int frameCount)
        {
            for (int i = 0; i < frameCount; i++)
            {
                _fadeList.SetFadeDurations(_durations);
            }
            return frameCount;
        }

        public long RunSetProxy(int frameCount)
        {
            for (int i = 0; i < frameCount; i++)
            {
                _bandedWorld.SetProxy(_ids[0], 0.25f, _ids.AsSpan(1, SubsetCount));
            }
            return frameCount;
        }

        public long RunMarkChanged(int frameCount)
        {
            for (int i = 0; i < frameCount; i++)
            {
                _interest.MarkChanged(_ids);
            }
            return frameCount;
        }

        public long RunSetInstances(int frameCount)
        {
            for (int i = 0; i < frameCount; i++)
            {
                _interest.SetInstances(_ids, Strided<int>.Repeat(i % 2, _ids.Length));
            }
            return frameCount;
        }

        public long RunSetHidden(int frameCount)
        {
            for (int i = 0; i < frameCount; i++)
            {
                _interest.SetHidden(_observer, _ids.AsSpan(0, SubsetCount), i % 2 == 0);
            }
            return frameCount;
        }

        public long RunSetWeights(int frameCount)
        {
            for (int i = 0; i < frameCount; i++)
            {
                _interest.SetWeights(_observer, _ids.AsSpan(0, SubsetCount), Strided<float>.Repeat(2, SubsetCount));
            }
            return frameCount;
        }
    }
}
