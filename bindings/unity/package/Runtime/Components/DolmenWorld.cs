using System;
using System.Collections.Generic;
using UnityEngine;
using UnityEngine.Profiling;

namespace Dolmen
{
    /// <summary>A simulation, which exists while this is enabled. A component joins the nearest world among its
    /// parents, or else <see cref="Main"/>.</summary>
    [AddComponentMenu("Dolmen/World")]
    [DisallowMultipleComponent]
    [DefaultExecutionOrder(ExecutionOrder)]
    public sealed partial class DolmenWorld : MonoBehaviour
    {
        // Before other scripts, so that they find it open and the transforms up to date.
        internal const int ExecutionOrder = -10000;

        [SerializeField, Tooltip("Whether components with no world among their parents join this one.")]
        private bool isMain = true;

        [SerializeField, Tooltip("Whether it steps after each FixedUpdate. If not, call Step and Interpolate.")]
        private bool autoStep = true;

        [SerializeField]
        [Tooltip("Whether bodies and colliders follow edits of their transforms. It costs a read of each.")]
        private bool watchTransforms = true;

        [SerializeField, Tooltip("Whether the Layer Collision Matrix in the project's Physics settings applies.")]
        private bool usesLayerMatrix = true;

        [SerializeField, Tooltip("In m/s².")]
        private Vector3 gravity = new(0, -9.81f, 0);

        [SerializeField, Range(1, 64), Tooltip("The most threads that a step uses. Results do not depend on it.")]
        private int threadCount = 1;

        [SerializeField, Tooltip("Whether bodies at rest stop being simulated.")]
        private bool enableSleep = true;

        [SerializeField, Min(0), Tooltip("Slower impacts do not raise Struck, in m/s.")]
        private float hitSpeed = 1;

        [SerializeField, Tooltip("What to draw as gizmos in play mode.")]
        private DrawOptions gizmos;

        [SerializeField, Tooltip("Whether the stages of a step show in the Profiler window.")]
        private bool profileStages;

        [SerializeField, HideInInspector]
        private SolverSettings solverSettings = new();

        private World core;
        private Chore chore;
        private DolmenStepper stepper;
        private JointId[] broken;
        private DrawLine[] lines;
        private bool isStepping;
        private bool isProfiling;

        /// <summary>Raised after each step and its events.</summary>
        public event Action Stepped;

        /// <summary>The world that was last enabled with <see cref="IsMain"/>. In play mode one is made if there is
        /// none.</summary>
        public static DolmenWorld Main => Lifetime.FindOrMakeMain();

        /// <summary>The library's own world, with all changes made, for what the components do not cover. Do not step
        /// or dispose it, or remove what they added.</summary>
        public World Core
        {
            get
            {
                if (!IsOpen)
                {
                    throw new InvalidOperationException("The world is not enabled, or the game is not playing.");
                }
                Lifetime.Backlog.Run();
                return core;
            }
        }

        /// <summary>Whether components with no world among their parents join this one.</summary>
        public bool IsMain
        {
            get => isMain;
            set
            {
                isMain = value;
                Lifetime.Backlog.RetryParked();
            }
        }

        /// <summary>Whether it steps after all scripts' <c>FixedUpdate</c>, and interpolates before their
        /// <c>Update</c>.</summary>
        public bool AutoStep { get => autoStep; set => autoStep = value; }

        /// <summary>Whether moving a body's transform teleports the body, and colliders follow theirs.</summary>
        public bool WatchTransforms { get => watchTransforms; set => watchTransforms = value; }

        /// <summary>Whether Unity's layer collision matrix applies. It is read before each step.</summary>
        public bool UsesLayerMatrix { get => usesLayerMatrix; set => usesLayerMatrix = value; }

        /// <summary>In m/s².</summary>
        public Vector3 Gravity { get => gravity; set => Change(ref gravity, value); }

        /// <summary>The most threads that a step uses. The web has only one.</summary>
        public int ThreadCount { get => threadCount; set => Change(ref threadCount, value); }

        /// <summary>Whether bodies at rest stop being simulated.</summary>
        public bool EnableSleep { get => enableSleep; set => Change(ref enableSleep, value); }

