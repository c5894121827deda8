using UnityEngine;

namespace Dolmen
{
    /// <summary>A rigid body.</summary>
    [AddComponentMenu("Dolmen/Body")]
    public sealed class DolmenBody : DolmenActor
    {
        [SerializeField]
        private BodyKind kind = BodyKind.Dynamic;

        [SerializeField, Min(0), Tooltip("In kg, or 0 to have it follow from the colliders' densities.")]
        private float mass = 1;

        [SerializeField, Tooltip("Whether the centre of mass follows from the colliders.")]
        private bool automaticCenterOfMass = true;

        [SerializeField, Tooltip("Otherwise it is here, in the object's axes and without its scale.")]
        private Vector3 centerOfMass;

        [SerializeField, Min(0), Tooltip("The rate at which speed decays, in 1/s.")]
        private float linearDamping;

        [SerializeField, Min(0), Tooltip("The rate at which spin decays, in 1/s.")]
        private float angularDamping = 0.05f;

        [SerializeField, Tooltip("Multiplies the world's gravity.")]
        private float gravityScale = 1;

        [SerializeField, Tooltip("The world's axes along or about which it does not move.")]
        private Locks lockedAxes;

        [SerializeField]
        [Tooltip("Whether it is swept against moving bodies and triggers, as well as static colliders.")]
        private bool isBullet;

        [SerializeField, Tooltip("Whether it may fall asleep.")]
        private bool allowSleep = true;

        [SerializeField, Tooltip("Whether its island takes the default solver's accurate path.")]
        private Accuracy accuracy;

        [SerializeField, Tooltip("Whether a kinematic body goes where its transform is put, as by an animation.")]
        private bool followsTransform = true;

        private Chore massChore;
        private (float, Vector3?) fitted;
        private bool isFollowing;
        private Watch followed;

        /// <summary>What moves it.</summary>
        public BodyKind Kind { get => kind; set => Change(ref kind, value); }

        /// <summary>In kg, or 0 to have it follow from the colliders' densities.</summary>
        public float Mass { get => mass; set => Change(ref mass, value); }

        /// <summary>Whether the centre of mass follows from the colliders.</summary>
        public bool AutomaticCenterOfMass
        {
            get => automaticCenterOfMass;
            set => Change(ref automaticCenterOfMass, value);
        }

        /// <summary>In the object's axes, without its scale. Setting it turns off <see cref="AutomaticCenterOfMass"/>.
        /// </summary>
        public Vector3 CenterOfMass
        {
            get => automaticCenterOfMass && IsReady ? (Vector3)Core.GetMass(Handle).Center : centerOfMass;
            set
            {
                automaticCenterOfMass = false;
                Change(ref centerOfMass, value);
            }
        }

        /// <summary>Where the last step left the centre of mass.</summary>
        public Vector3 WorldCenterOfMass => Position + (Rotation * CenterOfMass);

        /// <summary>The rate at which speed decays, in 1/s.</summary>
        public float LinearDamping { get => linearDamping; set => Change(ref linearDamping, value); }

        /// <summary>The rate at which spin decays, in 1/s.</summary>
        public float AngularDamping { get => angularDamping; set => Change(ref angularDamping, value); }

        /// <summary>Multiplies the world's gravity.</summary>
        public float GravityScale { get => gravityScale; set => Change(ref gravityScale, value); }

        /// <summary>The world's axes along or about which it does not move.</summary>
        public Locks LockedAxes { get => lockedAxes; set => Change(ref lockedAxes, value); }

        /// <summary>Whether it is swept against moving bodies and triggers, as well as static colliders.</summary>
        public bool IsBullet { get => isBullet; set => Change(ref isBullet, value); }

        /// <summary>Whether it may fall asleep.</summary>
        public bool AllowSleep { get => allowSleep; set => Change(ref allowSleep, value); }

        /// <summary>Whether its island takes the default solver's accurate path.</summary>
        public Accuracy Accuracy { get => accuracy; set => Change(ref accuracy, value); }

        /// <summary>Whether each step carries a kinematic body to where its transform has been put. If not, the
        /// transform follows the body, which moves by its velocity or by <see cref="MoveTo"/>.</summary>
        public bool FollowsTransform { get => followsTransform; set => Change(ref followsTransform, value); }

        private Vector3? OwnCenter => automaticCenterOfMass ? null : centerOfMass;

        /// <summary>Has the next step carry a kinematic body to a pose, pushing and dragging what it touches.</summary>
        public void MoveTo(Vector3 position, Quaternion rotation)
        {
            if (IsReady && !isFollowing)
            {
                Core.SetTargetPose(Handle, new WorldPose(position, rotation));
            }
            else
            {
                transform.SetPositionAndRotation(position, rotation);
            }
        }

        // The caps on speed may spread a long way over several steps, and a target outlasts its step until then.
        internal void Follow()
        {
            Vector3 position = transform.position;
            Quaternion rotation = transform.rotation;
            if (followed.Compare(position, rotation) != Edits.None)
            {
                followed = new Watch { Position = position, Rotation = rotation };
                try
                {
                    Core.SetTargetPose(Handle, new WorldPose(position, rotation));
                }
                catch (DolmenException exception)
                {
                    Debug.LogException(exception, this);
                }
            }
        }

        internal override void CollidersChanged() =>
            Lifetime.Backlog.Add(massChore ??= new Chore(Stage.Mass, this, FitMass));

        private protected override BodyId Add(World world, in WorldPose pose)
        {
            BodyDef def = BodyDef.Default;
            def.Pose = pose;
            Describe(ref def);
            fitted = default;
            return world.AddBody(def);
        }

        private protected override void Configure()
        {
            BodyDef def = Core.GetDef(Handle);
            if (def.Kind == BodyKind.Dynamic && kind != BodyKind.Dynamic)
            {
                // A terrain that it refused may now join.
                MarkDescendants();
            }
            Describe(ref def);
            Core.SetDef(Handle, def);
            if ((mass, OwnCenter) != fitted)
            {
                CollidersChanged();
            }
            SetFollowing(kind == BodyKind.Kinematic && followsTransform);
            if (!isFollowing)
            {
                TrackTransform();
            }
        }

        private protected override void Remove()
        {
            SetFollowing(false);
            base.Remove();
        }

        private void Describe(ref BodyDef def)
        {
            def.Kind = kind;
            def.LinearDamping = linearDamping;
            def.AngularDamping = angularDamping;
            def.GravityScale = gravityScale;
            def.LockedAxes = Bits.Known(lockedAxes);
            def.IsBullet = isBullet;
            def.AllowSleep = allowSleep;
            def.Accuracy = accuracy;
        }

        private void SetFollowing(bool follows)
        {
            if (follows && !isFollowing)
            {
                Home.Transforms.Untrack(this);
                Home.Transforms.AddFollower(this);
                followed = default;
            }
            else if (isFollowing && !follows)
            {
                Home.Transforms.RemoveFollower(this);
            }
            isFollowing = follows;
        }

        // Mass is moved about the body, and its velocity is to stay as it was.
        private void FitMass()
        {
            if (Home is not null)
            {
                Velocity velocity = Core.GetVelocity(Handle);
                Shapes.FitMass(Core, Handle, mass, OwnCenter);
                Core.SetVelocity(Handle, velocity);
                fitted = (mass, OwnCenter);
            }
        }
    }
}
