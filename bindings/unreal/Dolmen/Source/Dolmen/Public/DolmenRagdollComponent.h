#pragma once

#include "CoreMinimal.h"
#include "Animation/PoseSnapshot.h"
#include "Components/SceneComponent.h"
#include "DolmenTypes.h"
#include "Engine/CollisionProfile.h"
#include "dolmen.h"
#include "DolmenRagdollComponent.generated.h"

class UPhysicsAsset;
struct FDolmenActiveRagdoll;

USTRUCT(BlueprintType)
struct DOLMEN_API FDolmenRagdollSettings {
    GENERATED_BODY()

    /** With none, the mesh's own. */
    UPROPERTY(EditAnywhere, BlueprintReadWrite, Category = "Ragdoll")
    TObjectPtr<UPhysicsAsset> PhysicsAsset = nullptr;

    /** Gives the object type and the responses. The default ignores pawns, and so the character's own capsule. */
    UPROPERTY(EditAnywhere, BlueprintReadWrite, Category = "Ragdoll")
    FCollisionProfileName CollisionProfile = FCollisionProfileName(TEXT("Ragdoll"));

    /** The torque that it takes to bend a joint, for each kg of its limb, in cm²/s². It brings the ragdoll to rest. */
    UPROPERTY(EditAnywhere, BlueprintReadWrite, Category = "Ragdoll", meta = (ClampMin = "0"))
    double JointFriction = 500.0;

    /** Whether it replaces the mesh's animation. If not, give Get Pose to a Pose Snapshot node in your own. */
    UPROPERTY(EditAnywhere, BlueprintReadWrite, Category = "Ragdoll")
    bool bReplaceAnimation = true;

    UPROPERTY(EditAnywhere, BlueprintReadWrite, Category = "Ragdoll")
    bool bStartSimulating = false;

    UPROPERTY(EditAnywhere, BlueprintReadWrite, Category = "Ragdoll")
    bool bReportHits = false;

    UPROPERTY(EditAnywhere, BlueprintReadWrite, Category = "Ragdoll")
    bool bReportContacts = false;
};

/** Simulates the bodies and constraints of a physics asset, for the skeletal mesh that it is attached to. */
UCLASS(Blueprintable, ClassGroup = "Dolmen", meta = (BlueprintSpawnableComponent, DisplayName = "Dolmen Ragdoll"))
class DOLMEN_API UDolmenRagdollComponent : public USceneComponent {
    GENERATED_BODY()

public:
    /** They are read when it starts. */
    UPROPERTY(EditAnywhere, BlueprintReadWrite, Category = "Dolmen", meta = (ShowOnlyInnerProperties, ExposeOnSpawn = "true"))
    FDolmenRagdollSettings Settings;

    /** In each of these, the own side's Item is the index of the bone. */
    UPROPERTY(BlueprintAssignable, Category = "Dolmen")
    FDolmenContactSignature OnHit;

    UPROPERTY(BlueprintAssignable, Category = "Dolmen")
    FDolmenContactSignature OnBeginContact;

    UPROPERTY(BlueprintAssignable, Category = "Dolmen")
    FDolmenContactSignature OnEndContact;

    UPROPERTY(BlueprintAssignable, Category = "Dolmen")
    FDolmenContactSignature OnBeginOverlap;

    UPROPERTY(BlueprintAssignable, Category = "Dolmen")
    FDolmenContactSignature OnEndOverlap;

    /** From the mesh's pose and the actor's velocity. It returns false if the asset gives no body. */
    UFUNCTION(BlueprintCallable, Category = "Dolmen")
    bool StartSimulating();

    /** Removes the bodies, and starts the mesh's own animation again. */
    UFUNCTION(BlueprintCallable, Category = "Dolmen")
    void StopSimulating();

    UFUNCTION(BlueprintPure, Category = "Dolmen")
    bool IsSimulating() const;

    /** The bones as this frame shows them. Take it before stopping, to blend into getting up. */
    UFUNCTION(BlueprintPure, Category = "Dolmen")
    FPoseSnapshot GetPose() const;

    /** In the world. */
    UFUNCTION(BlueprintPure, Category = "Dolmen")
    FTransform GetBoneTransform(FName Bone) const;

    /** In kg cm/s, on the body that carries the bone. */
    UFUNCTION(BlueprintCallable, Category = "Dolmen")
    void AddImpulseAtLocation(FVector Impulse, FVector Location, FName Bone);

    /** Of every body, in cm/s. */
    UFUNCTION(BlueprintCallable, Category = "Dolmen")
    void SetAllLinearVelocity(FVector Velocity);

    /** For the C interface: the body that carries the bone, or null. */
    DolmenBody GetNativeBody(FName Bone) const;

    virtual void BeginPlay() override;
    virtual void EndPlay(const EEndPlayReason::Type EndPlayReason) override;
    virtual void OnComponentDestroyed(bool bDestroyingHierarchy) override;

private:
    /** Each bone in the world, or none. */
    TArray<FTransform> GetShownBones() const;

    /** The mesh lets go of its own class while its animation is replaced. */
    UPROPERTY(Transient)
    TObjectPtr<UClass> ReplacedAnimation = nullptr;

    TSharedPtr<FDolmenActiveRagdoll> Ragdoll;
};
