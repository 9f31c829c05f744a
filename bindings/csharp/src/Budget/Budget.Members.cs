using System;
using System.Runtime.InteropServices;

namespace Heed
{
    public sealed unsafe partial class Budget
    {
        /// <summary>Makes an object a member, in each channel's last tier.</summary>
        public void Add(ObjectId id) =>
            Native.heed_budget_add_member(Handle, id).Diagnose()
                ?.CheckArgument(nameof(id), id, Result.NoSuchObject, Result.AlreadyAMember).Throw();

        /// <summary>Adds all of the objects, or none.</summary>
        public void Add(ReadOnlySpan<ObjectId> ids)
        {
            fixed (ObjectId* idsPointer = &MemoryMarshal.GetReference(ids))
            {
                Native.heed_budget_add_members(Handle, idsPointer, ids.Length).Diagnose()
                    ?.CheckObjectIds(_world, ids).CheckNewMemberIds(Handle, ids).Throw();
            }
        }

        /// <summary>Removes a member, as removing the object from the world does.</summary>
        public void Remove(ObjectId id) =>
            Native.heed_budget_remove_member(Handle, id).Diagnose()
                ?.CheckArgument(nameof(id), id, Result.NotAMember).Throw();

        /// <summary>Removes all of the members, or none.</summary>
        public void Remove(ReadOnlySpan<ObjectId> ids)
        {
            fixed (ObjectId* idsPointer = &MemoryMarshal.GetReference(ids))
            {
                Native.heed_budget_remove_members(Handle, idsPointer, ids.Length).Diagnose()
                    ?.CheckMemberIds(Handle, ids).Throw();
            }
        }

        /// <summary>Whether the object is a member.</summary>
        public bool Contains(ObjectId id) => Native.heed_budget_has_member(Handle, id);

        /// <summary>Keeps a member in <c>tier</c> or a better one, in one channel or <c>AllChannels</c>.</summary>
        public void SetFloor(int channel, ObjectId id, byte tier, ulong durationNs = Forever) =>
            Native.heed_budget_set_floor(Handle, channel, id, tier, durationNs).Diagnose()
                ?.CheckArgument(nameof(channel), channel, Result.NoSuchChannel)
                .CheckArgument(nameof(id), id, Result.NotAMember).Throw();

        /// <summary>The same for many members.</summary>
        public void SetFloors(int channel, ReadOnlySpan<ObjectId> ids, byte tier, ulong durationNs = Forever)
        {
            fixed (ObjectId* idsPointer = &MemoryMarshal.GetReference(ids))
            {
                Native.heed_budget_set_floors(Handle, channel, idsPointer, ids.Length, tier, durationNs).Diagnose()
                    ?.CheckArgument(nameof(channel), channel, Result.NoSuchChannel).CheckMemberIds(Handle, ids).Throw();
            }
        }

        /// <summary>As <c>SetFloors</c>, but the caps on ticks and time may still stretch their periods.</summary>
        public void SetSoftFloors(int channel, ReadOnlySpan<ObjectId> ids, byte tier, ulong durationNs = Forever)
        {
            fixed (ObjectId* idsPointer = &MemoryMarshal.GetReference(ids))
            {
                Native.heed_budget_set_soft_floors(Handle, channel, idsPointer, ids.Length, tier, durationNs).Diagnose()
                    ?.CheckArgument(nameof(channel), channel, Result.NoSuchChannel).CheckMemberIds(Handle, ids).Throw();
            }
        }

        /// <summary>A member's own floors in one channel.</summary>
        public Floors GetFloors(int channel, ObjectId id)
        {
            Floors floors;
            Native.heed_budget_get_floors(Handle, channel, &id, 1, &floors).Diagnose()
                ?.CheckArgument(nameof(channel), channel, Result.NoSuchChannel)
                .CheckArgument(nameof(id), id, Result.NotAMember).Throw();
            return floors;
        }

        /// <summary>The same for many members.</summary>
        public void GetFloors(int channel, ReadOnlySpan<ObjectId> ids, Span<Floors> floors)
        {
            Require.MinLength(floors.Length, ids.Length, nameof(floors));
            fixed (ObjectId* idsPointer = &MemoryMarshal.GetReference(ids))
            fixed (Floors* floorsPointer = &MemoryMarshal.GetReference(floors))
            {
                Native.heed_budget_get_floors(Handle, channel, idsPointer, ids.Length, floorsPointer).Diagnose()
                    ?.CheckArgument(nameof(channel), channel, Result.NoSuchChannel).CheckMemberIds(Handle, ids).Throw();
            }
        }

        /// <summary>Makes a member share a tier and a frame with another. The default id is no leader.</summary>
        public void SetLeader(ObjectId id, ObjectId leader) =>
            Native.heed_budget_set_leader(Handle, id, leader).Diagnose()
                ?.CheckArgument(nameof(id), id, Result.NotAMember, Result.LeaderCycle)
                .CheckArgument(nameof(leader), leader, Result.NotAMember, Result.LeaderCycle).Throw();

        /// <summary>The same for many members.</summary>
        public void SetLeaders(ReadOnlySpan<ObjectId> ids, ObjectId leader)
        {
            fixed (ObjectId* idsPointer = &MemoryMarshal.GetReference(ids))
            {
                Native.heed_budget_set_leaders(Handle, idsPointer, ids.Length, leader).Diagnose()
                    ?.CheckMemberIds(Handle, ids).CheckLeader(Handle, ids, leader).Throw();
            }
        }

        /// <summary>
        /// Makes members follow only in the channels whose bits are set, such as <c>1 &lt;&lt; GameChannel.Ik</c>. It
        /// replaces their last leader in every channel.
        /// </summary>
        public void SetLeaders(ReadOnlySpan<ObjectId> ids, ObjectId leader, uint channelMask)
        {
            fixed (ObjectId* idsPointer = &MemoryMarshal.GetReference(ids))
            {
                Native.heed_budget_set_leaders_masked(Handle, idsPointer, ids.Length, leader, channelMask).Diagnose()
                    ?.CheckMemberIds(Handle, ids).CheckLeader(Handle, ids, leader)
                    .CheckArgument(nameof(channelMask), channelMask, Result.NoSuchChannel).Throw();
            }
        }

        /// <summary>A member's own leader, or the default id.</summary>
        public ObjectId GetLeader(ObjectId id)
        {
            ObjectId leader;
            Native.heed_budget_get_leaders(Handle, &id, 1, &leader, null).Diagnose()
                ?.CheckArgument(nameof(id), id, Result.NotAMember).Throw();
            return leader;
        }

        /// <summary>
        /// The same for many members. <c>channelMask</c>, if given, gets the channels in which each follows.
        /// </summary>
        public void GetLeaders(ReadOnlySpan<ObjectId> ids, Span<ObjectId> leaders, Span<uint> channelMask = default)
        {
            Require.MinLength(leaders.Length, ids.Length, nameof(leaders));
            Require.MinLength(channelMask.Length, channelMask.IsEmpty ? 0 : ids.Length, nameof(channelMask));
            fixed (ObjectId* idsPointer = &MemoryMarshal.GetReference(ids))
            fixed (ObjectId* leadersPointer = &MemoryMarshal.GetReference(leaders))
            fixed (uint* channelMaskPointer = &MemoryMarshal.GetReference(channelMask))
            {
                Native.heed_budget_get_leaders(
                    Handle, idsPointer, ids.Length, leadersPointer,
                    channelMask.IsEmpty ? null : channelMaskPointer).Diagnose()
                    ?.CheckMemberIds(Handle, ids).Throw();
            }
        }
    }
}
