#include "DolmenRagdollComponent.h"

#include "Components/SkeletalMeshComponent.h"
#include "DolmenHost.h"
#include "DolmenPhysicsAsset.h"
#include "DolmenRagdollAnimation.h"
#include "DolmenRuntime.h"
#include "Engine/SkeletalMesh.h"
#include "PhysicsEngine/PhysicsAsset.h"

struct FDolmenActiveRagdoll {
    Sim::FRagdoll Bodies;
    TWeakObjectPtr<USkeletalMeshComponent> Mesh;
    /** Of each bone. Bodies have no scale, so it is kept from the start. */
    TArray<FVector> Scales;
    TArray<FName> Names;
    TArray<int32> Parents;

    // What the mesh gets back.
    bool bReplacedAnimation = false;
    EAnimationMode::Type AnimationMode = EAnimationMode::AnimationBlueprint;
    ETickingGroup TickGroup = TG_PrePhysics;
    EVisibilityBasedAnimTickOption TickOption = EVisibilityBasedAnimTickOption::AlwaysTickPoseAndRefreshBones;
};

bool UDolmenRagdollComponent::StartSimulating() {
    FDolmenRuntime* Runtime = FDolmenRuntime::FindFlushed(*this);
    if (IsSimulating() || !Runtime) return IsSimulating();
    USkeletalMeshComponent* Mesh = Cast<USkeletalMeshComponent>(GetAttachParent());
    const UPhysicsAsset* Asset = Settings.PhysicsAsset || !Mesh ? Settings.PhysicsAsset.Get() : Mesh->GetPhysicsAsset();
    const Sim::FRagdollPlan Plan =
        Mesh && Asset ? PlanDolmenRagdoll(*Asset, *Mesh, *this, Runtime->Collision) : Sim::FRagdollPlan();
    const TSharedPtr<FDolmenActiveRagdoll> Made = MakeShared<FDolmenActiveRagdoll>();
    if (!Made->Bodies.Create(Runtime->Scene, Plan)) {
        UE_LOG(LogDolmen, Warning, TEXT("%s needs to be attached to a skeletal mesh with a physics asset."),
            *GetPathName());
        return false;
    }
    for (int32 Bone = 0; Bone < Mesh->GetNumBones(); ++Bone) {
        Made->Scales.Add(Mesh->GetBoneTransform(Bone).GetScale3D());
        Made->Names.Add(Mesh->GetBoneName(Bone));
        Made->Parents.Add(Plan.Bones[static_cast<size_t>(Bone)].Parent);
    }
    Made->Mesh = Mesh;
    Made->bReplacedAnimation = Settings.bReplaceAnimation;
    Made->AnimationMode = Mesh->GetAnimationMode();
    Made->TickGroup = Mesh->PrimaryComponentTick.TickGroup;
    Made->TickOption = Mesh->VisibilityBasedAnimTickOption;
    Ragdoll = Made;

    // It then shows this frame's steps, and its bounds follow it while it is out of sight.
    Mesh->SetTickGroup(TG_PostPhysics);
    Mesh->VisibilityBasedAnimTickOption = EVisibilityBasedAnimTickOption::AlwaysTickPoseAndRefreshBones;
    if (Settings.bReplaceAnimation) {
        ReplacedAnimation = Mesh->GetAnimClass();
        Mesh->SetAnimInstanceClass(UDolmenRagdollAnimation::StaticClass());
    }
    return true;
}

void UDolmenRagdollComponent::StopSimulating() {
    const TSharedPtr<FDolmenActiveRagdoll> Ended = Ragdoll;
    if (!Ended.IsValid()) return;
    Ragdoll.Reset();
    if (FDolmenRuntime* Runtime = FDolmenRuntime::Find(*this)) Ended->Bodies.Destroy(Runtime->Scene);
    if (USkeletalMeshComponent* Mesh = Ended->Mesh.Get()) {
        Mesh->SetTickGroup(Ended->TickGroup);
        Mesh->VisibilityBasedAnimTickOption = Ended->TickOption;
        if (Ended->bReplacedAnimation) {
            Mesh->SetAnimInstanceClass(ReplacedAnimation);
            const EAnimationMode::Type Mode = Ended->AnimationMode;
            if (Mode != EAnimationMode::AnimationBlueprint) Mesh->SetAnimationMode(Mode);
        }
    }
    ReplacedAnimation = nullptr;
}

