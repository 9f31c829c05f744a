using System;
using System.Collections.Generic;
using UnityEngine;
using UnityEngine.LowLevel;
using UnityEngine.PlayerLoop;

namespace Heed.Unity
{
    /// <summary>
    /// Hooks into Unity's player loop. Culling comes after LateUpdate, which moves cameras. Agents tick before it, as
    /// Unity's own animation does.
    /// </summary>
    internal static class FrameLoop
    {
        // Weak, so that an unreferenced group can be collected.
        // Locked, since field initializers may run on a loading thread.
        private static readonly List<WeakReference<CullingGroup>> Groups = new();
        private static readonly List<CullingGroup> GroupsToUpdate = new();

        public static void Add(CullingGroup group)
        {
            lock (Groups)
            {
                Groups.Add(new WeakReference<CullingGroup>(group));
            }
        }

        [RuntimeInitializeOnLoadMethod(RuntimeInitializeLoadType.BeforeSceneLoad)]
        private static void Install()
        {
            SetInstalled(true);
            Application.quitting -= Uninstall;
            Application.quitting += Uninstall;
        }

        // The editor keeps a changed loop after play mode ends, and statics too, if domain reload is off.
        private static void Uninstall()
        {
            SetInstalled(false);
            AgentWorld.DisposeCurrent();
        }

        private static void SetInstalled(bool isInstalled)
        {
            PlayerLoopSystem loop = PlayerLoop.GetCurrentPlayerLoop();
            ref PlayerLoopSystem phase = ref loop.subSystemList[
                Array.FindIndex(loop.subSystemList, system => system.type == typeof(PreLateUpdate))];
            var systems = new List<PlayerLoopSystem>(phase.subSystemList);
            systems.RemoveAll(system => system.type == typeof(FrameLoop));
            if (isInstalled)
            {
                int lateUpdate =
                    systems.FindIndex(system => system.type == typeof(PreLateUpdate.ScriptRunBehaviourLateUpdate));
                systems.Insert(Math.Max(lateUpdate, 0), CreateSystem(() => AgentWorld.Current?.Tick()));
                systems.Add(CreateSystem(UpdateGroups));
                systems.Add(CreateSystem(() => AgentWorld.Current?.Update()));
            }
            phase.subSystemList = systems.ToArray();
            PlayerLoop.SetPlayerLoop(loop);
        }

        private static PlayerLoopSystem CreateSystem(PlayerLoopSystem.UpdateFunction update) =>
            new() { type = typeof(FrameLoop), updateDelegate = update };

        private static void UpdateGroups()
        {
            lock (Groups)
            {
                Groups.RemoveAll(entry => !entry.TryGetTarget(out CullingGroup group) || group.IsDisposed);
                foreach (WeakReference<CullingGroup> entry in Groups)
                {
                    if (entry.TryGetTarget(out CullingGroup group))
                    {
                        GroupsToUpdate.Add(group);
                    }
                }
            }
            foreach (CullingGroup group in GroupsToUpdate)
            {
                try
                {
                    group.Update();
                }
                catch (Exception exception)
                {
                    Debug.LogException(exception);
                }
            }
            GroupsToUpdate.Clear();
        }
    }
}
