#pragma once

#include "CoreMinimal.h"
#include "DolmenSettings.h"
#include "DolmenTypes.h"
#include "Engine/HitResult.h"
#include "Subsystems/WorldSubsystem.h"
#include "dolmen.h"
#include "DolmenSubsystem.generated.h"

class FDolmenRuntime;
class UPrimitiveComponent;
class URadialForceComponent;

DECLARE_DYNAMIC_MULTICAST_DELEGATE_OneParam(FDolmenStepSignature, double, StepSeconds);

/** The simulation of one game world. Use it, and the plugin's components, on the game thread. */
UCLASS()
class DOLMEN_API UDolmenSubsystem : public UWorldSubsystem {
    GENERATED_BODY()

public:
    /** Runs before each fixed step. A force added here acts for that step. Steps then stay on the game thread. */
    UPROPERTY(BlueprintAssignable, Category = "Dolmen")
    FDolmenStepSignature OnBeforeStep;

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

    UFUNCTION(BlueprintPure, Category = "Dolmen")
    FDolmenWorldSettings GetSettings() const { return Settings; }

    /** Returns false, and changes nothing, if a setting is out of range. */
    UFUNCTION(BlueprintCallable, Category = "Dolmen")
    bool SetSettings(const FDolmenWorldSettings& NewSettings);

    /** Runs the steps that this much time brings due, moves the components and sends the events. */
    UFUNCTION(BlueprintCallable, Category = "Dolmen")
    void Advance(double DeltaSeconds);

    /** Finds the first thing along a line. A line that starts inside a solid does not hit it. */
    UFUNCTION(BlueprintCallable, Category = "Dolmen|Queries", meta = (AutoCreateRefTerm = "Params"))
    bool LineTrace(FVector Start, FVector End, const FDolmenQueryParams& Params, FDolmenHitResult& OutHit);

    /** Finds everything along a line, nearest first. It does not stop at the first thing that blocks. */
    UFUNCTION(BlueprintCallable, Category = "Dolmen|Queries", meta = (AutoCreateRefTerm = "Params"))
    bool LineTraceMulti(FVector Start, FVector End, const FDolmenQueryParams& Params,
                        TArray<FDolmenHitResult>& OutHits);

    /** Finds the first thing that a shape meets as it moves along a line. */
    UFUNCTION(BlueprintCallable, Category = "Dolmen|Queries", meta = (AutoCreateRefTerm = "Params"))
    bool Sweep(const FDolmenShape& Shape, FVector Start, FVector End, FRotator Rotation,
               const FDolmenQueryParams& Params, FDolmenHitResult& OutHit);

    /** Finds everything that it meets, nearest first. */
    UFUNCTION(BlueprintCallable, Category = "Dolmen|Queries", meta = (AutoCreateRefTerm = "Params"))
    bool SweepMulti(const FDolmenShape& Shape, FVector Start, FVector End, FRotator Rotation,
                    const FDolmenQueryParams& Params, TArray<FDolmenHitResult>& OutHits);

    /** Finds everything that a shape touches, deepest first. */
    UFUNCTION(BlueprintCallable, Category = "Dolmen|Queries", meta = (AutoCreateRefTerm = "Params"))
    bool Overlap(const FDolmenShape& Shape, FVector Location, FRotator Rotation, const FDolmenQueryParams& Params,
                 TArray<FDolmenHitResult>& OutHits);

    /**
     * Strikes each dynamic body whose centre of mass is within the radius, in kg cm/s or with Vel Change in cm/s. It
     * returns their number.
     */
    UFUNCTION(BlueprintCallable, Category = "Dolmen", meta = (AutoCreateRefTerm = "Params"))
    int32 AddRadialImpulse(FVector Origin, double Radius, double Strength, ERadialImpulseFalloff Falloff,
                           bool bVelChange, const FDolmenQueryParams& Params);

    /** The same for the length of this frame, in kg cm/s² or with Accel Change in cm/s². */
    UFUNCTION(BlueprintCallable, Category = "Dolmen", meta = (AutoCreateRefTerm = "Params"))
    int32 AddRadialForce(FVector Origin, double Radius, double Strength, ERadialImpulseFalloff Falloff,
                         bool bAccelChange, const FDolmenQueryParams& Params);

    /** Fires one of Unreal's Radial Force components, at Chaos's bodies and at Dolmen's of any object type. */
    UFUNCTION(BlueprintCallable, Category = "Dolmen")
    int32 FireImpulse(URadialForceComponent* Source);

    /**
     * Takes the collision of a component, and of those under it, anew. Call it after a change that Unreal does not
     * announce: to an instance's transform, the size of a shape component, a physical material or an attachment.
     */
    UFUNCTION(BlueprintCallable, Category = "Dolmen")
    void RefreshCollision(USceneComponent* Component);

    /** Has the next frame show every dynamic body where it is. Call it after moving them through the C interface. */
    UFUNCTION(BlueprintCallable, Category = "Dolmen")
    void RefreshPoses();

    /** For the C interface, which is in metres on the same axes. It waits for the step, so ask anew in each tick. */
    DolmenWorld GetNativeWorld();

    virtual void Initialize(FSubsystemCollectionBase& Collection) override;
    virtual void OnWorldBeginPlay(UWorld& InWorld) override;
    virtual void Deinitialize() override;

protected:
    virtual bool DoesSupportWorldType(const EWorldType::Type WorldType) const override;

private:
    friend class FDolmenCollision;
    friend class FDolmenRuntime;

    UFUNCTION()
    void HandleCollisionSettingsChanged(UPrimitiveComponent* ChangedComponent);

    UFUNCTION()
    void HandleComponentHit(UPrimitiveComponent* HitComponent, AActor* OtherActor, UPrimitiveComponent* OtherComp,
                            FVector NormalImpulse, const FHitResult& Hit);

    FDolmenWorldSettings Settings;
    TSharedPtr<FDolmenRuntime> Runtime;
};
