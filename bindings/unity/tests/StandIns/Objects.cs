#nullable disable
using System.Collections.Generic;
using System.Linq;
using Heed;
using Numerics = System.Numerics;

namespace UnityEngine
{
    public class Object
    {
        internal bool IsDestroyed { get; private set; }

        // A destroyed object equals null.
        public static bool operator ==(Object x, Object y) =>
            x is null ? y is null || y.IsDestroyed : y is null ? x.IsDestroyed : ReferenceEquals(x, y);

        public static bool operator !=(Object x, Object y) => !(x == y);

        public static void DestroyImmediate(Object obj)
        {
            if (obj is GameObject gameObject)
            {
                gameObject.SetActive(false);
                gameObject.Components.ForEach(component => component.IsDestroyed = true);
            }
            else if (obj is Behaviour behaviour)
            {
                behaviour.enabled = false;
            }
            obj.IsDestroyed = true;
        }

        public static GameObject Instantiate(GameObject original) => Cloner.Clone(original);

        public override bool Equals(object other) => this == other as Object;

        public override int GetHashCode() => base.GetHashCode();

        internal T IfAlive<T>(T value) => IsDestroyed ? throw new MissingReferenceException() : value;
    }

    public class MissingReferenceException : System.SystemException { }

    public enum PrimitiveType
    {
        Capsule = 1,
        Cube = 3,
    }

    public sealed class GameObject : Object
    {
        internal readonly List<Component> Components = new();

        public GameObject()
        {
            transform = AddComponent<Transform>();
            Engine.Objects.Add(this);
        }

        public Transform transform { get; }

        public int layer { get; set; }

        public bool activeInHierarchy { get; private set; } = true;

        public static GameObject CreatePrimitive(PrimitiveType type) =>
            new GameObject().AddComponent<Renderer>().gameObject;

        public T AddComponent<T>() where T : Component => (T)AddComponent(typeof(T));

        public Component AddComponent(System.Type componentType)
        {
            var component = (Component)System.Activator.CreateInstance(componentType, nonPublic: true);
            component.Owner = this;
            Components.Add(component);
            (component as Behaviour)?.Refresh();
            return component;
        }

        public T GetComponent<T>()
        {
            foreach (Component component in Components)
            {
                if (component is T match)
                {
                    return match;
                }
            }
            return default;
        }

        public void SetActive(bool value)
        {
            activeInHierarchy = value;
            for (int i = 0; i < Components.Count; i++)
            {
                (Components[i] as Behaviour)?.Refresh();
            }
        }
    }

    // Objects have no children here.
    public class Component : Object
    {
        internal GameObject Owner;

        public GameObject gameObject => IfAlive(Owner);

        public Transform transform => gameObject.transform;

        public bool TryGetComponent<T>(out T component) => (component = gameObject.GetComponent<T>()) != null;

        public T GetComponentInChildren<T>() => gameObject.GetComponent<T>();

        public T[] GetComponentsInChildren<T>() => gameObject.Components.OfType<T>().ToArray();
    }

    public class Behaviour : Component
    {
        [SerializeField]
        private bool _enabled = true;

        public bool enabled
        {
            get => IfAlive(_enabled);
            set
            {
                _enabled = IfAlive(value);
                Refresh();
            }
        }

        public bool isActiveAndEnabled { get; private set; }

        internal void Refresh()
        {
            if (isActiveAndEnabled != (_enabled && Owner.activeInHierarchy))
            {
                isActiveAndEnabled = !isActiveAndEnabled;
                OnActivityChanged();
            }
        }

        internal virtual void OnActivityChanged() { }
    }

    public class MonoBehaviour : Behaviour
    {
        internal override void OnActivityChanged() => Engine.Send(this, isActiveAndEnabled ? "OnEnable" : "OnDisable");
    }

    public class Transform : Component
    {
        protected Transform() { }

        public Vector3 position { get; set; }

        public Vector3 localScale { get; set; } = Vector3.one;

        public Matrix4x4 localToWorldMatrix => Matrix4x4.From(
            Numerics.Matrix4x4.CreateScale(Layout.AsVector3(localScale)) *
            Numerics.Matrix4x4.CreateTranslation(Layout.AsVector3(position)));

        public Matrix4x4 worldToLocalMatrix =>
            Numerics.Matrix4x4.Invert(localToWorldMatrix.Elements, out var inverse) ? Matrix4x4.From(inverse) : default;
    }
}
