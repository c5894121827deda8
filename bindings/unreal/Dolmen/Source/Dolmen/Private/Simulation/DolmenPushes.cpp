#include "DolmenPushes.h"

#include "DolmenBodies.h"

#include <set>

namespace DolmenSimulation {
namespace {

/** A surface within 45 degrees of level is a floor or a ceiling. */
constexpr double LeastSidewaysShare = 0.7;

bool IsDynamic(FScene& Scene, DolmenBody Body) {
    DolmenBodyDef Def;
    return dolmen_body_get_def(Scene.ForReading(), Body, &Def, sizeof Def) == DOLMEN_OK &&
        Def.kind == DOLMEN_BODY_DYNAMIC;
}

/** The change of a point's speed along a direction, for each unit of impulse there. */
double FindInverseMass(FScene& Scene, DolmenBody Body, const FVec& Arm, const FVec& Direction) {
    DolmenMass Mass = {};
    DolmenPose Pose = {};
    dolmen_body_get_mass(Scene.Join(), Body, &Mass);
    dolmen_body_get_pose(Scene.Join(), Body, &Pose);
    const FTurn Axes = FromSI(Pose).Rotation * FromSI(DolmenPose{{}, Mass.inertia_rotation}).Rotation;
    const FVec Lever = Inverse(Axes) * Cross(Arm, Direction), Inertia = FromSI(Mass.inertia, Unit::Torque);
    return 1 / Mass.mass + Dot(Lever * Lever, {1 / Inertia.X, 1 / Inertia.Y, 1 / Inertia.Z});
}

} // namespace

int PushRadially(FScene& Scene, DolmenBody Body, const FRadialPush& Push) {
    if (!IsDynamic(Scene, Body)) return 0;
    const FVec Away = GetCenterOfMass(Scene, Body) - Push.Origin;
    const double Distance = Norm(Away);
    if (!(Distance > 0 && Distance < Push.Radius)) return 0;
    const double Share = Push.bFallsOff ? 1 - Distance / Push.Radius : 1;
    const FVec Load = Away * (Push.Strength * Share * (Push.bIgnoresMass ? GetBodyMass(Scene, Body) : 1) / Distance);
    if (Push.bIsForce) {
        Scene.AddLoad({Body, Load, {}, {}});
    } else {
        AddImpulse(Scene, Body, Load);
    }
    return 1;
}

int PushRadially(FScene& Scene, const FSceneFilter& Filter, const FRadialPush& Push) {
    if (!(Push.Radius > 0)) return 0;
    std::set<uint64_t> Seen;
    int Count = 0;
    for (const FSceneHit& Hit : OverlapShape(Scene, MakeSphereShape(Push.Radius), {Push.Origin, {}}, Filter)) {
        if (Seen.insert(Hit.Body.id).second) Count += PushRadially(Scene, Hit.Body, Push);
    }
    return Count;
}

void PushAside(FScene& Scene, DolmenBody Body, const FWalkerHit& Hit) {
    Scene.Join();
    const FBodyRecord* Record = Scene.Records.Bodies.Find(Body.id);
    const FVec Sideways = Hit.Normal - Hit.Up * Dot(Hit.Normal, Hit.Up);
    if (!Record || Record->Kind != DOLMEN_BODY_DYNAMIC || Norm(Sideways) < LeastSidewaysShare) return;
    const FVec Direction = Sideways * std::copysign(1 / Norm(Sideways), Dot(Sideways, Hit.ImpactPoint - Hit.Center));

    // The sweep met the body where it is shown, which is up to a step behind.
    const FVec Point = (Record->Current * Inverse(Record->Shown) * FPose{Hit.ImpactPoint, {}}).Location;
    const FVec Arm = Point - GetCenterOfMass(Scene, Body);
    const FBodyVelocity Velocity = GetBodyVelocity(Scene, Body);
    const double Lag =
        Dot(Hit.WantedVelocity - Velocity.Linear - Cross(Velocity.Angular * Unit::Angle, Arm), Direction);
    const double Impulse = std::min(Lag / FindInverseMass(Scene, Body, Arm, Direction), Hit.MaxForce * Hit.Seconds);
    if (Impulse > 0) AddImpulse(Scene, Body, Direction * Impulse, Point);
}

} // namespace DolmenSimulation
