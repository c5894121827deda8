// The colliders that one component of the host gives.
#pragma once

#include "DolmenColliders.h"

namespace DolmenSimulation {

/** What a component should give now. */
struct FColliderPlan {
    struct FInstance {
        /** Relative to the body, or to `Pose`. */
        FColliderPlacement Placement;
        FOwnerPtr Owner;
    };

    FSharedShape Shape;
    FColliderOptions Options;
    std::vector<FInstance> Instances;
    /** With none, the set has a body of its own at `Pose`: kinematic if `bIsMovable`, and static if not. */
    DolmenBody Body = {};
    FPose Pose;
    bool bIsMovable = false;
};

class FColliderSet {
public:
    /** Where the shape and the body stay, so do the colliders, with their contacts and overlaps. */
    void Update(FScene& Scene, const FColliderPlan& Plan);
    void Clear(FScene& Scene);

    /** Null if the colliders are on another body. */
    DolmenBody GetOwnBody() const { return bOwnsBody ? Body : DolmenBody{}; }
    DolmenCollider GetFirstCollider() const { return Placed.empty() ? DolmenCollider{} : Placed[0].Collider; }

private:
    struct FPlaced {
        /** Null while the instance is hidden. */
        DolmenCollider Collider = {};
        FColliderPlacement Placement;
    };

    bool CanKeepColliders(FScene& Scene, const FColliderPlan& Plan) const;

    DolmenBody Body = {};
    bool bOwnsBody = false;
    bool bIsMovable = false;
    FSharedShape Shape;
    double Density = 0;
    std::vector<FPlaced> Placed;
};

} // namespace DolmenSimulation
