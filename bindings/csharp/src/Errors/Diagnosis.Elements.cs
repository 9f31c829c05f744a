using System;
using System.Collections.Generic;
using System.Numerics;

namespace Heed
{
    // Finds the invalid value in a bulk call. Where C has no function for that, the call is repeated for each element
    // on a temporary object, so that the valid ranges are defined in C alone.
    internal sealed unsafe partial class Diagnosis
    {
        public Diagnosis CheckSpheres(Strided<Sphere> spheres)
        {
            if (!IsUnresolved(Result.NotFinite, Result.InvertedBounds))
            {
                return this;
            }
            fixed (Sphere* spheresPointer = &spheres.First)
            {
                int index = Native.heed_find_invalid_sphere(spheresPointer, spheres.Count, spheres.Stride);
                return ReportElement(nameof(spheres), spheres, index);
            }
        }

        public Diagnosis CheckBoxes(Strided<Box> boxes)
        {
            if (!IsUnresolved(Result.NotFinite, Result.InvertedBounds))
            {
                return this;
            }
            fixed (Box* boxesPointer = &boxes.First)
            {
                int index = Native.heed_find_invalid_box(boxesPointer, boxes.Count, boxes.Stride);
                return ReportElement(nameof(boxes), boxes, index);
            }
        }

        // Each row is tested with NaN bounds. That always fails and so changes nothing, but the shape is checked first.
        public Diagnosis CheckSphereRows(WorldHandle world, int firstRow, Strided<Sphere> spheres)
        {
            int row = firstRow;
            bool HasOtherShape(Sphere sphere)
            {
                sphere.Radius = float.NaN;
                return Native.heed_world_move_sphere_rows(world, row++, &sphere, 1, 0) == _result;
            }
            return CheckSpheres(spheres).CheckElements(nameof(spheres), spheres, HasOtherShape, Result.RowShape);
        }

        public Diagnosis CheckBoxRows(WorldHandle world, int firstRow, Strided<Box> boxes)
        {
            int row = firstRow;
            bool HasOtherShape(Box box)
            {
                box.Min.X = float.NaN;
                return Native.heed_world_move_box_rows(world, row++, &box, 1, 0) == _result;
            }
            return CheckBoxes(boxes).CheckElements(nameof(boxes), boxes, HasOtherShape, Result.RowShape);
        }

        public Diagnosis CheckPoints(string name, Strided<Vector3> points) =>
            CheckElements(name, points, point => !IsFinite(point), Result.NotFinite);

        public Diagnosis CheckPlanes(ReadOnlySpan<Plane> planes)
        {
            bool IsInvalid(Plane plane)
            {
                Plane* copies = stackalloc[] { plane, plane, plane, plane, plane, plane };
                Frustum frustum;
                return Native.heed_frustum_from_planes(copies, &frustum) == _result;
            }
            return CheckElements<Plane>(nameof(planes), planes, IsInvalid, Result.NotFinite);
        }

        /// <summary>Unity's normals point inward, which negates the offsets.</summary>
        public Diagnosis CheckUnityPlanes(ReadOnlySpan<Plane> planes)
        {
            bool IsInvalid(Plane plane)
            {
                Plane* copies = stackalloc[] { plane, plane, plane, plane, plane, plane };
                Frustum frustum;
                return Native.heed_frustum_from_unity_planes(copies, &frustum) == _result;
            }
            return CheckElements<Plane>(nameof(planes), planes, IsInvalid, Result.NotFinite);
        }

        public Diagnosis CheckBands(Bands bands)
        {
            float previous = float.NegativeInfinity;
            bool IsOutOfOrder(float distance)
            {
                bool isAscending = distance >= 0 && distance > previous;
                previous = distance;
                return !isAscending;
            }
            return CheckArgument("distances.Length", bands.Distances.Length, Result.TooManyThresholds)
                .CheckElements<float>("distances", bands.Distances, float.IsNaN, Result.NotFinite)
                .CheckElements<float>("distances", bands.Distances, IsOutOfOrder, Result.ThresholdOrder)
                .CheckElements<float>(
                    "hysteresis", bands.Hysteresis, value => !float.IsFinite(value) || value < 0, Result.Hysteresis);
        }

