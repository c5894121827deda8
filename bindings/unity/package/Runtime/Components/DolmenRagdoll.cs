using System;
using System.Collections.Generic;
using UnityEngine;

namespace Dolmen
{
    /// <summary>Gives a skeleton bodies, capsules and joints. Put it on a character that stands in a T or an A, with y
    /// up and facing z. Its bones follow the animation, are pulled toward it, or hang limp.</summary>
    [AddComponentMenu("Dolmen/Ragdoll")]
    [DisallowMultipleComponent]
    public sealed class DolmenRagdoll : DolmenEntity
    {
        // In the order that they were set.
        private readonly List<(Transform Bone, RagdollMode Mode)> limbModes = new();

        [SerializeField, Tooltip("Keyframed follows the animation, and Powered is pulled toward it.")]
        private RagdollMode mode = RagdollMode.Keyframed;

        [SerializeField, Min(0.001f), Tooltip("Of the whole, in kg.")]
        private float mass = 75;

        [SerializeField, Min(0), Tooltip("Of a powered bone's spring, in Hz.")]
        private float frequency = 15;

        [SerializeField, Min(0), Tooltip("The most that it applies, over the torque that holds its limb level.")]
        private float strength = 20;

        [SerializeField, Tooltip("Two colliders meet if each has the other's layer here.")]
        private LayerMask collidesWith = ~0;

        [SerializeField, Tooltip("They are found for a humanoid Animator when this is added.")]
        private List<RagdollBone> bones = new();

        private Skeleton skeleton;
        private Limb[] limbs;
        private WorldPose[] targets;
        private ColliderId[] colliders;
        private float builtMass;
        private bool isBuildCurrent;
        private bool areDrivesCurrent;

        /// <summary>What moves all the bones. Each keeps its velocity when this changes.</summary>
        public RagdollMode Mode
        {
            get => mode;
            set
            {
                limbModes.Clear();
                Drive(ref mode, value);
            }
        }

        /// <summary>Of the whole, in kg. A change builds it again, at rest.</summary>
        public float Mass
        {
            get => mass;
            set
            {
                isBuildCurrent &= value == mass;
                Change(ref mass, value);
            }
        }

        /// <summary>Of a powered bone's spring, in Hz.</summary>
        public float Frequency { get => frequency; set => Drive(ref frequency, value); }

        /// <summary>The most that the spring applies, as a multiple of the torque that holds its limb level.</summary>
        public float Strength { get => strength; set => Drive(ref strength, value); }

        /// <summary>Two colliders meet if each has the other's layer here.</summary>
        public LayerMask CollidesWith { get => collidesWith; set => Change(ref collidesWith, value); }

        /// <summary>As they were given.</summary>
        public IReadOnlyList<RagdollBone> Bones => bones;

        private protected override Stage Stage => Stage.Joint;

        /// <summary>Replaces the bones, and takes the pose that they have now as their rest pose.</summary>
        public void SetBones(IEnumerable<RagdollBone> newBones)
        {
            bones = new List<RagdollBone>(newBones);
            TakeRestPose();
        }

        /// <summary>Takes the bones of a humanoid <c>Animator</c> on this object, and says whether it has
        /// one.</summary>
        public bool FindHumanoidBones()
        {
            bool isHumanoid = TryGetComponent(out Animator animator) && animator.isHuman;
            if (isHumanoid)
            {
                SetBones(RagdollBone.OfHumanoid(animator));
            }
            return isHumanoid;
        }

        /// <summary>Has the shapes and limits follow from the pose that the bones have now, a T or an A.</summary>
        [ContextMenu("Take Rest Pose")]
        public void TakeRestPose()
        {
            Rest(mayKeep: false);
            Refresh();
        }

        /// <summary>Sets what moves a bone and all that hang from it, until <see cref="Mode"/> is set.</summary>
        public void SetMode(Transform bone, RagdollMode limbMode)
        {
            limbModes.RemoveAll(earlier => earlier.Bone == null || earlier.Bone.IsChildOf(bone));
            limbModes.Add((bone, limbMode));
            Drive(ref mode, mode);
        }

        /// <summary>The body in <see cref="DolmenWorld.Core"/> that carries a transform, or null.</summary>
        public BodyId GetBody(Transform bone) =>
            IsReady && skeleton.Carrier(bone) is >= 0 and int index ? limbs[index].Body : default;

        /// <summary>Applies an impulse in N s to the body that carries a transform, at a point or else at its centre
        /// of mass. A keyframed bone does not feel it.</summary>
        public void AddImpulse(Transform bone, Vector3 impulse, Vector3? point = null)
        {
            if (GetBody(bone) is { IsNull: false } body)
            {
                Core.ApplyImpulse(body, impulse, point);
            }
        }

        /// <summary>Builds it again where its bones are now. Call it after a teleport or a change of scale.</summary>
        public override void Refresh()
        {
            isBuildCurrent = false;
            MarkChanged();
        }

        // Before a step, with the time at which that ends if it is known.
        internal void SendTargets(double? time)
        {
            for (int index = 0; index < targets.Length; index++)
            {
                targets[index] = Placement.Widen(skeleton.TargetOf(index, time));
            }
            try
            {
                Core.SetRagdollTargets(limbs[0].Body, targets);
            }
            catch (DolmenException exception)
            {
                Debug.LogException(exception, this);
            }
        }

        internal void ReadBodies(bool isJump)
        {
            foreach (ref Limb limb in limbs.AsSpan())
            {
                Frame pose = Placement.Round(Core.GetPose(limb.Body));
                (limb.Previous, limb.Current) = (isJump ? pose : limb.Current, pose);
            }
        }

