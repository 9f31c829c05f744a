using System;
using System.Numerics;
using System.Runtime.InteropServices;

namespace Heed
{
    public sealed unsafe partial class World
    {
        private enum QueryKind
        {
            State,
            StateByBand,
            Sphere,
            Box,
            Frustum,
        }

        /// <summary>
        /// As of the last update, in one view or <c>ViewId.Combined</c>. An object added since is visible in band 0.
        /// </summary>
        public State GetState(ViewId view, ObjectId id)
        {
            State state;
            Native.heed_world_get_state(Handle, view, id, &state).Diagnose()
                ?.CheckArgument(nameof(view), view, Result.NoSuchView)
                .CheckArgument(nameof(id), id, Result.NoSuchObject).Throw();
            return state;
        }

        /// <summary>The same for many objects.</summary>
        public void GetStates(ViewId view, ReadOnlySpan<ObjectId> ids, Span<State> states)
        {
            Require.MinLength(states.Length, ids.Length, nameof(states));
            fixed (ObjectId* idsPointer = &MemoryMarshal.GetReference(ids))
            fixed (State* statesPointer = &MemoryMarshal.GetReference(states))
            {
                Native.heed_world_get_states(Handle, view, idsPointer, ids.Length, statesPointer).Diagnose()
                    ?.CheckArgument(nameof(view), view, Result.NoSuchView).CheckObjectIds(Handle, ids).Throw();
            }
        }

        /// <summary>Says why an object has its state in one view.</summary>
        public Explanation Explain(ViewId view, ObjectId id)
        {
            Explanation explanation = Native.CreateSized<Explanation>();
            Native.heed_world_explain(Handle, view, id, ref explanation).Diagnose()
                ?.CheckArgument(nameof(view), view, Result.NoSuchView)
                .CheckArgument(nameof(id), id, Result.NoSuchObject).Throw();
            return explanation;
        }

        /// <summary>
        /// Lists the objects whose state in the last update, in one view or <c>ViewId.Combined</c>, matches.
        /// </summary>
        public void Query(ViewId view, Filter filter, ref Page page) =>
            RunQuery(ref page, QueryKind.State, &filter, view, out _);

        /// <summary>The same, sorted by band. <c>buckets</c> describes this page.</summary>
        public void QueryByBand(ViewId view, Filter filter, ref Page page, out Buckets buckets) =>
            RunQuery(ref page, QueryKind.StateByBand, &filter, view, out buckets);

        /// <summary>Lists the objects whose current bounds meet the sphere.</summary>
        public void Query(Sphere sphere, ref Page page) =>
            RunQuery(ref page, QueryKind.Sphere, &sphere, default, out _);

        /// <summary>Lists the objects whose current bounds meet the box.</summary>
        public void Query(Box box, ref Page page) => RunQuery(ref page, QueryKind.Box, &box, default, out _);

        /// <summary>Lists the objects whose current bounds meet the frustum, tested plane by plane.</summary>
        public void Query(Frustum frustum, ref Page page) =>
            RunQuery(ref page, QueryKind.Frustum, &frustum, default, out _);

        private void RunQuery(ref Page page, QueryKind kind, void* criterion, ViewId view, out Buckets buckets)
        {
            fixed (ObjectId* idsPointer = &MemoryMarshal.GetReference(page.IdBuffer))
            fixed (int* slotsPointer = &MemoryMarshal.GetReference(page.SlotBuffer))
            fixed (ulong* userDataPointer = &MemoryMarshal.GetReference(page.UserDataBuffer))
            fixed (Buckets* bucketsPointer = &buckets)
            {
                page.SetPointers(idsPointer, slotsPointer, userDataPointer);
                ref NativePage native = ref page.NativePage;
                buckets = default;
                Result result = kind switch
                {
                    QueryKind.State => Native.heed_world_query(Handle, view, *(Filter*)criterion, ref native),
                    QueryKind.StateByBand =>
                        Native.heed_world_query_by_band(Handle, view, *(Filter*)criterion, ref native, bucketsPointer),
                    QueryKind.Sphere => Native.heed_world_query_sphere(Handle, *(Sphere*)criterion, ref native),
                    QueryKind.Box => Native.heed_world_query_box(Handle, *(Box*)criterion, ref native),
                    _ => Native.heed_world_query_frustum(Handle, *(Frustum*)criterion, ref native),
                };
                if (result.Diagnose() is Diagnosis diagnosis)
                {
                    CheckCriterion(diagnosis, kind, criterion).CheckArgument(nameof(view), view, Result.NoSuchView)
                        .Throw();
                }
            }
        }

        private static Diagnosis CheckCriterion(Diagnosis diagnosis, QueryKind kind, void* criterion) => kind switch
        {
            QueryKind.State or QueryKind.StateByBand => diagnosis.CheckFilter(*(Filter*)criterion),
            QueryKind.Sphere =>
                diagnosis.CheckArgument("sphere", *(Sphere*)criterion, Result.NotFinite, Result.InvertedBounds),
            QueryKind.Box => diagnosis.CheckArgument("box", *(Box*)criterion, Result.NotFinite, Result.InvertedBounds),
            _ => diagnosis.CheckPlanes(new ReadOnlySpan<Plane>(criterion, Frustum.PlaneCount)),
        };
    }
}
