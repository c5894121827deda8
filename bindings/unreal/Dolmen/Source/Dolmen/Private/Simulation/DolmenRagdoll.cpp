#include "DolmenRagdoll.h"

#include "DolmenJoints.h"

namespace DolmenSimulation {
namespace {

struct FMadeLimb {
    DolmenBody Body = {};
    DolmenCollider Collider = {};
};

/** The library's swing stays under half a turn. */
constexpr double WidestSwing = 179;

void AddLink(FScene& Scene, const FRagdollPlan& Plan, const FRagdollPlan::FLink& Link, DolmenBody Parent,
             DolmenBody Child) {
    FJointOptions Options;
    Options.Kind = DOLMEN_JOINT_SIX_AXIS;
    Options.BreakForce = Link.BreakForce;
    Options.BreakTorque = Link.BreakTorque;
    Options.bCollideConnected = Link.bCollideConnected;
    for (uint32_t Axis = 0; Axis < Link.Ranges.size(); ++Axis) {
        if (Link.Ranges[Axis] == 0.0) Options.LockedAxes |= 1u << Axis;
    }
    const DolmenJoint Joint = AddJoint(Scene, {Parent, Plan.Bones[Link.ParentBone].Pose * Link.InParent, {}},
                                       {Child, Plan.Bones[Link.ChildBone].Pose * Link.InChild, {}}, Options, nullptr);
    for (uint32_t Axis = 0; Joint.id && Axis < Link.Ranges.size(); ++Axis) {
        const std::optional<double> Range = Link.Ranges[Axis];
        if (Range == 0.0) continue;
        FAxisOptions Settings;
        Settings.bHasLimit = Range.has_value();
        Settings.Upper = Axis > DOLMEN_AXIS_ANGULAR_X ? std::min(Range.value_or(0), WidestSwing) : Range.value_or(0);
        Settings.Lower = -Settings.Upper;
        if (Axis >= DOLMEN_AXIS_ANGULAR_X) Settings.Friction = Plan.Friction * GetBodyMass(Scene, Child);
        SetJointAxis(Scene, Joint, Axis, Settings);
    }
}

} // namespace

bool FRagdoll::Create(FScene& Scene, const FRagdollPlan& Plan) {
    Destroy(Scene);
    std::vector<FMadeLimb> Made(Plan.Bones.size());
    for (const FRagdollPlan::FLimb& Limb : Plan.Limbs) {
        if (!Limb.Shape || Limb.Bone >= Made.size() || Made[Limb.Bone].Body.id) continue;
        const DolmenBody Body = AddBody(Scene, Plan.Bones[Limb.Bone].Pose, Limb.Body, Limb.Owner);
        if (!Body.id) continue;
        Made[Limb.Bone] = {Body, AddCollider(Scene, Body, Limb.Shape, {{}, Limb.Scale}, Limb.Collider, Limb.Owner)};
        SetBodyVelocity(Scene, Body, {Plan.Velocity, {}});
        Bodies.push_back(Body);
    }
    if (Bodies.empty()) return false;

    const auto Find = [&](size_t Bone) { return Bone < Made.size() ? Made[Bone] : FMadeLimb{}; };
    for (const FRagdollPlan::FLink& Link : Plan.Links) {
        const DolmenBody Parent = Find(Link.ParentBone).Body, Child = Find(Link.ChildBone).Body;
        if (Parent.id && Child.id) AddLink(Scene, Plan, Link, Parent, Child);
    }
    for (const auto& [First, Second] : Plan.IgnoredPairs) {
        const DolmenCollider One = Find(First).Collider, Other = Find(Second).Collider;
        if (One.id && Other.id) dolmen_world_set_pair_ignored(Scene.Join(), One, Other, 1);
    }

    const auto HasBody = [](const FMadeLimb& Limb) { return Limb.Body.id != 0; };
    const DolmenBody Root = std::find_if(Made.begin(), Made.end(), HasBody)->Body;
    for (const FRagdollPlan::FBone& Bone : Plan.Bones) {
        DolmenBody Body = Made[Bones.size()].Body;
        if (!Body.id) Body = BodyOf(static_cast<size_t>(Bone.Parent));
        if (!Body.id) Body = Root;
        Bones.push_back({Body, Inverse(Scene.Records.Bodies.Find(Body.id)->Shown) * Bone.Pose});
    }
    return true;
}

void FRagdoll::Destroy(FScene& Scene) {
    for (const DolmenBody Body : Bodies) RemoveBody(Scene, Body);
    *this = {};
}

std::vector<FPose> FRagdoll::GetShownPoses(FScene& Scene) const {
    std::vector<FPose> Poses;
    Poses.reserve(Bones.size());
    for (const FCarriedBone& Bone : Bones) {
        const FBodyRecord* Record = Scene.Records.Bodies.Find(Bone.Body.id);
        Poses.push_back(Record ? Record->Shown * Bone.InBody : FPose{});
    }
    return Poses;
}

} // namespace DolmenSimulation
