using System;
using System.Numerics;

namespace Heed
{
    // Maps a result to the field of a struct, or the argument of a common signature, that causes it.
    internal sealed partial class Diagnosis
    {
        public Diagnosis CheckFinite(string name, Vector3 value) =>
            IsFinite(value) ? this : CheckArgument(name, value, Result.NotFinite);

        public Diagnosis CheckFinite(string name, float value) =>
            float.IsFinite(value) ? this : CheckArgument(name, value, Result.NotFinite);

        public Diagnosis CheckEnum(string name, Enum value) =>
            Enum.IsDefined(value.GetType(), value) ? this : CheckArgument(name, value, Result.UnknownOption);

        public Diagnosis CheckKernel(Kernel kernel) =>
            CheckEnum(nameof(kernel), kernel).CheckArgument(nameof(kernel), kernel, Result.UnsupportedKernel);

        public Diagnosis CheckLookAt(Vector3 position, Vector3 target, Vector3 up) =>
            CheckFinite(nameof(position), position).CheckFinite(nameof(target), target).CheckFinite(nameof(up), up)
                .CheckArgument(nameof(position), position, Result.ZeroDirection, Result.ParallelUp)
                .CheckArgument(nameof(target), target, Result.ZeroDirection, Result.ParallelUp)
                .CheckArgument(nameof(up), up, Result.ZeroDirection, Result.ParallelUp);

        /// <summary>For a field of view, an aspect ratio, a width or a height.</summary>
        public Diagnosis CheckExtent(string name, float value, float limit = float.PositiveInfinity) =>
            value > 0 && value < limit ? this : CheckFinite(name, value).CheckArgument(name, value, Result.FieldOfView);

        public Diagnosis CheckClipDistances(float near, float far)
        {
            CheckFinite(nameof(near), near);
            // A perspective projection accepts an infinite far distance, so any other cause takes precedence.
            if (_names.Count == 0)
            {
                CheckFinite(nameof(far), far);
            }
            return CheckArgument(nameof(near), near, Result.ClipDistances)
                .CheckArgument(nameof(far), far, Result.ClipDistances);
        }

        public Diagnosis CheckCamera(string name, in ViewCamera camera) => camera.Kind switch
        {
            CameraKind.Matrix => CheckEnum($"{name}.Depth", camera.Depth)
                .CheckArgument($"{name}.ViewProjection", camera.ViewProjection, Result.NotFinite, Result.EmptyMatrix),
            CameraKind.Lens => CheckLens($"{name}.Lens", camera.Lens),
            _ => CheckArgument($"{name}.Kind", camera.Kind, Result.NoCamera),
        };

        public Diagnosis CheckLens(string name, in Lens lens) => CheckArgument(
            name, lens,
            Result.NotFinite, Result.FieldOfView, Result.ClipDistances, Result.ZeroDirection, Result.LensAxes);

        public Diagnosis CheckView(in View view, string name = "view")
        {
            // The library checks the light last, and IsValid ignores it.
            if (view.Light.Range != 0 && IsValid(view) &&
                IsUnresolved(Result.LightRange, Result.LightDirection, Result.NotFinite))
            {
                return CheckLight($"{name}.Light", view.Light);
            }
            var planes = new Plane[Math.Clamp(view.PlaneCount, 0, View.MaxPlanes)];
            for (int i = 0; i < planes.Length; i++)
            {
                planes[i] = view.GetPlane(i);
            }
            if (_result == Result.NotFinite && !IsFinite(view.Reference))
            {
                return CheckFinite($"{name}.Reference", view.Reference);
            }
            return CheckPlanes(planes).CheckCamera($"{name}.Camera", view.Camera)
                .CheckArgument($"{name}.PlaneCount", view.PlaneCount, Result.CameraAndPlanes)
                .CheckArgument($"{name}.DistanceScale", view.DistanceScale, Result.DistanceScale)
                .CheckArgument($"{name}.Margin", view.Margin, Result.Margin)
                .CheckArgument($"{name}.Resolution", view.Resolution, Result.Resolution)
                .CheckArgument($"{name}.DetailBias", view.DetailBias, Result.DetailBias)
                .CheckEnum($"{name}.Counts", view.Counts)
                .CheckEnum($"{name}.OcclusionMode", view.OcclusionMode)
                .CheckEnum($"{name}.IgnoreAxis", view.IgnoreAxis);
        }