        /// <summary>Slower impacts do not raise <see cref="DolmenEntity.Struck"/>, in m/s.</summary>
        public float HitSpeed { get => hitSpeed; set => Change(ref hitSpeed, value); }

        /// <summary>What to draw as gizmos in play mode.</summary>
        public DrawOptions Gizmos { get => gizmos; set => gizmos = value; }

        /// <summary>Whether the stages of a step show in the Profiler window.</summary>
        public bool ProfileStages { get => profileStages; set => Change(ref profileStages, value); }

        /// <summary>A new solver starts from its own default parameters.</summary>
        public Solver Solver
        {
            get => solverSettings.Solver;
            set
            {
                solverSettings.SetSolver(value);
                MarkChanged();
            }
        }

        internal bool IsOpen => !core.IsNull;

        // For the components, whose own changes must not set off everyone else's.
        internal World Handle => core;

        internal SolverSettings SolverSettings => solverSettings;

        internal LinkedList<DolmenPart> Parts { get; } = new();

        internal Dictionary<JointId, DolmenJoint> Joints { get; } = new();

        // The fluid that fills it, if any.
        [field: NonSerialized]
        internal DolmenFluid Sea { get; set; }

        internal List<DolmenRagdoll> Ragdolls { get; } = new();

        internal EventRouter<DolmenTarget> Router { get; private set; }

        internal TransformSync Transforms { get; private set; }

        internal ColliderWatcher Watcher { get; private set; }

        internal MaterialTable Materials { get; private set; }

        internal LayerMatrix Layers { get; private set; }

        /// <summary>Reads a parameter of the solver.</summary>
        public double GetParam(Param param) => solverSettings.Get(solverSettings.Describe(param));

        /// <summary>Sets a parameter of the solver to the nearest value that it accepts.</summary>
        public void SetParam(Param param, double value)
        {
            solverSettings.Set(solverSettings.Describe(param), value);
            MarkChanged();
        }

        /// <summary>Moves the world on by some seconds, moves the transforms there, and raises the events. It is for a
        /// world without <see cref="AutoStep"/>.</summary>
        public void Step(float seconds) => Advance(seconds, 1);

        /// <summary>Puts the transforms of the bodies that interpolate part of the way, from 0 to 1, through the last
        /// step.</summary>
        public void Interpolate(float fraction) => Transforms.Show(Core, Mathf.Clamp01(fraction), watchTransforms);

        /// <summary>Moves every transform to its body, after bodies were moved through <see cref="Core"/>, as by
        /// restoring a snapshot.</summary>
        public void ReadPoses()
        {
            Transforms.Reread(Core);
            Ragdolls.ForEach(ragdoll => ragdoll.ReadBodies(isJump: true));
        }

        /// <summary>Strikes the dynamic bodies within a radius, each by the area that it shows to the blast. The
        /// strength is in N s for each m² at the centre, and falls to 0 at the radius. Static colliders shield.
        /// </summary>
        public void Explode(Vector3 position, float radius, float strength = 2000, int layerMask = Physics.AllLayers)
        {
            ExplosionDef def = ExplosionDef.Default;
            (def.Position, def.Radius, def.ImpulsePerArea, def.Mask) = (position, radius, strength, (uint)layerMask);
            Core.ApplyExplosion(def);
        }

        /// <summary>Has bodies and colliders take up the edits of their transforms now, for a query that cannot wait
        /// until the next step.</summary>
        public void SyncTransforms()
        {
            Transforms.Read(Core, true);
            Watcher.Poll();
        }

        internal static DolmenWorld Above(Transform transform)
        {
            for (; transform != null; transform = transform.parent)
            {
                if (transform.TryGetComponent(out DolmenWorld world) && world.IsOpen)
                {
                    return world;
                }
            }
            return null;
        }

