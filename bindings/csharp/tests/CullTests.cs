using System;
using System.Linq;
using System.Numerics;
using static Heed.Tests.Fixture;

namespace Heed.Tests
{
    internal static class CullTests
    {
        public static void BoundsAreTransformedInBulk()
        {
            Matrix4x4[] transforms = { Matrix4x4.CreateTranslation(1, 2, 3), Matrix4x4.CreateScale(2) };
            Sphere[] spheres = { CreateSphere(-5), CreateSphere(7) }, worldSpheres = new Sphere[2];
            var worldBoxes = new Box[2];
            var box = new Box(Vector3.Zero, Vector3.One);
            Expect.NoAllocation(() =>
            {
                Sphere.Transform(spheres, transforms, worldSpheres);
                Box.Transform(Strided<Box>.Repeat(box, 2), transforms, worldBoxes);
            });
            Expect.Items("-2/1 14/2", worldSpheres.Select(sphere => $"{sphere.Center.Z:0.##}/{sphere.Radius:0.##}"));
            Expect.Items("3/4 0/2", worldBoxes.Select(result => $"{Math.Abs(result.Min.Z):0.##}/{result.Max.Z:0.##}"));
            Expect.Throws<ArgumentException>(() => Sphere.Transform(spheres, transforms, spheres));
            Expect.Throws<ArgumentException>(() => Sphere.Transform(spheres, transforms, new Sphere[1]));
            Expect.Throws<ArgumentException>(() => Sphere.Transform(spheres, new Matrix4x4[1], worldSpheres));
            Sphere.Transform(default, default, default);
        }

        public static void ShapesAreMarshaledByValue()
        {
            Box box = Box.FromSphere(CreateSphere(-5));
            Expect.True(Vector3.Distance(box.Max, new Vector3(1, 1, -4)) < 1e-4f);
            Expect.Equal(Containment.Contains, Frustum.FromLens(Fixture.Lens).Contains(box));
            Expect.True(!Frustum.FromCamera(Fixture.View.Camera).Intersects(CreateSphere(20)));
            Expect.True(Sphere.Merge(CreateSphere(-5), CreateSphere(5)).Intersects(new Vector3(0, 5.9f, 0)));
            Matrix4x4 move = Matrix4x4.CreateTranslation(1, 2, 3), scale = Matrix4x4.CreateScale(2);
            Expect.Equal(move * scale, Matrices.Multiply(move, scale));
        }

        public static void ForeignStructsAreReadWithoutCopyingAndSizeChecked()
        {
            var indices = new int[2];
            Vector4[] packed = { new(0, 0, 20, 1), new(0, 0, -5, 1) };
            Expect.Equal((1, 1), (Cull.Spheres(Fixture.View, Strided<Sphere>.Cast(packed), indices), indices[0]));
            var crowd = new (long Health, Vector4 Bounds)[] { (7, packed[1]), (7, packed[0]) };
            int count = Cull.Spheres(Fixture.View, Strided<Sphere>.Field(crowd, in crowd[0].Bounds), indices);
            Expect.Equal((1, 0), (count, indices[0]));
            Expect.Throws<ArgumentException>(() => Strided<Sphere>.Field(crowd, in crowd[1].Bounds));
            Expect.Throws<ArgumentException>(() => Strided<Box>.Cast(packed));
            Expect.Throws<ArgumentException>(() => Layout.AsMatrix(packed[0]));
            Expect.Throws<ArgumentException>(() => Cull.Spheres(Fixture.View, Fixture.Spheres, indices));
        }

        public static void OneBoxIsCulledUnderManyTransforms()
        {
            var def = new CullDef { Boxes = Strided<Box>.Repeat(Box.FromSphere(CreateSphere(0)), 3) };
            def.Transforms = Fixture.Spheres.Select(sphere => Matrix4x4.CreateTranslation(sphere.Center)).ToArray();
            def.Bands = new Bands(Fixture.Distances);
            var mask = new byte[1];
            Expect.Equal((2, (byte)0b101), (Cull.ToMask(Fixture.View, def, mask).VisibleCount, mask[0]));
            Cull.ToBands(Fixture.View, def, new State[3], new int[3], out Buckets buckets);
            Expect.Equal((1, 0, 1), (buckets.CountOf(0), buckets.CountOf(1), buckets.CountOf(2)));
            Expect.Equal(0, Cull.ToIndices(Fixture.View, default, default).VisibleCount);
        }