        /// <summary><c>indices</c> is null for a mesh without indices. Unused vertices may be invalid.</summary>
        public Diagnosis CheckMesh(Strided<Vector3> vertices, void* indices, int indexSize, int indexCount)
        {
            if (indices == null)
            {
                return CheckPoints(nameof(vertices), vertices);
            }
            for (int i = 0; i < indexCount && IsUnresolved(Result.IndexOutOfRange, Result.NotFinite); i++)
            {
                int index = indexSize == sizeof(ushort) ? ((ushort*)indices)[i] : ((int*)indices)[i];
                if ((uint)index >= (uint)vertices.Count)
                {
                    ReportElement(nameof(indices), Strided<int>.Repeat(index, indexCount), i);
                }
                else if (!IsFinite(vertices[index]))
                {
                    ReportElement(nameof(vertices), vertices, index);
                }
            }
            return this;
        }

        public Diagnosis CheckTransforms(Strided<Matrix4x4> transforms)
        {
            using var scene = new OccluderScene();
            OccluderId id = scene.AddBox(new Box(Vector3.Zero, Vector3.One));
            bool IsInvalid(Matrix4x4 matrix) => Native.heed_scene_move_occluder(scene.Handle, id, matrix) == _result;
            return CheckElements(nameof(transforms), transforms, IsInvalid, Result.NotFinite, Result.NotAffine);
        }

        public Diagnosis CheckDistanceScales(Strided<float> scales)
        {
            using var world = new World();
            ObjectId objectId = world.Add(default(Sphere));
            bool IsInvalid(float scale)
            {
                ObjectId id = objectId;
                return Native.heed_world_set_distance_scales(world.Handle, &id, &scale, 1, 0) == _result;
            }
            return CheckElements(nameof(scales), scales, IsInvalid, Result.DistanceScale);
        }

        public Diagnosis CheckFlags(Strided<ObjectFlags> flags)
        {
            using var world = new World();
            ObjectId objectId = world.Add(default(Sphere));
            bool IsInvalid(ObjectFlags value)
            {
                ObjectId id = objectId;
                return Native.heed_world_set_flags(world.Handle, &id, (int*)&value, 1, 0) == _result;
            }
            return CheckElements(nameof(flags), flags, IsInvalid, Result.UnknownOption);
        }

        public Diagnosis CheckPayloads(Strided<Payload> payloads)
        {
            using var world = new World();
            using var interest = new Interest(world);
            ObjectId objectId = world.Add(default(Sphere));
            bool IsInvalid(Payload payload)
            {
                ObjectId id = objectId;
                return Native.heed_interest_set_payloads(interest.Handle, &id, &payload, 1, 0) == _result;
            }
            return CheckElements(nameof(payloads), payloads, IsInvalid, Result.Weight);
        }

        public Diagnosis CheckWeights(Strided<float> weights)
        {
            using var world = new World();
            using var interest = new Interest(world);
            ObjectId objectId = world.Add(default(Sphere));
            ObserverId observer = interest.AddObserver(Observer.Default);
            bool IsInvalid(float weight)
            {
                ObjectId id = objectId;
                return Native.heed_interest_set_weights(interest.Handle, observer, &id, &weight, 1, 0) == _result;
            }
            return CheckElements(nameof(weights), weights, IsInvalid, Result.Weight);
        }

        public Diagnosis CheckRates(string name, Strided<Rate> rates)
        {
            using var scheduler = new Scheduler();
            TaskId id = scheduler.Add(Rate.Off);
            bool IsInvalid(Rate rate) => Native.heed_scheduler_set_rate(scheduler.Handle, id, rate) == _result;
            return CheckElements(name, rates, IsInvalid, Result.TwoPeriods, Result.TimeTooLong, Result.Stretch);
        }

        public Diagnosis CheckTables(ReadOnlySpan<DetailTable> tables)
        {
            using var list = new DrawList();
            bool IsInvalid(DetailTable table) => Native.heed_draw_list_set_tables(list.Handle, &table, 1) == _result;
            return CheckArgument("tables.Length", tables.Length, Result.TooManyTables).CheckElements<DetailTable>(
                nameof(tables), tables, IsInvalid,
                Result.LevelCount, Result.SizeOrder, Result.DrawDistance, Result.LevelBlend);
        }

        public Diagnosis CheckFadeDurations(ReadOnlySpan<TimeSpan> durations, List<float> tableFades)
        {
            if (durations.Length != tableFades.Count)
            {
                return CheckArgument("durations.Length", durations.Length, Result.FadeDuration);
            }
            int table = 0;
            bool IsInvalid(TimeSpan duration) =>
                tableFades[table++] > 0 ? duration != TimeSpan.Zero : !Nanoseconds.IsPeriod(duration);
            return CheckElements<TimeSpan>(nameof(durations), durations, IsInvalid, Result.FadeDuration);
        }

        private static bool IsFinite(Vector3 vector) =>
            float.IsFinite(vector.X) && float.IsFinite(vector.Y) && float.IsFinite(vector.Z);
    }
}
