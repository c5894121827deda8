#pragma once

#include "CoreMinimal.h"
#include "Animation/AnimInstance.h"
#include "DolmenRagdollAnimation.generated.h"

/** What a ragdoll gives its mesh in place of an animation blueprint. */
UCLASS(Transient, NotBlueprintable)
class DOLMEN_API UDolmenRagdollAnimation : public UAnimInstance {
    GENERATED_BODY()

protected:
    virtual FAnimInstanceProxy* CreateAnimInstanceProxy() override;
};