        public static void ExactTestsDropWhatIsOffACorner()
        {
            Frustum frustum = Frustum.FromLens(Fixture.Lens);
            Sphere[] offCorner = { new(new Vector3(62, 62, -108), 10) };
            Expect.True(frustum.Intersects(offCorner[0]) && !frustum.Touches(offCorner[0]));
            var beside = new Box(new Vector3(60, -1, -200), new Vector3(70, 1, -90));
            Expect.True(frustum.Intersects(beside) && !frustum.Touches(beside));
            Expect.True(frustum.Touches(CreateSphere(-5)) && frustum.Touches(Fixture.Wall));
            static Frustum CreateBackwardFrustum(float z) => Frustum.FromLens(
                Lens.LookAt(new Vector3(0, 0, z), new Vector3(0, 0, z + 1), Vector3.UnitY, 1, 1, 0.1f, 100));
            Expect.True(frustum.Touches(CreateBackwardFrustum(-10)) && !frustum.Touches(CreateBackwardFrustum(10)));

            View view = Fixture.View;
            Expect.Equal(1, Cull.Spheres(view, offCorner, new int[1]));
            view.IsExact = true;
            Expect.Equal(0, Cull.Spheres(view, offCorner, new int[1]));
        }

        public static void DistancesIgnoreAnAxis()
        {
            using var group = new Group(new Bands(Fixture.Distances));
            View view = Fixture.View;
            view.IgnoreAxis = WorldAxis.Z;
            group.Update(view, Fixture.Spheres);
            Expect.Items("0 0 0", group.Events.ToList().Select(e => e.Change.Current.Band));
        }

        public static void OcclusionKeepsSlitsOpenAndHasALimit()
        {
            using var scene = new OccluderScene();
            // Two walls, with a slit between pixel centres.
            scene.AddBox(new Box(Fixture.Wall.Min, new Vector3(-0.05f, 50, -20)));
            scene.AddBox(new Box(new Vector3(0.05f, -50, -21), Fixture.Wall.Max));
            View view = Fixture.View;
            view.Resolution = new ViewResolution(64, 64);
            using var buffer = new DepthBuffer(view.Resolution, occlusionMode: OcclusionMode.Strict);
            long bytes = buffer.GetStats().Bytes;
            (bool BehindSlit, bool BehindWall) Draw()
            {
                buffer.Draw(scene, view);
                var behindWall = new Sphere(new Vector3(9, 0, -40), 1);
                return (buffer.IsOccluded(view, CreateSphere(-40)), buffer.IsOccluded(view, behindWall));
            }
            Expect.True(view.OcclusionLimit > 0);
            Expect.Equal((false, true), Draw());
            view.OcclusionMode = OcclusionMode.Strict;
            Expect.Equal((false, true), Draw());
            Expect.Equal(bytes, buffer.GetStats().Bytes);
            view.OcclusionLimit = 1;
            Expect.Equal((false, false), Draw());
        }

        public static void RejectedCallsThrowWithTheirResult()
        {
            var exception = Expect.Throws<HeedException>(() => new Group(new Bands(new float[] { 2, 1 })));
            Expect.Equal(Result.ThresholdOrder, exception.Result);
            Expect.True(exception.Message.Contains("threshold"));
        }

        public static void GroupsReportStatesAndOcclusion()
        {
            using var group = new Group(new Bands(Fixture.Distances));
            group.Update(Fixture.View, Fixture.Spheres);
            Expect.Items("True False True", group.Events.ToList().Select(e => e.Change.BecameVisible));
            Expect.Items("0 1 2", group.Events.ToList().Select(e => e.Change.Current.Band));
            using var scene = new OccluderScene();
            using var buffer = new DepthBuffer();
            scene.AddBox(Fixture.Wall);
            View view = Fixture.View;
            view.Resolution = new ViewResolution(64, 64);
            buffer.Draw(scene, view);
            group.Update(view, Fixture.Spheres, buffer);
            Expect.Equal((2, true), (group.Events[0].Index, group.Events[0].Change.BecameHidden));
            Expect.True(buffer.IsOccluded(view, CreateSphere(-40)) && !buffer.IsOccluded(view, CreateSphere(-5)));
        }
    }
}