bool UDolmenRagdollComponent::IsSimulating() const { return Ragdoll.IsValid(); }

FPoseSnapshot UDolmenRagdollComponent::GetPose() const {
    FPoseSnapshot Pose;
    const TArray<FTransform> Bones = GetShownBones();
    const USkeletalMeshComponent* Mesh = Bones.Num() > 0 ? Ragdoll->Mesh.Get() : nullptr;
    if (!Mesh || !Mesh->GetSkeletalMeshAsset()) return Pose;
    for (int32 Bone = 0; Bone < Bones.Num(); ++Bone) {
        const int32 Parent = Ragdoll->Parents[Bone];
        Pose.LocalTransforms.Add(
            Bones[Bone].GetRelativeTransform(Parent == INDEX_NONE ? Mesh->GetComponentTransform() : Bones[Parent]));
    }
    Pose.BoneNames = Ragdoll->Names;
    Pose.SkeletalMeshName = Mesh->GetSkeletalMeshAsset()->GetFName();
    Pose.bIsValid = true;
    return Pose;
}

FTransform UDolmenRagdollComponent::GetBoneTransform(FName Bone) const {
    const TArray<FTransform> Bones = GetShownBones();
    const int32 Index = Bones.Num() > 0 ? Ragdoll->Names.Find(Bone) : int32{INDEX_NONE};
    return Bones.IsValidIndex(Index) ? Bones[Index] : GetComponentTransform();
}

void UDolmenRagdollComponent::AddImpulseAtLocation(FVector Impulse, FVector Location, FName Bone) {
    const DolmenBody Body = GetNativeBody(Bone);
    if (FDolmenRuntime* Runtime = Body.id ? FDolmenRuntime::Find(*this) : nullptr) {
        Sim::AddImpulse(Runtime->Scene, Body, DolmenConvert::ToSim(Impulse), DolmenConvert::ToSim(Location));
    }
}

void UDolmenRagdollComponent::SetAllLinearVelocity(FVector Velocity) {
    if (FDolmenRuntime* Runtime = IsSimulating() ? FDolmenRuntime::Find(*this) : nullptr) {
        for (const DolmenBody Body : Ragdoll->Bodies.GetBodies()) {
            Sim::SetLinearVelocity(Runtime->Scene, Body, DolmenConvert::ToSim(Velocity));
        }
    }
}

DolmenBody UDolmenRagdollComponent::GetNativeBody(FName Bone) const {
    return IsSimulating() ? Ragdoll->Bodies.BodyOf(static_cast<size_t>(Ragdoll->Names.Find(Bone))) : DolmenBody{};
}

void UDolmenRagdollComponent::BeginPlay() {
    if (Settings.bStartSimulating) StartSimulating();
    Super::BeginPlay();
}

void UDolmenRagdollComponent::EndPlay(const EEndPlayReason::Type EndPlayReason) {
    Super::EndPlay(EndPlayReason);
    StopSimulating();
}

void UDolmenRagdollComponent::OnComponentDestroyed(bool bDestroyingHierarchy) {
    StopSimulating();
    Super::OnComponentDestroyed(bDestroyingHierarchy);
}

TArray<FTransform> UDolmenRagdollComponent::GetShownBones() const {
    TArray<FTransform> Bones;
    if (FDolmenRuntime* Runtime = IsSimulating() ? FDolmenRuntime::Find(*this) : nullptr) {
        for (const Sim::FPose& Pose : Ragdoll->Bodies.GetShownPoses(Runtime->Scene)) {
            using DolmenConvert::ToUnreal;
            Bones.Add(FTransform(ToUnreal(Pose.Rotation), ToUnreal(Pose.Location), Ragdoll->Scales[Bones.Num()]));
        }
    }
    return Bones;
}
