using UnityEngine;

namespace Dolmen
{
    /// <summary>A capsule that walks, with its feet at the transform and its y up. The transform's scale is ignored.
    /// </summary>
    [AddComponentMenu("Dolmen/Character")]
    public sealed class DolmenCharacter : DolmenActor
    {
        [SerializeField, Min(0.01f)]
        private float radius = 0.3f;

        [SerializeField, Min(0.02f), Tooltip("At least twice the radius.")]
        private float height = 1.8f;

        [SerializeField, Min(0.02f), Tooltip("From twice the radius to the height.")]
        private float crouchHeight = 1.2f;

        [SerializeField, Min(0.001f), Tooltip("In kg.")]
        private float mass = 80;

        [SerializeField, Range(0, 85), Tooltip("The steepest slope that it stands on, in degrees.")]
        private float maxSlope = 45;

        [SerializeField, Min(0), Tooltip("The highest step that it climbs.")]
        private float stepHeight = 0.3f;

        [SerializeField, Min(0), Tooltip("The farthest that it follows the ground down in one step.")]
        private float snapDistance = 0.35f;

        [SerializeField, Min(0), Tooltip("The most that it applies to push a body or to resist one, in newtons.")]
        private float pushForce = 800;

        [SerializeField, Min(0), Tooltip("How quickly it steers off the ground, in m/s².")]
        private float airAcceleration = 8;

        [SerializeField, Tooltip("Whether ground that turns also turns it.")]
        private bool turnsWithGround = true;

        [SerializeField, Tooltip("Two colliders meet if each has the other's layer here.")]
        private LayerMask collidesWith = ~0;

        private Vector3 walk;
        private bool crouches;
        private bool flies;
        private ColliderId capsule;
        private Vec3[] outline;

        /// <summary>In metres.</summary>
        public float Radius { get => radius; set => Change(ref radius, value); }

        /// <summary>In metres. It counts as twice the radius if it is less.</summary>
        public float Height { get => height; set => Change(ref height, value); }

        /// <summary>In metres. It is kept between twice the radius and the height.</summary>
        public float CrouchHeight { get => crouchHeight; set => Change(ref crouchHeight, value); }

        /// <summary>In kg.</summary>
        public float Mass { get => mass; set => Change(ref mass, value); }

        /// <summary>The steepest slope that it stands on, in degrees up to 85.</summary>
        public float MaxSlope { get => maxSlope; set => Change(ref maxSlope, value); }

        /// <summary>The highest step that it climbs, in metres.</summary>
        public float StepHeight { get => stepHeight; set => Change(ref stepHeight, value); }

        /// <summary>The farthest that it follows the ground down in one step, in metres.</summary>
        public float SnapDistance { get => snapDistance; set => Change(ref snapDistance, value); }

        /// <summary>The most that it applies to push a body or to resist one, in newtons.</summary>
        public float PushForce { get => pushForce; set => Change(ref pushForce, value); }

        /// <summary>How quickly it steers off the ground, in m/s².</summary>
        public float AirAcceleration { get => airAcceleration; set => Change(ref airAcceleration, value); }

        /// <summary>Whether ground that turns also turns it.</summary>
        public bool TurnsWithGround { get => turnsWithGround; set => Change(ref turnsWithGround, value); }

        /// <summary>Two colliders meet if each has the other's layer here.</summary>
        public LayerMask CollidesWith { get => collidesWith; set => Change(ref collidesWith, value); }

        /// <summary>How it tries to move over the ground, in m/s and world axes. It holds until it is
        /// changed.</summary>
        public Vector3 WalkVelocity { get => walk; set => Steer(ref walk, value); }

        /// <summary>Whether it tries to crouch. It stands up again only where it fits.</summary>
        public bool Crouches { get => crouches; set => Steer(ref crouches, value); }

        /// <summary>Whether it has no weight and no ground, as on a ladder or in water.</summary>
        public bool Flies { get => flies; set => Steer(ref flies, value); }

        /// <summary>Its ground and stance, as the last step left them.</summary>
        public CharacterState State => IsReady ? Core.GetCharacterState(Handle) : default;

        /// <summary>Whether it stands, and so can walk and jump.</summary>
        public bool IsGrounded => State.Footing == Footing.Ground;

        /// <summary>What is under its feet.</summary>
        public DolmenTarget Ground => IsReady ? Home.Find(State.GroundCollider) : default;

        /// <summary>Has the next step jump at a speed in m/s, if it is on the ground.</summary>
        public void Jump(float speed)
        {
            if (IsReady)
            {
                SendInput(speed);
            }
        }

        private protected override BodyId Add(World world, in WorldPose pose)
        {
            BodyId body = world.AddCharacter(Describe(), pose);
            ColliderId[] colliders = null;
            capsule = world.ListColliders(body, ref colliders)[0];
            return body;
        }

        private protected override void Configure()
        {
            Home.Router.Add(capsule, new DolmenTarget(null, this));
            Home.Router.Listen(capsule, WantedStays);
            outline = null;
            TrackTransform();
            Core.SetCharacterDef(Handle, Describe());
            ColliderDef def = Core.GetDef(capsule);
            Filter(ref def, Home, collidesWith, ColliderOptions.None);
            Core.SetDef(capsule, def);
            SendInput(null);
        }

        private protected override void Remove()
        {
            Home.Router.Retire(capsule);
            base.Remove();
        }

        private protected override void Edited()
        {
            outline = null;
            base.Edited();
        }

        private CharacterDef Describe()
        {
            CharacterDef def = CharacterDef.Default;
            def.Radius = radius;
            def.Height = Mathf.Max(height, 2 * radius);
            def.CrouchHeight = Mathf.Clamp(crouchHeight, 2 * radius, def.Height);
            def.Mass = mass;
            def.MaxSlope = maxSlope * Mathf.Deg2Rad;
            def.StepHeight = Mathf.Min(stepHeight, def.Height);
            def.SnapDistance = snapDistance;
            def.PushForce = pushForce;
            def.AirAcceleration = airAcceleration;
            def.TurnsWithGround = turnsWithGround;
            return def;
        }

        private void Steer<T>(ref T field, T value)
        {
            field = value;
            if (Home is not null)
            {
                SendInput(null);
            }
        }

        // A jump that no step has taken yet stays.
        private void SendInput(float? jumpSpeed)
        {
            CharacterInput input = Core.GetCharacterInput(Handle);
            input.Velocity = walk;
            input.IsCrouching = crouches;
            input.IsFlying = flies;
            input.JumpSpeed = jumpSpeed ?? input.JumpSpeed;
            Core.SetCharacterInput(Handle, input);
        }

        private void OnDrawGizmosSelected()
        {
            if (outline == null)
            {
                CharacterDef def = Describe();
                ColliderDef place = ColliderDef.Default;
                place.Frame.Position.Y = def.Height / 2;
                using Geometry geometry = Shapes.Capsule(def.Radius, def.Height);
                outline = Shapes.Outline(geometry, place);
            }
            Outlines.Draw(outline, Matrix4x4.TRS(transform.position, transform.rotation, Vector3.one));
        }
    }
}