        /// <summary>Checks <c>view</c>, or else <c>detailView</c>, which may be null.</summary>
        public unsafe Diagnosis CheckViews(View view, View* detailView) =>
            IsValid(view) && detailView != null ? CheckView(*detailView, nameof(detailView)) : CheckView(view);

        /// <summary>Checks the first invalid view, or else <c>views[0]</c>, which must also have a camera.</summary>
        public Diagnosis CheckViews(ReadOnlySpan<View> views)
        {
            using var world = new World();
            ViewId id = world.AddView(View.Default);
            bool IsInvalid(View view) => Native.heed_world_set_view(world.Handle, id, view) != Result.Ok;
            View[] copies = views.ToArray();
            int index = Math.Max(Array.FindIndex(copies, IsInvalid), 0);
            return CheckArgument("views.Length", views.Length, Result.TooManyViews)
                .CheckView(copies[index], $"views[{index}]");
        }

        public Diagnosis CheckFilter(Filter filter) => CheckEnum("filter.Visibility", filter.Visibility)
            .CheckArgument("filter.MinBand", filter.MinBand, Result.BandRange)
            .CheckArgument("filter.MaxBand", filter.MaxBand, Result.BandRange);

        public Diagnosis CheckObjectDef(ObjectDef? def) => def is not ObjectDef value
            ? this
            : CheckArgument("def.DistanceScale", value.DistanceScale, Result.DistanceScale)
                .CheckArgument("def.Flags", value.Flags, Result.UnknownOption);

        public Diagnosis CheckObserver(in Observer observer) => CheckFinite("observer.Position", observer.Position)
            .CheckArgument("observer.DistanceScale", observer.DistanceScale, Result.DistanceScale)
            .CheckArgument("observer.Target", observer.Target, Result.NoSuchObject)
            .CheckEnum("observer.IgnoreAxis", observer.IgnoreAxis);

        public Diagnosis CheckChannelDef(in ChannelDef def)
        {
            var rates = new Rate[Math.Clamp(def.TierCount, 1, ChannelDef.MaxTiers)];
            for (int tier = 0; tier < rates.Length; tier++)
            {
                rates[tier] = def.GetTier(tier).Rate;
            }
            int last = rates.Length - 1;
            return CheckRates("def.Tiers", rates)
                .CheckArgument("def.TierCount", def.TierCount, Result.TierCount)
                .CheckArgument($"def.Tiers[{last}].MaxMembers", def.GetTier(last).MaxMembers, Result.LastTierCapped)
                .CheckArgument("def.IncumbentBias", def.IncumbentBias, Result.IncumbentBias)
                .CheckArgument("def.MaxDemotionWait", def.MaxDemotionWait, Result.DemotionWait)
                .CheckArgument("def.TicksWith", def.TicksWith, Result.ChannelOrder)
                .CheckArgument("def.RunsWith", def.RunsWith, Result.ChannelOrder);
        }

        private Diagnosis CheckLight(string name, in ViewLight light) =>
            (light.Range > 0
                ? CheckArgument($"{name}.Softness", light.Softness, Result.LightRange)
                : CheckArgument($"{name}.Range", light.Range, Result.LightRange))
            .CheckArgument($"{name}.Direction", light.Direction, Result.LightDirection)
            .CheckFinite($"{name}.Direction", light.Direction).CheckFinite($"{name}.Up", light.Up)
            .CheckFinite($"{name}.MinHeight", light.MinHeight);

        private static unsafe bool IsValid(in View view)
        {
            int count;
            return Native.heed_cull_spheres(view, null, 0, 0, null, &count) == Result.Ok;
        }
    }
}
