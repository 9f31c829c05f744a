using Heed.Unity;
using UnityEngine;

/// <summary>
/// Add this to an empty object in a scene that has a main camera, and play. Watch the Scene view while you turn the
/// camera: walkers are green, yellow or red by distance, and grey where it cannot see them.
/// </summary>
public sealed class CrowdSample : MonoBehaviour
{
    private const int Columns = 40;
    private const float Spacing = 3;

    private static readonly Color[] TierColors = { Color.green, Color.yellow, Color.red, Color.gray };

    public int walkerCount = 1000;

    private void Start()
    {
        AddWall();
        for (int i = 0; i < walkerCount; i++)
        {
            AddWalker(new Vector3((i % Columns - Columns / 2) * Spacing, 1, i / Columns * Spacing), phase: i);
        }
    }

    private static void AddWall()
    {
        GameObject wall = GameObject.CreatePrimitive(PrimitiveType.Cube);
        wall.transform.position = new Vector3(-8, 3, 10);
        wall.transform.localScale = new Vector3(12, 8, 1);
        wall.AddComponent<HeedOccluder>().box = new Bounds(Vector3.zero, Vector3.one);
    }

    private static void AddWalker(Vector3 center, float phase)
    {
        GameObject walker = GameObject.CreatePrimitive(PrimitiveType.Capsule);
        walker.transform.position = center;
        Material material = walker.GetComponent<Renderer>().material;

        HeedAgent agent = walker.AddComponent<HeedAgent>();
        agent.onTierChanged.AddListener(tier => material.color = TierColors[Mathf.Min(tier, TierColors.Length - 1)]);

        // This replaces Update. Far walkers take fewer, longer steps, and so keep the same speed.
        agent.onTick.AddListener(elapsed =>
        {
            phase += elapsed;
            walker.transform.position = center + new Vector3(Mathf.Cos(phase), 0, Mathf.Sin(phase));
        });
    }
}