        private protected override void Enabled() => Rest(mayKeep: true);

        // The inspector does not say what changed.
        private protected override void Edited()
        {
            Rest(mayKeep: true);
            isBuildCurrent &= Home is not null && IsBuiltFromTheSettings();
            Drive(ref mode, mode);
        }

        private protected override bool Synchronize()
        {
            DolmenWorld world = FindWorld();
            if (world == null || bones.Count == 0)
            {
                return false;
            }
            if (world != Home || !isBuildCurrent)
            {
                Leave();
                Build(world);
            }
            DolmenActor owner = DolmenActor.Above(transform);
            foreach (Limb limb in limbs)
            {
                ColliderDef def = Core.GetDef(limb.Collider);
                Filter(ref def, Home, collidesWith, ColliderOptions.None);
                Core.SetDef(limb.Collider, def);
                Home.Router.Listen(limb.Collider, WantedStays);
                // The capsule that the character walks with is in the same place.
                if (owner != null && owner.Home == Home)
                {
                    foreach (ColliderId other in Core.ListColliders(owner.Handle, ref colliders))
                    {
                        Core.SetPairIgnored(limb.Collider, other, true);
                    }
                }
            }
            if (!areDrivesCurrent)
            {
                SendDrives();
            }
            return true;
        }

        private protected override void Remove()
        {
            Home.Ragdolls.Remove(this);
            foreach (Limb limb in limbs)
            {
                Home.Router.Retire(limb.Collider);
            }
            Core.RemoveRagdoll(limbs[0].Body);
        }

        private bool IsBuiltFromTheSettings() => builtMass == mass && bones.Count == limbs.Length
            && bones.TrueForAll(bone => Array.IndexOf(skeleton.Bones, bone) >= 0);

        private void Rest(bool mayKeep)
        {
            for (int index = 0; index < bones.Count; index++)
            {
                bones[index] = bones[index].Rested(transform, mayKeep);
            }
        }

        private void Drive<T>(ref T field, T value)
        {
            areDrivesCurrent = false;
            Change(ref field, value);
        }

        // The limits follow from the rest pose, so it is built in that and then moved.
        private void Build(DolmenWorld world)
        {
            skeleton = new Skeleton(bones);
            BoneDef[] defs = new BoneDef[skeleton.Bones.Length];
            for (int index = 0; index < defs.Length; index++)
            {
                RagdollBone bone = skeleton.Bones[index];
                defs[index] = BoneDef.Default;
                (defs[index].Kind, defs[index].Radius) = (bone.Kind, bone.Radius);
                (defs[index].Parent, defs[index].Pose) = ((uint)skeleton.ParentOf(index), bone.RestPose(transform));
            }
            RagdollDef def = RagdollDef.Default;
            def.Mass = mass;
            (def.Up, def.Forward) = (transform.rotation * Vector3.up, transform.rotation * Vector3.forward);
            BodyId root = world.Handle.AddRagdoll(def, defs);

            BoneState[] states = null;
            world.Handle.GetRagdollBones(root, ref states);
            (limbs, targets) = (new Limb[defs.Length], new WorldPose[defs.Length]);
            for (int index = 0; index < limbs.Length; index++)
            {
                limbs[index].Body = states[index].Body;
                limbs[index].Collider = world.Handle.ListColliders(states[index].Body, ref colliders)[0];
                world.Router.Add(limbs[index].Collider, new DolmenTarget(skeleton.Bones[index].Transform, this));
            }
            Joined(world);
            world.Ragdolls.Add(this);
            (isBuildCurrent, areDrivesCurrent, builtMass) = (true, false, mass);
            for (int index = 0; index < limbs.Length; index++)
            {
                Core.SetPose(limbs[index].Body, Placement.Widen(skeleton.TargetOf(index, null)));
            }
            ReadBodies(isJump: true);
        }

        private void SendDrives()
        {
            BodyId root = limbs[0].Body;
            RagdollDrive drive = RagdollDrive.Default;
            (drive.Mode, drive.Frequency, drive.Strength) = (mode, frequency, strength);
            Core.SetRagdollDrive(root, 0, drive);
            foreach ((Transform bone, RagdollMode limbMode) in limbModes)
            {
                drive.Mode = limbMode;
                if (skeleton.Carrier(bone) is >= 0 and int index)
                {
                    Core.SetRagdollDrive(root, (uint)index, drive);
                }
            }
            for (int index = 0; index < limbs.Length; index++)
            {
                limbs[index].IsKeyframed = Core.GetRagdollDrive(root, (uint)index).Mode == RagdollMode.Keyframed;
            }
            areDrivesCurrent = true;
        }

        // The editor calls this when the component is added.
        private void Reset() => FindHumanoidBones();

        // Animators have written their pose by now.
        private void LateUpdate()
        {
            if (!IsReady)
            {
                return;
            }
            skeleton.ReadAnimation(Time.timeAsDouble);
            bool isAnyShown = false;
            for (int index = 0; index < limbs.Length; index++)
            {
                ref Limb limb = ref limbs[index];
                // Placing a parent drags its children along, so even keyframed ones must then be placed.
                isAnyShown |= !limb.IsKeyframed;
                if (isAnyShown)
                {
                    Frame simulated = Placement.Blend(limb.Previous, limb.Current, Home.Transforms.Fraction);
                    skeleton.Show(index, limb.IsKeyframed ? skeleton.TargetOf(index, null) : simulated);
                }
            }
        }

        private struct Limb
        {
            internal BodyId Body;
            internal ColliderId Collider;
            internal Frame Previous;
            internal Frame Current;
            internal bool IsKeyframed;
        }
    }
}
