#include "DolmenPhysicsAsset.h"

#include "Components/SkeletalMeshComponent.h"
#include "DolmenCollision.h"
#include "DolmenRagdollComponent.h"
#include "GameFramework/Actor.h"
#include "PhysicsEngine/PhysicsAsset.h"
#include "PhysicsEngine/PhysicsConstraintTemplate.h"
#include "PhysicsEngine/SkeletalBodySetup.h"

namespace {

/** A bone that the mesh lacks gets an index that no bone has. */
size_t FindBone(const USkeletalMeshComponent& Mesh, FName Name) { return static_cast<size_t>(Mesh.GetBoneIndex(Name)); }

std::optional<double> ToRange(ELinearConstraintMotion Motion, double Limit) {
    return Motion == LCM_Free ? std::optional<double>() : Motion == LCM_Locked ? 0.0 : Limit;
}

std::optional<double> ToRange(EAngularConstraintMotion Motion, double Limit) {
    return Motion == ACM_Free ? std::optional<double>() : Motion == ACM_Locked ? 0.0 : Limit;
}

Sim::FRagdollPlan::FLink ReadConstraint(const FConstraintInstance& Joint, const USkeletalMeshComponent& Mesh) {
    using DolmenConvert::ToSim;
    const auto ScaleOf = [&](FName Bone) { return ToSim(Mesh.GetBoneTransform(Mesh.GetBoneIndex(Bone)).GetScale3D()); };
    Sim::FRagdollPlan::FLink Link;
    Link.ChildBone = FindBone(Mesh, Joint.ConstraintBone1);
    Link.ParentBone = FindBone(Mesh, Joint.ConstraintBone2);
    Link.InChild = ToSim(Joint.GetRefFrame(EConstraintFrame::Frame1));
    Link.InParent = ToSim(Joint.GetRefFrame(EConstraintFrame::Frame2));
    Link.InChild.Location = Link.InChild.Location * ScaleOf(Joint.ConstraintBone1);
    Link.InParent.Location = Link.InParent.Location * ScaleOf(Joint.ConstraintBone2);
    Link.InParent.Rotation = Link.InParent.Rotation * ToSim(Joint.AngularRotationOffset.Quaternion());
    Link.Ranges = {ToRange(Joint.GetLinearXMotion(), Joint.GetLinearLimit()),
                   ToRange(Joint.GetLinearYMotion(), Joint.GetLinearLimit()),
                   ToRange(Joint.GetLinearZMotion(), Joint.GetLinearLimit()),
                   ToRange(Joint.GetAngularTwistMotion(), Joint.GetAngularTwistLimit()),
                   ToRange(Joint.GetAngularSwing2Motion(), Joint.GetAngularSwing2Limit()),
                   ToRange(Joint.GetAngularSwing1Motion(), Joint.GetAngularSwing1Limit())};
    const FConstraintProfileProperties& Profile = Joint.ProfileInstance;
    if (Profile.bLinearBreakable) Link.BreakForce = Profile.LinearBreakThreshold;
    if (Profile.bAngularBreakable) Link.BreakTorque = Profile.AngularBreakThreshold;
    Link.bCollideConnected = !Profile.bDisableCollision;
    return Link;
}

Sim::FRagdollPlan::FLimb ReadBody(USkeletalBodySetup& Setup, const USkeletalMeshComponent& Mesh,
                                  UDolmenRagdollComponent& Owner, FDolmenCollision& Collision) {
    const int32 Bone = Mesh.GetBoneIndex(Setup.BoneName);
    constexpr bool bMustBeSolid = true;
    Sim::FRagdollPlan::FLimb Limb;
    Limb.Bone = static_cast<size_t>(Bone);
    Limb.Shape = Collision.Shapes.Get(Setup, bMustBeSolid);
    Limb.Scale = DolmenConvert::ToSim(Mesh.GetBoneTransform(Bone).GetScale3D());
    Limb.Owner = DolmenConvert::MakeOwner(Owner, nullptr, Bone);
    Limb.Body.Mass = Setup.CalculateMass(&Mesh);
    Limb.Body.CenterOffset = DolmenConvert::ToSim(Setup.DefaultInstance.COMNudge) * Limb.Scale;
    Limb.Body.LinearDamping = Setup.DefaultInstance.LinearDamping;
    Limb.Body.AngularDamping = Setup.DefaultInstance.AngularDamping;
    Limb.Body.GravityScale = Setup.DefaultInstance.bEnableGravity ? 1.0 : 0.0;
    Limb.Collider.Responses = DolmenConvert::FindResponses(Owner.Settings.CollisionProfile.Name);
    if (Setup.CollisionReponse == EBodyCollisionResponse::BodyCollision_Disabled) Limb.Collider.Responses.Blocks = 0;
    Limb.Collider.Material = Collision.Materials.NumberOf(FDolmenMaterials::OrDefault(Setup.PhysMaterial));
    Limb.Collider.bReportHits = Owner.Settings.bReportHits;
    Limb.Collider.bReportContacts = Owner.Settings.bReportContacts;
    return Limb;
}

} // namespace

Sim::FRagdollPlan PlanDolmenRagdoll(const UPhysicsAsset& Asset, const USkeletalMeshComponent& Mesh,
                                    UDolmenRagdollComponent& Owner, FDolmenCollision& Collision) {
    Sim::FRagdollPlan Plan;
    Plan.Friction = Owner.Settings.JointFriction;
    if (const AActor* Actor = Mesh.GetOwner()) Plan.Velocity = DolmenConvert::ToSim(Actor->GetVelocity());
    for (int32 Bone = 0; Bone < Mesh.GetNumBones(); ++Bone) {
        Plan.Bones.push_back({Mesh.GetBoneIndex(Mesh.GetParentBone(Mesh.GetBoneName(Bone))),
                              DolmenConvert::ToSim(Mesh.GetBoneTransform(Bone))});
    }
    const auto HasBone = [&](FName Name) { return Mesh.GetBoneIndex(Name) != INDEX_NONE; };
    const auto& Setups = Asset.SkeletalBodySetups;
    for (int32 Index = 0; Index < Setups.Num(); ++Index) {
        USkeletalBodySetup* Setup = Setups[Index];
        if (!Setup || !HasBone(Setup->BoneName)) continue;
        Plan.Limbs.push_back(ReadBody(*Setup, Mesh, Owner, Collision));
        for (int32 Other = 0; Other < Index; ++Other) {
            if (!Setups[Other] || Asset.IsCollisionEnabled(Index, Other)) continue;
            Plan.IgnoredPairs.emplace_back(FindBone(Mesh, Setup->BoneName), FindBone(Mesh, Setups[Other]->BoneName));
        }
    }
    for (const UPhysicsConstraintTemplate* Template : Asset.ConstraintSetup) {
        if (!Template) continue;
        const FConstraintInstance& Joint = Template->DefaultInstance;
        if (!HasBone(Joint.ConstraintBone1) || !HasBone(Joint.ConstraintBone2)) continue;
        Plan.Links.push_back(ReadConstraint(Joint, Mesh));
    }
    return Plan;
}
