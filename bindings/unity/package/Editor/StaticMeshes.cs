using UnityEditor.Build;
using UnityEditor.Build.Reporting;
using UnityEngine;
using UnityEngine.SceneManagement;

namespace Dolmen
{
    // Gives each mesh collider its filter's mesh before static batching replaces that, in a build or in play mode.
    internal sealed class StaticMeshes : IProcessSceneWithReport
    {
        // Unity batches at 0.
        public int callbackOrder => -1;

        public void OnProcessScene(Scene scene, BuildReport report)
        {
            foreach (GameObject root in scene.GetRootGameObjects())
            {
                foreach (DolmenMeshCollider collider in root.GetComponentsInChildren<DolmenMeshCollider>(true))
                {
                    if (collider.gameObject.isStatic)
                    {
                        collider.KeepFilterMesh();
                    }
                }
            }
        }
    }
}
