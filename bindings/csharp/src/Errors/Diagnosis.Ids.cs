using System;
using System.Collections.Generic;

namespace Heed
{
    // Finds the stale or duplicate id in a bulk call. No query here changes the native object.
    internal sealed unsafe partial class Diagnosis
    {
        public Diagnosis CheckObjectIds(WorldHandle world, ReadOnlySpan<ObjectId> ids, string name = "ids") =>
            CheckIds(ids, id => !Native.heed_world_has_object(world, id), Result.NoSuchObject, name);

        /// <summary>The default id is valid in a row.</summary>
        public Diagnosis CheckRowIds(WorldHandle world, ReadOnlySpan<ObjectId> ids) =>
            CheckIds(ids, id => !id.IsNone && !Native.heed_world_has_object(world, id), Result.NoSuchObject);

        public Diagnosis CheckMemberIds(BudgetHandle budget, ReadOnlySpan<ObjectId> ids) =>
            CheckIds(ids, id => !Native.heed_budget_has_member(budget, id), Result.NotAMember);

        public Diagnosis CheckNewMemberIds(BudgetHandle budget, ReadOnlySpan<ObjectId> ids) =>
            CheckIds(ids, id => Native.heed_budget_has_member(budget, id), Result.AlreadyAMember);

        public Diagnosis CheckLeader(BudgetHandle budget, ReadOnlySpan<ObjectId> ids, ObjectId leader)
        {
            bool IsInLeaderChain(ObjectId id)
            {
                ObjectId member = leader;
                while (!member.IsNone && member != id)
                {
                    ObjectId current = member, next;
                    Native.heed_budget_get_leaders(budget, &current, 1, &next, null).OrThrow();
                    member = next;
                }
                return member == id;
            }
            return CheckIds(ids, IsInLeaderChain, Result.LeaderCycle)
                .CheckArgument(nameof(leader), leader, Result.NotAMember);
        }

        public Diagnosis CheckObserverIds(InterestHandle interest, ReadOnlySpan<ObserverId> ids)
        {
            Observer observer = Observer.Default;
            bool IsStale(ObserverId id) => Native.heed_interest_get_observer(interest, id, ref observer) == _result;
            return CheckIds(ids, IsStale, Result.NoSuchObserver);
        }

        public Diagnosis CheckTaskIds(SchedulerHandle scheduler, ReadOnlySpan<TaskId> ids)
        {
            bool IsStale(TaskId id)
            {
                float blend;
                return Native.heed_scheduler_get_blend(scheduler, id, &blend) == _result;
            }
            return CheckIds(ids, IsStale, Result.NoSuchTask);
        }

        // C has no query for an item or an occluder. Removing one id twice always fails and so changes nothing, but the
        // result tells a stale id from a duplicate one.
        public Diagnosis CheckItemIds(QueueHandle queue, ReadOnlySpan<ItemId> ids)
        {
            bool IsStale(ItemId id)
            {
                ItemId* duplicates = stackalloc[] { id, id };
                return Native.heed_queue_cancel_items(queue, duplicates, 2) == _result;
            }
            return CheckIds(ids, IsStale, Result.NoSuchItem);
        }

        public Diagnosis CheckOccluderIds(SceneHandle scene, ReadOnlySpan<OccluderId> ids)
        {
            bool IsStale(OccluderId id)
            {
                OccluderId* duplicates = stackalloc[] { id, id };
                return Native.heed_scene_remove_occluders(scene, duplicates, 2) == _result;
            }
            return CheckIds(ids, IsStale, Result.NoSuchOccluder);
        }

        /// <summary>
        /// Finds the object whose row forbids a change of shape. C does not report which objects have rows, so the
        /// index is known only if the call changes the shape of one object.
        /// </summary>
        public Diagnosis CheckShapeChanges(World world, ReadOnlySpan<ObjectId> ids, bool isBox)
        {
            if (!IsUnresolved(Result.RowShape))
            {
                return this;
            }
            var changed = new HashSet<ObjectId>(ids.ToArray());
            changed.RemoveWhere(id => world.GetObject(id).IsBox == isBox);
            return changed.Count == 1 ? CheckIds(ids, changed.Contains, _result) : this;
        }

        private Diagnosis CheckIds<TId>(
            ReadOnlySpan<TId> ids, Predicate<TId> isInvalid, Result result, string name = "ids")
            where TId : unmanaged, IEquatable<TId>
        {
            var seen = new HashSet<TId>();
            return CheckElements(name, ids, isInvalid, result)
                .CheckElements<TId>(name, ids, id => !id.Equals(default) && !seen.Add(id), Result.DuplicateId);
        }
    }
}
