using System;
using System.Collections.Generic;
using System.Linq;

namespace Heed.Benchmark
{
    /// <summary>Runs the same frames from C# and from C alternately, and compares the median times.</summary>
    internal static class Program
    {
        private const int WarmUpRounds = 5, Rounds = 51;

        private static void Main()
        {
            var figures = new List<string>();
            Console.WriteLine($"Microseconds a frame, with the {Library.BestKernel} kernel");
            foreach ((string size, int count, int frameCount) in new[] { ("100", 100, 1000), ("100k", 100_000, 10) })
            {
                var scene = new Scene(count, frameCount);
                using var managed = new ManagedFrames(scene);
                using var native = new NativeFrames(scene);
                foreach ((string name, Func<int, long> runManaged) in new (string, Func<int, long>)[]
                {
                    ("group", managed.RunGroup), ("throttle", managed.RunThrottle),
                    ("throttle_erase", managed.RunThrottleErase), ("cull_to_draws", managed.RunCullToDraws),
                    ("transform_spheres", managed.RunTransformSpheres), ("transform_boxes", managed.RunTransformBoxes),
                    ("shadow_view", managed.RunShadowView), ("timed_fades", managed.RunTimedFades),
                    ("set_frame_time", managed.RunSetFrameTime), ("set_fade_durations", managed.RunSetFadeDurations),
                    ("set_proxy", managed.RunSetProxy), ("requeue_sends", managed.RunRequeueSends),
                    ("mark_changed", managed.RunMarkChanged), ("set_instances", managed.RunSetInstances),
                    ("set_hidden", managed.RunSetHidden), ("set_weights", managed.RunSetWeights),
                })
                {
                    double[] times = MeasureFrameTimes(scene, frameCount, runManaged, native.GetCase(name));
                    string figure = name == "group" ? size : $"{name}.{size}";
                    Console.WriteLine($"{name}, {size}: {times[0]:F3} from C#, {times[1]:F3} from C");
                    figures.Add(FormattableString.Invariant(
                        $"\"csharp.over_native.{figure}\": {times[0] / times[1]:F3}"));
                }
            }
            Console.WriteLine($"{{{string.Join(", ", figures)}}}");
        }

        /// <summary>Returns the median microseconds a frame for each of two implementations.</summary>
        private static double[] MeasureFrameTimes(Scene scene, int frameCount, params Func<int, long>[] implementations)
        {
            List<double>[] times = { new(), new() };
            var checksums = new long[2];
            for (int round = 0; round < WarmUpRounds + Rounds; round++)
            {
                scene.SetViews(round * frameCount);
                foreach (int index in new[] { round % 2, 1 - round % 2 })
                {
                    double start = NativeFrames.GetThreadTimeUs();
                    checksums[index] = implementations[index](frameCount);
                    times[index].Add((NativeFrames.GetThreadTimeUs() - start) / frameCount);
                }
                if (checksums[0] != checksums[1] || checksums[0] == 0)
                {
                    throw new InvalidOperationException(
                        $"checksums: expected equal and nonzero, got {checksums[0]} and {checksums[1]}");
                }
            }
            return Array.ConvertAll(times, samples => samples.Skip(WarmUpRounds).Order().ElementAt(Rounds / 2));
        }
    }
}
