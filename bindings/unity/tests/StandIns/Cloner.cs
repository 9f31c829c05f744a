#nullable disable
using System;
using System.Linq;
using System.Reflection;

namespace UnityEngine
{
    /// <summary>Object.Instantiate: copies serialized fields, and remaps references within the object.</summary>
    internal sealed class Cloner
    {
        private const BindingFlags Fields =
            BindingFlags.Instance | BindingFlags.Public | BindingFlags.NonPublic | BindingFlags.DeclaredOnly;

        private readonly GameObject _original, _clone = new();

        private Cloner(GameObject original) => _original = original;

        public static GameObject Clone(GameObject original)
        {
            GameObject clone = new Cloner(original).CopyComponents();
            clone.SetActive(original.activeInHierarchy);
            return clone;
        }

        private GameObject CopyComponents()
        {
            _clone.SetActive(false);
            foreach (Component component in _original.Components.Skip(1))
            {
                _clone.AddComponent(component.GetType());
            }
            for (int i = 1; i < _clone.Components.Count; i++)
            {
                CopyFields(_original.Components[i], _clone.Components[i]);
            }
            return _clone;
        }

        private object CopyFields(object source, object destination)
        {
            for (Type type = source.GetType(); type != null; type = type.BaseType)
            {
                foreach (FieldInfo field in type.GetFields(Fields))
                {
                    if (field.IsPublic || field.IsDefined(typeof(SerializeField)))
                    {
                        field.SetValue(destination, CopyValue(field.GetValue(source)));
                    }
                }
            }
            return destination;
        }

        private object CopyValue(object value)
        {
            switch (value)
            {
                case Component component when component.Owner == _original:
                    return _clone.Components[_original.Components.IndexOf(component)];
                case null or Object or Enum or bool or int or float:
                    return value;
                case Array array:
                    var copy = (Array)array.Clone();
                    for (int i = 0; i < array.Length; i++)
                    {
                        copy.SetValue(CopyValue(array.GetValue(i)), i);
                    }
                    return copy;
                default:
                    return CopyFields(value, Activator.CreateInstance(value.GetType()));
            }
        }
    }
}