        // With no fraction, the bodies that interpolate are left for the next frame to place.
        internal void Advance(float seconds, float? fraction)
        {
            if (isStepping)
            {
                throw new InvalidOperationException("An event's handler cannot step the world.");
            }
            World world = Core;
            isStepping = true;
            try
            {
                Transforms.Read(world, watchTransforms);
                NoticeEdits();
                foreach (DolmenRagdoll ragdoll in Ragdolls)
                {
                    ragdoll.SendTargets(fraction.HasValue ? null : Time.fixedTimeAsDouble);
                }
                world.Step(seconds);
                Ragdolls.ForEach(ragdoll => ragdoll.ReadBodies(isJump: false));
                Transforms.Record(world, fraction);
                Span<JointId> broke = world.ListBrokenJoints(ref broken);
                Router.Deliver(world, seconds);
                foreach (JointId joint in broke)
                {
                    Joints.GetValueOrDefault(joint)?.Break();
                }
                Stepped?.Invoke();
            }
            finally
            {
                isStepping = false;
            }
        }

        internal void MarkChanged()
        {
            if (IsOpen)
            {
                Lifetime.Backlog.Add(chore);
            }
        }

        internal void Close()
        {
            if (!IsOpen)
            {
                return;
            }
            Lifetime.Closed(this);
            try
            {
                while (Parts.First is { } first)
                {
                    first.Value.Evict();
                }
            }
            finally
            {
                Transforms.Dispose();
                Watcher.Dispose();
                core.Dispose();
                core = default;
                isProfiling = false;
            }
        }

        private static ulong BeginStage(string stage)
        {
            Profiler.BeginSample(stage);
            return 0;
        }

        private static void EndStage(string stage, ulong zone) => Profiler.EndSample();

        private bool Ignores(int layer, int other) => usesLayerMatrix && Physics.GetIgnoreLayerCollision(layer, other);

        // Unity announces neither kind.
        private void NoticeEdits()
        {
            if (watchTransforms)
            {
                Watcher.Poll();
            }
            if (Layers.Poll())
            {
                foreach (DolmenPart part in Parts)
                {
                    part.MarkChanged();
                }
            }
            Lifetime.Backlog.Run();
        }

        private void OnEnable()
        {
            core = World.Create(WorldDef.Default);
            Router = new EventRouter<DolmenTarget>(DolmenTarget.Receive);
            Transforms = new TransformSync();
            Watcher = new ColliderWatcher();
            Materials = new MaterialTable(core);
            Layers = new LayerMatrix(Ignores);
            chore ??= new Chore(Stage.World, this, ApplySettings);
            if (stepper == null)
            {
                stepper = DolmenStepper.AddTo(this);
            }
            MarkChanged();
            Lifetime.Opened(this);
        }

        private void OnDisable() => Close();

        private void OnDestroy() => Destroy(stepper);

        private void OnValidate() => MarkChanged();

        private void Update()
        {
            if (autoStep && IsOpen)
            {
                Interpolate((float)(Time.timeAsDouble - Time.fixedTimeAsDouble) / Time.fixedDeltaTime);
            }
        }

        private void OnDrawGizmos()
        {
            if (gizmos == DrawOptions.None || !IsOpen)
            {
                return;
            }
            DrawDef def = DrawDef.Default;
            def.Flags = Bits.Known(gizmos);
            foreach (ref DrawLine line in Core.DrawLines(ref lines, def))
            {
                uint color = line.Color;
                UnityEngine.Gizmos.color = new Color32((byte)(color >> 16), (byte)(color >> 8), (byte)color, 255);
                UnityEngine.Gizmos.DrawLine(line.Start, line.End);
            }
        }

        private void Change<T>(ref T field, T value)
        {
            field = value;
            MarkChanged();
        }

        private void ApplySettings()
        {
            if (IsOpen)
            {
                WorldDef def = core.GetDef();
                def.Gravity = gravity;
                def.ThreadCount = Application.platform == RuntimePlatform.WebGLPlayer ? 1 : (uint)threadCount;
                def.EnableSleep = enableSleep;
                def.HitSpeed = hitSpeed;
                core.SetDef(def);
                solverSettings.Apply(core);
                if (profileStages != isProfiling)
                {
                    core.SetProfiler(profileStages ? BeginStage : null, profileStages ? EndStage : null);
                    isProfiling = profileStages;
                }
            }
        }
    }
}
