using System;
using System.Numerics;

namespace Heed.Benchmark
{
    /// <summary>Objects scattered over a plane, and a camera that walks and turns. The arrays are pinned.</summary>
    internal sealed class Scene
    {
        public const int ViewsPerFrame = 4;

        public readonly Sphere[] Spheres;
        public readonly Box[] Boxes, Results;
        public readonly Matrix4x4[] Transforms;
        public readonly View[] Views;
        public readonly float[] Distances = Allocate<float>(3);

        private readonly float _far;

        public Scene(int count, int framesPerRound)
        {
            (Spheres, Transforms) = (Allocate<Sphere>(count), Allocate<Matrix4x4>(count));
            (Boxes, Results) = (Allocate<Box>(count), Allocate<Box>(count));
            Views = Allocate<View>(framesPerRound + ViewsPerFrame);
            float side = 4 * MathF.Sqrt(count);
            _far = 0.312f * side;
            (Distances[0], Distances[1], Distances[2]) = (_far / 6, _far / 2, _far);
            var random = new Random(count);
            float NextCoordinate(float halfExtent) => (2 * random.NextSingle() - 1) * halfExtent;
            for (int i = 0; i < count; i++)
            {
                var center = new Vector3(NextCoordinate(side / 2), NextCoordinate(10), NextCoordinate(side / 2));
                Spheres[i] = new Sphere(center, 1.25f + NextCoordinate(0.75f));
                Boxes[i] = Box.FromSphere(Spheres[i]);
                Transforms[i] = Matrix4x4.CreateRotationY(i) * Matrix4x4.CreateTranslation(center);
            }
        }

        public void SetViews(int firstFrame)
        {
            for (int i = 0; i < Views.Length; i++)
            {
                int frame = firstFrame + i;
                float yaw = frame * 0.25f * MathF.PI / 180;
                var eye = new Vector3(0.025f * frame % _far, 0, 0);
                Vector3 target = eye + 100 * new Vector3(MathF.Sin(yaw), 0, -MathF.Cos(yaw));
                Views[i] = View.FromLens(Lens.LookAt(eye, target, Vector3.UnitY, MathF.PI / 3, 16f / 9, 0.1f, _far));
            }
        }

        private static T[] Allocate<T>(int length) => GC.AllocateArray<T>(length, pinned: true);
    }
}
