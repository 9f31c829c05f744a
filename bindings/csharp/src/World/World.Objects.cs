using System;
using System.Numerics;
using System.Runtime.InteropServices;

namespace Heed
{
    public sealed unsafe partial class World
    {
        /// <summary>Adds a sphere, with the default properties unless given others.</summary>
        public ObjectId Add(Sphere sphere, ObjectDef? def = null)
        {
            ObjectId id;
            Native.heed_world_add_sphere(Handle, def ?? ObjectDef.Default, sphere, &id).Diagnose()
                ?.CheckObjectDef(def).CheckArgument(nameof(sphere), sphere, Result.NotFinite, Result.InvertedBounds)
                .Throw();
            return id;
        }

        /// <summary>Adds spheres and writes their ids. <c>userData</c>, if given, replaces the def's.</summary>
        public void Add(
            Strided<Sphere> spheres, Span<ObjectId> ids, ObjectDef? def = null, ReadOnlySpan<ulong> userData = default)
        {
            Require.MinLength(ids.Length, spheres.Count, nameof(ids));
            Require.LengthOrEmpty(userData.Length, spheres.Count, nameof(userData));
            fixed (Sphere* spheresPointer = &spheres.First)
            fixed (ObjectId* idsPointer = &MemoryMarshal.GetReference(ids))
            fixed (ulong* userDataPointer = &MemoryMarshal.GetReference(userData))
            {
                Native.heed_world_add_spheres(
                    Handle, def ?? ObjectDef.Default, spheresPointer, spheres.Count, spheres.Stride,
                    userData.IsEmpty ? null : userDataPointer, idsPointer).Diagnose()
                    ?.CheckObjectDef(def).CheckSpheres(spheres).Throw();
            }
        }

        /// <summary>Adds a box, with the default properties unless given others.</summary>
        public ObjectId Add(Box box, ObjectDef? def = null)
        {
            ObjectId id;
            Native.heed_world_add_box(Handle, def ?? ObjectDef.Default, box, &id).Diagnose()
                ?.CheckObjectDef(def).CheckArgument(nameof(box), box, Result.NotFinite, Result.InvertedBounds).Throw();
            return id;
        }

        /// <summary>Adds boxes and writes their ids. <c>userData</c>, if given, replaces the def's.</summary>
        public void Add(
            Strided<Box> boxes, Span<ObjectId> ids, ObjectDef? def = null, ReadOnlySpan<ulong> userData = default)
        {
            Require.MinLength(ids.Length, boxes.Count, nameof(ids));
            Require.LengthOrEmpty(userData.Length, boxes.Count, nameof(userData));
            fixed (Box* boxesPointer = &boxes.First)
            fixed (ObjectId* idsPointer = &MemoryMarshal.GetReference(ids))
            fixed (ulong* userDataPointer = &MemoryMarshal.GetReference(userData))
            {
                Native.heed_world_add_boxes(
                    Handle, def ?? ObjectDef.Default, boxesPointer, boxes.Count, boxes.Stride,
                    userData.IsEmpty ? null : userDataPointer, idsPointer).Diagnose()
                    ?.CheckObjectDef(def).CheckBoxes(boxes).Throw();
            }
        }

        /// <summary>Removes an object. It gets no event, and those that it has are marked.</summary>
        public void Remove(ObjectId id) =>
            Native.heed_world_remove_object(Handle, id).Diagnose()
                ?.CheckArgument(nameof(id), id, Result.NoSuchObject).Throw();

        /// <summary>Removes all of the objects, or none.</summary>
        public void Remove(ReadOnlySpan<ObjectId> ids)
        {
            fixed (ObjectId* idsPointer = &MemoryMarshal.GetReference(ids))
            {
                Native.heed_world_remove_objects(Handle, idsPointer, ids.Length).Diagnose()
                    ?.CheckObjectIds(Handle, ids).Throw();
            }
        }

        /// <summary>Whether the object is still there.</summary>
        public bool Contains(ObjectId id) => Native.heed_world_has_object(Handle, id);

        /// <summary>Replaces an object's bounds with a sphere.</summary>
        public void Move(ObjectId id, Sphere sphere) =>
            Native.heed_world_move_sphere(Handle, id, sphere).Diagnose()
                ?.CheckArgument(nameof(id), id, Result.NoSuchObject, Result.RowShape)
                .CheckArgument(nameof(sphere), sphere, Result.NotFinite, Result.InvertedBounds).Throw();

        /// <summary>Replaces an object's bounds with a box.</summary>
        public void Move(ObjectId id, Box box) =>
            Native.heed_world_move_box(Handle, id, box).Diagnose()
                ?.CheckArgument(nameof(id), id, Result.NoSuchObject, Result.RowShape)
                .CheckArgument(nameof(box), box, Result.NotFinite, Result.InvertedBounds).Throw();

        /// <summary>Replaces the objects' bounds with spheres.</summary>
        public void Move(ReadOnlySpan<ObjectId> ids, Strided<Sphere> spheres)
        {
            Require.Length(spheres.Count, ids.Length, nameof(spheres));
            fixed (ObjectId* idsPointer = &MemoryMarshal.GetReference(ids))
            fixed (Sphere* spheresPointer = &spheres.First)
            {
                Native.heed_world_move_spheres(
                    Handle, idsPointer, spheresPointer, ids.Length, spheres.Stride).Diagnose()
                    ?.CheckObjectIds(Handle, ids).CheckSpheres(spheres).CheckShapeChanges(this, ids, isBox: false)
                    .Throw();
            }
        }

