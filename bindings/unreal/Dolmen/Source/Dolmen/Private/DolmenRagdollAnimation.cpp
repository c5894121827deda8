#include "DolmenRagdollAnimation.h"

#include "Animation/AnimInstanceProxy.h"
#include "Animation/AnimNodeBase.h"
#include "Components/SkeletalMeshComponent.h"
#include "DolmenRagdollComponent.h"

namespace {

struct FRagdollProxy : public FAnimInstanceProxy {
    explicit FRagdollProxy(UAnimInstance* Instance) : FAnimInstanceProxy(Instance) {}

    // On the game thread, even in a frame that does not update. `Evaluate` may run on another.
    virtual void PreEvaluateAnimation(UAnimInstance* Instance) override {
        FAnimInstanceProxy::PreEvaluateAnimation(Instance);
        for (const USceneComponent* Child : Instance->GetSkelMeshComponent()->GetAttachChildren()) {
            const UDolmenRagdollComponent* Ragdoll = Cast<UDolmenRagdollComponent>(Child);
            if (Ragdoll && Ragdoll->IsSimulating()) Locals = Ragdoll->GetPose().LocalTransforms;
        }
    }

    virtual bool Evaluate(FPoseContext& Output) override {
        Output.ResetToRefPose();
        for (const FCompactPoseBoneIndex Bone : Output.Pose.ForEachBoneIndex()) {
            const int32 InMesh = Output.Pose.GetBoneContainer().MakeMeshPoseIndex(Bone).GetInt();
            if (Locals.IsValidIndex(InMesh)) Output.Pose[Bone] = Locals[InMesh];
        }
        return true;
    }

    TArray<FTransform> Locals;
};

} // namespace

FAnimInstanceProxy* UDolmenRagdollAnimation::CreateAnimInstanceProxy() { return new FRagdollProxy(this); }
