#nullable disable
using System;
using System.Collections.Generic;

namespace UnityEngine
{
    public class Debug
    {
        internal static readonly List<Exception> Logged = new();

        public static void LogException(Exception exception) => Logged.Add(exception);

        public static void LogException(Exception exception, Object context) => Logged.Add(exception);
    }

    public class Application
    {
        public static event Action quitting;

        public static void Quit() => quitting?.Invoke();
    }

    public class Time
    {
        public static float timeScale { get; set; } = 1;

        public static float unscaledDeltaTime => 1f / 64;

        public static int frameCount { get; internal set; }

        public static double timeAsDouble { get; internal set; }

        public static double unscaledTimeAsDouble { get; internal set; }
    }
}
