#nullable disable
using System;
using System.Collections.Generic;
using System.Linq;
using System.Reflection;
using UnityEngine.Playables;

namespace UnityEngine
{
    /// <summary>One play mode session, at 64 frames a second. Statics outlive it, as with domain reload off.</summary>
    internal sealed class Engine : IDisposable
    {
        public static readonly List<GameObject> Objects = new();

        /// <summary>Stands for the game's LateUpdate methods.</summary>
        public static Action LateUpdate;

        public Engine()
        {
            (Time.timeAsDouble, Time.unscaledTimeAsDouble, Time.timeScale, LateUpdate) = (0, 0, 1, null);
            Debug.Logged.Clear();
            Gizmos.Drawn.Clear();
            PlayableGraph.States.Clear();
            PlayableGraph.ManualModeStops = false;
            typeof(Engine).Assembly.GetTypes()
                .SelectMany(type => type.GetMethods(BindingFlags.Static | BindingFlags.NonPublic))
                .Single(method => method.IsDefined(typeof(RuntimeInitializeOnLoadMethodAttribute))).Invoke(null, null);
            Camera.Tagged = new GameObject().AddComponent<Camera>();
        }

        public static void Send(Component component, string message) =>
            component.GetType().GetMethod(message, BindingFlags.Instance | BindingFlags.NonPublic)
                ?.Invoke(component, null);

        public static void RunFrames(int count = 1)
        {
            for (int frame = 0; frame < count; frame++)
            {
                Time.frameCount++;
                Time.unscaledTimeAsDouble += Time.unscaledDeltaTime;
                Time.timeAsDouble += Time.unscaledDeltaTime * Time.timeScale;
                foreach (LowLevel.PlayerLoopSystem system in LowLevel.PlayerLoop.Phase.subSystemList)
                {
                    system.updateDelegate();
                }
            }
        }

        public static void Animate()
        {
            for (int i = 0; i < PlayableGraph.States.Count; i++)
            {
                GraphState graph = PlayableGraph.States[i];
                if (graph is { IsDestroyed: false, IsPlaying: true, Mode: not DirectorUpdateMode.Manual })
                {
                    bool isScaled = graph.Mode == DirectorUpdateMode.GameTime;
                    graph.Evaluate(Time.unscaledDeltaTime * (isScaled ? Time.timeScale : 1));
                }
            }
        }

        public static void EndFrame() => LateUpdate?.Invoke();

        public static void UnloadScene()
        {
            Objects.ForEach(Object.DestroyImmediate);
            Objects.Clear();
        }

        /// <summary>Quits, and fails the test if anything was logged that it has not consumed.</summary>
        public void Dispose()
        {
            Application.Quit();
            UnloadScene();
            if (Debug.Logged.Count > 0)
            {
                throw new AggregateException(Debug.Logged);
            }
        }
    }
}
