using System;
using System.Collections.Generic;
using UnityEngine;

namespace Dolmen
{
    /// <summary>A shape. It belongs to the nearest body or character on its object or above, and is static without one.
    /// The transform's scale applies exactly, so a stretched sphere is an ellipsoid.</summary>
    public abstract class DolmenCollider : DolmenEntity
    {
        // A scale of 0 leaves a shape this thick, in metres, so that it keeps its contacts and can grow again.
        private const float LeastThickness = 1e-4f;

        private readonly List<ColliderWatcher.Node> watched = new();

        [SerializeField, Tooltip("A trigger has no mass and stops nothing, but reports what enters and leaves it.")]
        private bool isTrigger;

        [SerializeField, Tooltip("If there is one, it replaces the friction and restitution below.")]
        private DolmenMaterial material;

        [SerializeField, Min(0), Tooltip("A pair takes the geometric mean.")]
        private float friction = 0.6f;

        [SerializeField, Range(0, 1)]
        [Tooltip("The share of an impact's speed that comes back. A pair takes the larger.")]
        private float restitution;

        [SerializeField, Min(0), Tooltip("In kg/m³. In a body with its own mass, it only says how that is spread.")]
        private float density = 1000;

        [SerializeField, Tooltip("Two colliders meet if each has the other's layer here.")]
        private LayerMask collidesWith = ~0;

        [NonSerialized]
        private DolmenActor actor;
        private BodyId body;
        private bool isShapeCurrent;
        private float leastScale;
        private MaterialTable.Entry heldMaterial;
        private Vec3[] outline;

        private protected DolmenCollider()
        {
        }

        /// <summary>The collider in <see cref="DolmenWorld.Core"/>, or null. It changes when this is enabled again, or
        /// passes to another body.</summary>
        public ColliderId Id => IsReady ? Handle : default;

        /// <summary>The body or character that it belongs to, or null.</summary>
        public DolmenActor Actor => IsReady ? actor : null;

        /// <summary>A trigger has no mass and stops nothing, but reports what enters and leaves it.</summary>
        public bool IsTrigger { get => isTrigger; set => Change(ref isTrigger, value); }

        /// <summary>If not null, it replaces <see cref="Friction"/> and <see cref="Restitution"/>.</summary>
        public DolmenMaterial Material { get => material; set => Change(ref material, value); }

        /// <summary>The coefficient of friction. A pair takes the geometric mean.</summary>
        public float Friction { get => friction; set => Change(ref friction, value); }

        /// <summary>The share of an impact's speed that comes back, from 0 to 1. A pair takes the larger.</summary>
        public float Restitution { get => restitution; set => Change(ref restitution, value); }

        /// <summary>In kg/m³. In a body with its own mass, it only says how that is spread.</summary>
        public float Density { get => density; set => Change(ref density, value); }

        /// <summary>Two colliders meet if each has the other's layer here.</summary>
        public LayerMask CollidesWith { get => collidesWith; set => Change(ref collidesWith, value); }

        internal ColliderId Handle { get; private set; }

        private protected override Stage Stage => Stage.Collider;

        // Static batching replaces a filter's mesh with one that holds many objects, in the world's space.
        private protected bool IsBatched => TryGetComponent(out Renderer drawn) && drawn.isPartOfStaticBatch;

        private protected Mesh UnbatchedMesh =>
            TryGetComponent(out MeshFilter filter) && !IsBatched ? filter.sharedMesh : null;

        // The pose of the shape's owner in the world.
        private protected virtual Frame Pose => Frame.Of(transform);

        /// <inheritdoc/>
        public override void Refresh() => Edited();

        /// <summary>Has this and another collider pass through each other, or meet again. It lasts while both keep
        /// their <see cref="Id"/>.</summary>
        public void Ignore(DolmenCollider other, bool isIgnored = true)
        {
            if (other == null || !IsReady || other.Home != Home)
            {
                throw new InvalidOperationException("Both colliders must be enabled, and in one world.");
            }
            Core.SetPairIgnored(Handle, other.Handle, isIgnored);
        }

        /// <summary>Sizes it to the mesh of the object's <c>MeshFilter</c>, as adding it in the editor does. It returns
        /// false if there is no such mesh.</summary>
        public bool FitToMesh()
        {
            Mesh mesh = UnbatchedMesh;
            if (mesh != null)
            {
                Fit(mesh);
            }
            return mesh != null;
        }

        private protected virtual void Fit(Mesh mesh)
        {
        }

        // A handle for the caller to dispose.
        private protected abstract Geometry CreateGeometry();

        // `owner` is `Pose` as the body sees it.
        private protected abstract void Place(ref ColliderDef def, in Frame owner, Vector3 scale);

        private protected virtual Geometry AcquireGeometry() => CreateGeometry();

