// The scene of ../scene.c, call for call. It checks the outcome and prints the world's hash.
using System;
using Dolmen;

const int Cubes = 3, Steps = 128;

Library.CheckUnwinding();

WorldDef worldDef = WorldDef.Default;
worldDef.Gravity.Y = -8;
using World world = World.Create(worldDef);
using Geometry slab = Geometry.CreateBox(16, 0.5f, 16);
using Geometry cube = Geometry.CreateBox(0.5f, 0.5f, 0.5f);
using Geometry sphere = Geometry.CreateSphere(0.25f);

BodyId top = Add(BodyKind.Static, slab, 0, -0.5);
for (int i = 0; i < Cubes; i++)
{
    top = Add(BodyKind.Dynamic, cube, 0.0625 * i, 0.625 + (1.125 * i));
}
BodyId ball = Add(BodyKind.Dynamic, sphere, 8, 64);
BodyId bob = Add(BodyKind.Dynamic, sphere, -4, 4);

JointDef pivot = JointDef.Default;
pivot.Kind = JointKind.Ball;
pivot.BodyB = bob;
pivot.FrameA.Position = new Vec3(-6, 4, 0);
pivot.FrameB.Position.X = -2;
world.AddJoint(pivot);

double leftmost = 0;
for (int step = 0; step < Steps; step++)
{
    world.Step(1f / 64);
    leftmost = Math.Min(leftmost, world.GetPose(bob).Position.X);
}

Point end = world.GetPose(bob).Position;
Expect("the height of the ball, 64 - g t^2 / 2,", world.GetPose(ball).Position.Y, 48, 0.13);
Expect("the length of the pendulum", Math.Sqrt(Math.Pow(end.X + 6, 2) + Math.Pow(end.Y - 4, 2)), 2, 0.002);
Expect("the far end of its swing", leftmost, -8, 0.02);

Hit hit = world.CastRay(new WorldRay(new Point(0, 10, 0), new Vec3(0, -1, 0), 20));
Expect("whether a ray hits the top cube", hit.Body == top ? 1 : 0, 1, 0);
Expect("the height of the stack", 10 - hit.Distance, Cubes, 0.02);
try
{
    world.Step(-1);
    throw new InvalidOperationException("a backward step was taken");
}
catch (DolmenException error) when (error.Status == Status.OutOfRange)
{
    Console.WriteLine($"hash {world.GetHash():x16}");
}

BodyId Add(BodyKind kind, Geometry geometry, double x, double y)
{
    BodyDef bodyDef = BodyDef.Default;
    bodyDef.Kind = kind;
    bodyDef.Pose.Position = new Point(x, y, 0);
    BodyId body = world.AddBody(bodyDef);
    ColliderDef colliderDef = ColliderDef.Default;
    colliderDef.Geometry = geometry;
    world.AddCollider(body, colliderDef);
    return body;
}

static void Expect(string what, double found, double expected, double tolerance)
{
    if (!(Math.Abs(found - expected) <= tolerance))
    {
        throw new InvalidOperationException($"{what} is {found}; expected {expected}");
    }
}
