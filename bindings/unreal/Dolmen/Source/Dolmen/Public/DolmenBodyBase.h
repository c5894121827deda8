#pragma once

#include "CoreMinimal.h"
#include "Components/SceneComponent.h"
#include "DolmenTypes.h"
#include "dolmen.h"
#include "DolmenBodyBase.generated.h"

class FDolmenRuntime;

DECLARE_DYNAMIC_MULTICAST_DELEGATE_OneParam(FDolmenBodySignature, UDolmenBodyBase*, Body);

/**
 * What bodies and characters share. Each moves the component that it is attached to, or itself if it is the root.
 * Vectors are in the world's axes.
 */
UCLASS(Abstract, BlueprintType, NotBlueprintable)
class DOLMEN_API UDolmenBodyBase : public USceneComponent {
    GENERATED_BODY()

public:
    /** Two things met faster than the world's Min Hit Speed, and one of them reports hits. */
    UPROPERTY(BlueprintAssignable, Category = "Dolmen")
    FDolmenContactSignature OnHit;

    /** Two things have begun to touch, and one of them reports contacts. */
    UPROPERTY(BlueprintAssignable, Category = "Dolmen")
    FDolmenContactSignature OnBeginContact;

    UPROPERTY(BlueprintAssignable, Category = "Dolmen")
    FDolmenContactSignature OnEndContact;

    /** Something has entered a sensor. Both are told. */
    UPROPERTY(BlueprintAssignable, Category = "Dolmen")
    FDolmenContactSignature OnBeginOverlap;

    UPROPERTY(BlueprintAssignable, Category = "Dolmen")
    FDolmenContactSignature OnEndOverlap;

    UPROPERTY(BlueprintAssignable, Category = "Dolmen")
    FDolmenBodySignature OnSleep;

    UPROPERTY(BlueprintAssignable, Category = "Dolmen")
    FDolmenBodySignature OnWake;

    /** The body or character that a component is part of, if there is one. */
    UFUNCTION(BlueprintPure, Category = "Dolmen", meta = (DisplayName = "Find Dolmen Body"))
    static UDolmenBodyBase* FindBody(USceneComponent* Component);

    UFUNCTION(BlueprintPure, Category = "Dolmen")
    USceneComponent* GetMovedComponent() const;

    /** Of the moved component, as the last step left it. The component itself is interpolated. */
    UFUNCTION(BlueprintPure, Category = "Dolmen")
    FTransform GetSimulatedTransform() const;

    /** Of the centre of mass, in cm/s. */
    UFUNCTION(BlueprintPure, Category = "Dolmen")
    FVector GetLinearVelocity() const;

    UFUNCTION(BlueprintCallable, Category = "Dolmen")
    void SetLinearVelocity(FVector Velocity);

    /** kg. */
    UFUNCTION(BlueprintPure, Category = "Dolmen")
    double GetMass() const;

    /** In kg cm/s², for the length of this frame. */
    UFUNCTION(BlueprintCallable, Category = "Dolmen")
    void AddForce(FVector Force);

    /** In kg cm/s. */
    UFUNCTION(BlueprintCallable, Category = "Dolmen")
    void AddImpulse(FVector Impulse);

    /** Away from the origin, if its centre of mass is within the radius. In kg cm/s, or with Vel Change in cm/s. */
    UFUNCTION(BlueprintCallable, Category = "Dolmen")
    void AddRadialImpulse(FVector Origin, double Radius, double Strength, ERadialImpulseFalloff Falloff,
                          bool bVelChange);

    UFUNCTION(BlueprintPure, Category = "Dolmen")
    bool IsAwake() const;

    UFUNCTION(BlueprintCallable, Category = "Dolmen")
    void SetAwake(bool bAwake);

    UFUNCTION(BlueprintPure, Category = "Dolmen")
    bool IsBodyEnabled() const { return bBodyEnabled; }

    /** A disabled body keeps its state, but does not move, collide, hold joints or show in queries. */
    UFUNCTION(BlueprintCallable, Category = "Dolmen")
    void SetBodyEnabled(bool bEnabled);

    /** For the C interface. It is null outside play. */
    DolmenBody GetNativeBody();

    virtual void BeginPlay() override;
    virtual void EndPlay(const EEndPlayReason::Type EndPlayReason) override;
    virtual void OnComponentDestroyed(bool bDestroyingHierarchy) override;

private:
    friend class FDolmenCollision;
    friend class FDolmenRuntime;
    friend class UDolmenBodyComponent;
    friend class UDolmenCharacterComponent;

    /** Whether it starts enabled. */
    UPROPERTY(EditAnywhere, Category = "Dolmen")
    bool bBodyEnabled = true;

    virtual DolmenBody CreateNative(FDolmenRuntime&) { return {}; }

    /** The runtime, if the body exists. */
    FDolmenRuntime* FindRuntime() const;
    /** The same, but it makes the body for a caller whose play began first. */
    FDolmenRuntime* Prepare();
    void FreeMovedComponent();
    void DestroyNative();
    void ShowPose(const FVector& Location, const FQuat& Rotation, const FVector& Velocity);
    void HandleMove(USceneComponent* Component, EUpdateTransformFlags Flags, ETeleportType Teleport);

    DolmenBody NativeBody = {};
    TWeakObjectPtr<USceneComponent> MovedComponent;
    bool bIsOutOfPlay = false;
};
