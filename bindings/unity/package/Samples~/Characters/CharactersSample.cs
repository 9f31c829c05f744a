#nullable disable
using System;
using Heed.Unity;
using UnityEngine;

/// <summary>
/// Add this to an empty object in a scene that has a main camera and one animated character, set its fields, and play.
/// The character becomes a crowd. Far copies animate in fewer, longer steps, and only near ones run IK.
/// </summary>
public sealed class CharactersSample : MonoBehaviour
{
    private const int Columns = 10;
    private const float Spacing = 4;

    [Tooltip("A character in the scene, with its Animator on its root and no Heed Agent.")]
    public Animator character;

    [Tooltip("The character's Rigs and IK scripts. They run within 20 m of the camera.")]
    public Behaviour[] nearBehaviours = Array.Empty<Behaviour>();

    public int copyCount = 200;

    private void Start()
    {
        // For a prefab, do this in the inspector instead.
        HeedAgent agent = character.gameObject.AddComponent<HeedAgent>();
        agent.animator = character;
        agent.behaviours = Array.ConvertAll(nearBehaviours, behaviour => new HeedTierBehaviour(behaviour, maxTier: 0));

        for (int i = 0; i < copyCount; i++)
        {
            var offset = new Vector3(i % Columns - Columns / 2, 0, 1 + i / Columns) * Spacing;
            Instantiate(character.gameObject).transform.position = character.transform.position + offset;
        }
    }
}
