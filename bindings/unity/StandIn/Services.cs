using System;
using StandIn;

namespace UnityEngine
{
    public enum RuntimePlatform { LinuxPlayer, WebGLPlayer }

    public static class Application
    {
        public static event Action quitting { add { } remove { } }

        public static bool isPlaying => true;
        public static RuntimePlatform platform => RuntimePlatform.LinuxPlayer;
    }

    public static class Time
    {
        public static double timeAsDouble { get; internal set; }
        public static double fixedTimeAsDouble { get; internal set; }
        public static float fixedDeltaTime => 1f / 64;
    }

    public static class Debug
    {
        public static void Log(object message) => Player.Messages.Add(message.ToString());
        public static void LogWarning(object message, Object context) => Log(message);
        public static void LogException(Exception exception, Object context) => Player.Errors.Add(exception);
    }

    public static class Gizmos
    {
        public static Color color { get; set; }
        public static Matrix4x4 matrix { get; set; }

        public static void DrawLine(Vector3 from, Vector3 to) => Player.Lines.Add((from, to));
    }
}

namespace UnityEngine.Profiling
{
    public static class Profiler
    {
        public static void BeginSample(string name) => Player.Messages.Add("begin " + name);
        public static void EndSample() => Player.Messages.Add("end");
    }
}