        /// <summary>Replaces the objects' bounds with boxes.</summary>
        public void Move(ReadOnlySpan<ObjectId> ids, Strided<Box> boxes)
        {
            Require.Length(boxes.Count, ids.Length, nameof(boxes));
            fixed (ObjectId* idsPointer = &MemoryMarshal.GetReference(ids))
            fixed (Box* boxesPointer = &boxes.First)
            {
                Native.heed_world_move_boxes(Handle, idsPointer, boxesPointer, ids.Length, boxes.Stride).Diagnose()
                    ?.CheckObjectIds(Handle, ids).CheckBoxes(boxes).CheckShapeChanges(this, ids, isBox: true).Throw();
            }
        }

        /// <summary>Replaces the objects' layers.</summary>
        public void SetLayers(ReadOnlySpan<ObjectId> ids, Strided<uint> layers)
        {
            Require.Length(layers.Count, ids.Length, nameof(layers));
            fixed (ObjectId* idsPointer = &MemoryMarshal.GetReference(ids))
            fixed (uint* layersPointer = &layers.First)
            {
                Native.heed_world_set_layers(Handle, idsPointer, layersPointer, ids.Length, layers.Stride).Diagnose()
                    ?.CheckObjectIds(Handle, ids).Throw();
            }
        }

        /// <summary>Replaces the objects' distance scales.</summary>
        public void SetDistanceScales(ReadOnlySpan<ObjectId> ids, Strided<float> scales)
        {
            Require.Length(scales.Count, ids.Length, nameof(scales));
            fixed (ObjectId* idsPointer = &MemoryMarshal.GetReference(ids))
            fixed (float* scalesPointer = &scales.First)
            {
                Native.heed_world_set_distance_scales(
                    Handle, idsPointer, scalesPointer, ids.Length, scales.Stride).Diagnose()
                    ?.CheckObjectIds(Handle, ids).CheckDistanceScales(scales).Throw();
            }
        }

        /// <summary>Replaces the objects' flags.</summary>
        public void SetFlags(ReadOnlySpan<ObjectId> ids, Strided<ObjectFlags> flags)
        {
            Require.Length(flags.Count, ids.Length, nameof(flags));
            fixed (ObjectId* idsPointer = &MemoryMarshal.GetReference(ids))
            fixed (ObjectFlags* flagsPointer = &flags.First)
            {
                Native.heed_world_set_flags(
                    Handle, idsPointer, (int*)flagsPointer, ids.Length, flags.Stride).Diagnose()
                    ?.CheckObjectIds(Handle, ids).CheckFlags(flags).Throw();
            }
        }

        /// <summary>Replaces the objects' user data.</summary>
        public void SetUserData(ReadOnlySpan<ObjectId> ids, Strided<ulong> userData)
        {
            Require.Length(userData.Count, ids.Length, nameof(userData));
            fixed (ObjectId* idsPointer = &MemoryMarshal.GetReference(ids))
            fixed (ulong* userDataPointer = &userData.First)
            {
                Native.heed_world_set_user_data(
                    Handle, idsPointer, userDataPointer, ids.Length, userData.Stride).Diagnose()
                    ?.CheckObjectIds(Handle, ids).Throw();
            }
        }

        /// <summary>An object as it is now.</summary>
        public ObjectInfo GetObject(ObjectId id)
        {
            ObjectInfo info;
            Native.heed_world_get_objects(Handle, &id, 1, &info).Diagnose()
                ?.CheckArgument(nameof(id), id, Result.NoSuchObject).Throw();
            return info;
        }

        /// <summary>Writes the objects as they are now.</summary>
        public void GetObjects(ReadOnlySpan<ObjectId> ids, Span<ObjectInfo> objects)
        {
            Require.MinLength(objects.Length, ids.Length, nameof(objects));
            fixed (ObjectId* idsPointer = &MemoryMarshal.GetReference(ids))
            fixed (ObjectInfo* objectsPointer = &MemoryMarshal.GetReference(objects))
            {
                Native.heed_world_get_objects(Handle, idsPointer, ids.Length, objectsPointer).Diagnose()
                    ?.CheckObjectIds(Handle, ids).Throw();
            }
        }

        /// <summary>Writes the objects' user data.</summary>
        public void GetUserData(ReadOnlySpan<ObjectId> ids, Span<ulong> userData)
        {
            Require.MinLength(userData.Length, ids.Length, nameof(userData));
            fixed (ObjectId* idsPointer = &MemoryMarshal.GetReference(ids))
            fixed (ulong* userDataPointer = &MemoryMarshal.GetReference(userData))
            {
                Native.heed_world_get_user_data(Handle, idsPointer, ids.Length, userDataPointer).Diagnose()
                    ?.CheckObjectIds(Handle, ids).Throw();
            }
        }

        /// <summary>Writes the unscaled distance from <c>point</c> to each object's current bounds.</summary>
        public void GetDistances(Vector3 point, ReadOnlySpan<ObjectId> ids, Span<float> distances)
        {
            Require.MinLength(distances.Length, ids.Length, nameof(distances));
            fixed (ObjectId* idsPointer = &MemoryMarshal.GetReference(ids))
            fixed (float* distancesPointer = &MemoryMarshal.GetReference(distances))
            {
                Native.heed_world_get_distances(Handle, point, idsPointer, ids.Length, distancesPointer).Diagnose()
                    ?.CheckObjectIds(Handle, ids).CheckArgument(nameof(point), point, Result.NotFinite).Throw();
            }
        }
    }
}
