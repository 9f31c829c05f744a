using System;
using System.Linq;
using System.Numerics;
using System.Reflection;
using System.Runtime.InteropServices;

namespace Heed.Tests
{
    /// <summary>Compares the binding's layouts with C's, since most public structs are not generated.</summary>
    internal static partial class AbiTests
    {
        private const BindingFlags Fields = BindingFlags.Instance | BindingFlags.Public | BindingFlags.NonPublic;

        private static readonly Type[] Types = typeof(Group).Assembly.GetTypes()
            .Concat(new[] { typeof(Vector3), typeof(Plane), typeof(Matrix4x4) }).ToArray();

        public static void EveryImportLinks() => Marshal.PrelinkAll(FindType("Native"));

        public static void EveryStructIsLaidOutAsInC()
        {
            foreach (CStruct expected in Structs)
            {
                Type type = FindType(expected.Name);
                int size = Marshal.SizeOf(type);
                // The library takes a struct that lacks its newest fields, as it does from an older header.
                bool isOlder = expected.CanGrow && expected.Fields.Any(field => field.Offset == size);
                Expect.Equal((type, isOlder ? size : expected.Size), (type, size));
                foreach (FieldInfo field in type.GetFields(Fields))
                {
                    CompareField(expected, field, (int)Marshal.OffsetOf(type, field.Name));
                }
            }
        }

        private static void CompareField(CStruct owner, FieldInfo field, int offset)
        {
            var expected = owner.Fields.Last(candidate => candidate.Offset <= offset);
            string name = field.Name == "D" ? "Offset" : field.Name.TrimStart('_');
            name = char.ToUpperInvariant(name[0]) + name.Substring(1);
            // C may have put a reserved field to use. The elements of an array may be fields of their own.
            if (name.StartsWith("Reserved") || (expected.Type == "array" && name != expected.Name))
            {
                return;
            }
            Type type = field.FieldType.IsEnum ? field.FieldType.GetEnumUnderlyingType() : field.FieldType;
            int size = type.IsPointer ? IntPtr.Size : Marshal.SizeOf(type);
            Expect.Equal(
                (owner.Name, expected.Name, GetKind(expected.Type), expected.Offset, expected.Size),
                (owner.Name, name, expected.Type == "array" ? "array" : GetKind(type), offset, size));
        }

        // Integers of one size may differ in sign, since C# counts with signed ones.
        private static string GetKind(string type) => type switch
        {
            "sbyte" or "byte" or "short" or "ushort" or "int" or "uint" or "long" or "ulong" => "integer",
            "nuint" or "IntPtr" => "integer",
            "array" or "pointer" or "float" or "double" => type,
            _ => GetKind(FindType(type)),
        };

        private static string GetKind(Type type) =>
            type.IsPointer ? "pointer"
            : type == typeof(float) ? "float"
            : type == typeof(double) ? "double"
            : type.IsPrimitive || type.IsEnum ? "integer"
            : type.Name;

        // The generated layouts name heed_light NativeLight, but a View holds it as a ViewLight.
        private static Type FindType(string name) =>
            name == "NativeLight" ? typeof(ViewLight) : Types.Single(type => type.Name == name && !type.IsNested);

        private sealed class CStruct
        {
            public CStruct(string name, int size, bool canGrow, params (string, string, int, int)[] fields) =>
                (Name, Size, CanGrow, Fields) = (name, size, canGrow, fields);

            public string Name { get; }

            public int Size { get; }

            public bool CanGrow { get; }

            public (string Name, string Type, int Offset, int Size)[] Fields { get; }
        }
    }
}
