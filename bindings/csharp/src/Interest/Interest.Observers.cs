using System;
using System.Numerics;
using System.Runtime.InteropServices;

namespace Heed
{
    public sealed unsafe partial class Interest
    {
        /// <summary>The maximum number of observers in an interest.</summary>
        public const int MaxObservers = Native.HEED_MAX_OBSERVERS;

        /// <summary>Adds an observer, whose set is empty until the next update.</summary>
        public ObserverId AddObserver(in Observer observer)
        {
            ObserverId id;
            Native.heed_interest_add_observer(Handle, observer, &id).Diagnose()?.CheckObserver(observer).Throw();
            return id;
        }

        /// <summary>Replaces every field from the next update on. The observer keeps its set.</summary>
        public void SetObserver(ObserverId id, in Observer observer) =>
            Native.heed_interest_set_observer(Handle, id, observer).Diagnose()
                ?.CheckArgument(nameof(id), id, Result.NoSuchObserver).CheckObserver(observer).Throw();

        /// <summary>The observer as it was last set, at the position to which it has followed any target.</summary>
        public Observer GetObserver(ObserverId id)
        {
            Observer observer = Observer.Default;
            Native.heed_interest_get_observer(Handle, id, ref observer).Diagnose()
                ?.CheckArgument(nameof(id), id, Result.NoSuchObserver).Throw();
            return observer;
        }

        /// <summary>Sets the observers' positions, and clears their targets.</summary>
        public void MoveObservers(ReadOnlySpan<ObserverId> ids, Strided<Vector3> positions)
        {
            Require.Length(positions.Count, ids.Length, nameof(positions));
            fixed (ObserverId* idsPointer = &MemoryMarshal.GetReference(ids))
            fixed (Vector3* positionsPointer = &positions.First)
            {
                Native.heed_interest_move_observers(
                    Handle, idsPointer, positionsPointer, ids.Length, positions.Stride).Diagnose()
                    ?.CheckObserverIds(Handle, ids).CheckPoints(nameof(positions), positions).Throw();
            }
        }

        /// <summary>Its set leaves in the next update, after which <c>GetEvents</c> still takes its id.</summary>
        public void RemoveObserver(ObserverId id) =>
            Native.heed_interest_remove_observer(Handle, id).Diagnose()
                ?.CheckArgument(nameof(id), id, Result.NoSuchObserver).Throw();

        /// <summary>
        /// Keeps objects in an observer's set whatever their distance, layers and instance, or stops doing so.
        /// </summary>
        public void SetPinned(ObserverId observer, ReadOnlySpan<ObjectId> ids, bool isPinned)
        {
            fixed (ObjectId* idsPointer = &MemoryMarshal.GetReference(ids))
            {
                Native.heed_interest_set_pinned(Handle, observer, idsPointer, ids.Length, isPinned).Diagnose()
                    ?.CheckArgument(nameof(observer), observer, Result.NoSuchObserver).CheckObjectIds(_world, ids)
                    .Throw();
            }
        }

        /// <summary>
        /// Keeps objects out of an observer's set whatever their pins, links and flags, or stops doing so, from the
        /// next update on. Each new entry takes time linear in the observer's pinned, hidden and weighted objects. It
        /// needs the interest to itself.
        /// </summary>
        public void SetHidden(ObserverId observer, ReadOnlySpan<ObjectId> ids, bool isHidden)
        {
            fixed (ObjectId* idsPointer = &MemoryMarshal.GetReference(ids))
            {
                Native.heed_interest_set_hidden(Handle, observer, idsPointer, ids.Length, isHidden).Diagnose()
                    ?.CheckArgument(nameof(observer), observer, Result.NoSuchObserver).CheckObjectIds(_world, ids)
                    .Throw();
            }
        }

        /// <summary>
        /// Multiplies the objects' priorities for one observer, from the next update on: by 0.001 to 1000, where 0
        /// means 1. The cost and thread safety are those of <c>SetHidden</c>.
        /// </summary>
        public void SetWeights(ObserverId observer, ReadOnlySpan<ObjectId> ids, Strided<float> weights)
        {
            Require.Length(weights.Count, ids.Length, nameof(weights));
            fixed (ObjectId* idsPointer = &MemoryMarshal.GetReference(ids))
            fixed (float* weightsPointer = &weights.First)
            {
                Native.heed_interest_set_weights(
                    Handle, observer, idsPointer, weightsPointer, ids.Length, weights.Stride).Diagnose()
                    ?.CheckArgument(nameof(observer), observer, Result.NoSuchObserver).CheckObjectIds(_world, ids)
                    .CheckWeights(weights).Throw();
            }
        }
    }
}
