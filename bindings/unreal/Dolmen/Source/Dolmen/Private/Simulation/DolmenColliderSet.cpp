#include "DolmenColliderSet.h"

#include "DolmenBodies.h"

#include <utility>

namespace DolmenSimulation {
namespace {

// Games hide things by scaling them to nothing.
bool IsHidden(const FColliderPlan::FInstance& Instance) {
    const FVec& Scale = Instance.Placement.Scale;
    return std::min({std::abs(Scale.X), std::abs(Scale.Y), std::abs(Scale.Z)}) < 1e-4;
}

bool IsSame(const FColliderPlacement& A, const FColliderPlacement& B) {
    return Norm(A.Pose.Location - B.Pose.Location) == 0 && Norm(A.Scale - B.Scale) == 0 &&
           AngleBetween(A.Pose.Rotation, B.Pose.Rotation) < 1e-9;
}

} // namespace

void FColliderSet::Update(FScene& Scene, const FColliderPlan& Plan) {
    if (!CanKeepColliders(Scene, Plan)) {
        Clear(Scene);
        if (!Plan.Shape || Plan.Instances.empty()) return;
        FBodyOptions Options;
        Options.Kind = Plan.bIsMovable ? DOLMEN_BODY_KINEMATIC : DOLMEN_BODY_STATIC;
        bOwnsBody = !Plan.Body.id;
        Body = bOwnsBody ? AddBody(Scene, Plan.Pose, Options, nullptr) : Plan.Body;
        bIsMovable = Plan.bIsMovable;
        Shape = Plan.Shape;
        Density = Plan.Options.Density;
    } else if (bOwnsBody) {
        MoveBody(Scene, Body, Plan.Pose, false);
    }

    for (; Placed.size() > Plan.Instances.size(); Placed.pop_back()) RemoveCollider(Scene, Placed.back().Collider);
    Placed.resize(Plan.Instances.size());
    for (size_t Index = 0; Index < Placed.size(); ++Index) {
        const FColliderPlan::FInstance& Instance = Plan.Instances[Index];
        auto& [Collider, Placement] = Placed[Index];
        if (IsHidden(Instance)) {
            RemoveCollider(Scene, std::exchange(Collider, DolmenCollider{}));
        } else if (!Collider.id) {
            Collider = AddCollider(Scene, Body, Shape, Instance.Placement, Plan.Options, Instance.Owner);
        } else {
            SetColliderOptions(Scene, Collider, Plan.Options, Instance.Owner);
            if (!IsSame(Placement, Instance.Placement)) PlaceCollider(Scene, Collider, Shape, Instance.Placement);
        }
        Placement = Instance.Placement;
    }
}

void FColliderSet::Clear(FScene& Scene) {
    if (bOwnsBody) {
        RemoveBody(Scene, Body);
    } else {
        for (const FPlaced& Instance : Placed) RemoveCollider(Scene, Instance.Collider);
    }
    *this = {};
}

bool FColliderSet::CanKeepColliders(FScene& Scene, const FColliderPlan& Plan) const {
    const bool bKeepsBody = bOwnsBody ? !Plan.Body.id && Plan.bIsMovable == bIsMovable : Plan.Body.id == Body.id;
    return bKeepsBody && Scene.Records.Bodies.Find(Body.id) && Plan.Shape.Geometry == Shape.Geometry &&
           Plan.Options.Density == Density;
}

} // namespace DolmenSimulation