        private protected virtual void ReleaseGeometry(Geometry geometry) => geometry.Dispose();

        private protected void Reshape<T>(ref T field, T value)
        {
            field = value;
            Edited();
        }

        private protected override void Edited()
        {
            isShapeCurrent = false;
            outline = null;
            base.Edited();
        }

        private protected sealed override bool Synchronize()
        {
            DolmenActor owner = DolmenActor.Above(transform);
            DolmenWorld world = owner != null ? owner.Home : FindWorld();
            if (world == null)
            {
                return false;
            }
            if (world != Home || owner != actor)
            {
                Leave();
            }
            ColliderDef def = Home is null ? ColliderDef.Default : Core.GetDef(Handle);
            Geometry geometry = Home is null || !isShapeCurrent ? AcquireGeometry() : default;
            try
            {
                def.Geometry = geometry;
                leastScale = geometry.IsNull ? leastScale : Shapes.ScaleToSpan(geometry, LeastThickness);
                Describe(ref def, world, owner);
                if (Home is null)
                {
                    Add(world, owner, def);
                }
                else
                {
                    Rewrite(def);
                }
            }
            finally
            {
                ReleaseGeometry(geometry);
            }
            isShapeCurrent = true;
            Home.Router.Listen(Handle, WantedStays | (owner is null ? Stays.None : owner.WantedStays));
            Home.Watcher.Watch(this, owner is null ? null : owner.transform, watched);
            ApplyMaterial();
            if (TryGetComponent(out DolmenFluid fluid))
            {
                fluid.MarkChanged();
            }
            owner?.CollidersChanged();
            return true;
        }

        private protected override void Remove()
        {
            Home.Router.Retire(Handle);
            Home.Watcher.Unwatch(this, watched);
            Home.Materials.Swap(ref heldMaterial, null);
            if (actor is null)
            {
                Core.RemoveBody(body);
            }
            else
            {
                actor.Dependents.Remove(this);
                actor.CollidersChanged();
                Core.RemoveCollider(Handle);
            }
            Handle = default;
            actor = null;
        }

        private protected virtual void DrawOutline()
        {
            if (outline == null)
            {
                // A shape that cannot be made is reported once, and not on every repaint.
                outline = Array.Empty<Vec3>();
                ColliderDef place = ColliderDef.Default;
                Place(ref place, Placement.Identity, Vector3.one);
                using Geometry geometry = CreateGeometry();
                outline = Shapes.Outline(geometry, place);
            }
            Outlines.Draw(outline, Matrix4x4.TRS(transform.position, transform.rotation, transform.lossyScale));
        }

        private void Describe(ref ColliderDef def, DolmenWorld world, DolmenActor owner)
        {
            def.Friction = friction;
            def.Restitution = restitution;
            def.Density = owner is DolmenCharacter ? 0 : density;
            ColliderOptions options = owner is null ? ColliderOptions.None : owner.WantedEvents;
            Filter(ref def, world, collidesWith, options | (isTrigger ? ColliderOptions.Sensor : 0));
            Frame pose = owner is null ? Placement.Identity : Placement.Within(Frame.Of(owner.transform), Pose);
            Place(ref def, pose, Placement.AtLeast(transform.lossyScale, leastScale));
        }

        // A number that a script gave it through the library stays until the asset changes.
        private void ApplyMaterial()
        {
            MaterialTable.Entry before = heldMaterial;
            Home.Materials.Swap(ref heldMaterial, material);
            if (heldMaterial != before)
            {
                ColliderDef def = Core.GetDef(Handle);
                def.Material = heldMaterial?.Number ?? Library.NoMaterial;
                Core.SetDef(Handle, def);
            }
        }

        private void Add(DolmenWorld world, DolmenActor owner, in ColliderDef def)
        {
            body = owner is null ? AddStaticBody(world.Handle) : owner.Handle;
            try
            {
                Handle = world.Handle.AddCollider(body, def);
            }
            catch (DolmenException) when (owner is null)
            {
                world.Handle.RemoveBody(body);
                throw;
            }
            actor = owner;
            actor?.Dependents.Add(this);
            world.Router.Add(Handle, new DolmenTarget(this, actor));
            Joined(world);
        }

        private BodyId AddStaticBody(World world)
        {
            BodyDef def = BodyDef.Default;
            def.Kind = BodyKind.Static;
            def.Pose = Placement.Widen(Pose);
            return world.AddBody(def);
        }

        private void Rewrite(in ColliderDef def)
        {
            Core.SetDef(Handle, def);
            if (actor is null)
            {
                Core.SetPose(body, Placement.Widen(Pose));
            }
        }

        // The editor calls this when the component is added.
        [ContextMenu("Fit to Mesh")]
        private protected void Reset() => FitToMesh();

        private void OnDrawGizmosSelected() => DrawOutline();
    }
}
