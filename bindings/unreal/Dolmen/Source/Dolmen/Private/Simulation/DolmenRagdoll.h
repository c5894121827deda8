// A skeleton whose bones follow bodies, as a physics asset describes them.
#pragma once

#include "DolmenBodies.h"
#include "DolmenColliders.h"

#include <array>

namespace DolmenSimulation {

struct FRagdollPlan {
    struct FBone {
        /** An earlier bone, or -1. */
        int Parent = -1;
        /** In the world. */
        FPose Pose;
    };

    /** A body, at its bone's pose. */
    struct FLimb {
        size_t Bone = 0;
        FSharedShape Shape;
        FVec Scale = {1, 1, 1};
        FBodyOptions Body;
        FColliderOptions Collider;
        FOwnerPtr Owner;
    };

    struct FLink {
        size_t ParentBone = 0, ChildBone = 0;
        FPose InParent, InChild;
        /** How far each of the six axes moves either way, in cm or degrees. With none it is free, and with 0 locked. */
        std::array<std::optional<double>, 6> Ranges;
        /** 0 for never. */
        double BreakForce = 0, BreakTorque = 0;
        bool bCollideConnected = false;
    };

    std::vector<FBone> Bones;
    std::vector<FLimb> Limbs;
    std::vector<FLink> Links;
    /** Bones whose bodies pass through each other. */
    std::vector<std::pair<size_t, size_t>> IgnoredPairs;
    FVec Velocity;
    /** The torque that it takes to bend a joint, for each kg of its child, in cm²/s². */
    double Friction = 0;
};

class FRagdoll {
public:
    /** What names a bone with no body is left out. It returns false if no body could be made. */
    bool Create(FScene& Scene, const FRagdollPlan& Plan);
    void Destroy(FScene& Scene);

    /** The body that carries a bone: its own, or else the nearest above, or else the first. */
    DolmenBody BodyOf(size_t Bone) const { return Bone < Bones.size() ? Bones[Bone].Body : DolmenBody{}; }
    const std::vector<DolmenBody>& GetBodies() const { return Bodies; }
    /** Each bone in the world, as this frame shows it. It does not wait for a step. */
    std::vector<FPose> GetShownPoses(FScene& Scene) const;

private:
    struct FCarriedBone {
        DolmenBody Body = {};
        FPose InBody;
    };

    std::vector<FCarriedBone> Bones;
    std::vector<DolmenBody> Bodies;
};

} // namespace DolmenSimulation
