#pragma once

#include "CoreMinimal.h"
#include "Components/SceneComponent.h"
#include "DolmenTypes.h"
#include "DolmenWheelComponent.generated.h"

class UDolmenVehicleComponent;

USTRUCT(BlueprintType)
struct DOLMEN_API FDolmenWheelSettings {
    GENERATED_BODY()

    /** The component's scale is ignored. */
    UPROPERTY(EditAnywhere, BlueprintReadWrite, Category = "Wheel", meta = (ClampMin = "1", Units = "cm"))
    double Radius = 33.0;

    UPROPERTY(EditAnywhere, BlueprintReadWrite, Category = "Wheel", meta = (ClampMin = "1", Units = "cm"))
    double Width = 22.0;

    /** How far the hub can hang below where the component starts. */
    UPROPERTY(EditAnywhere, BlueprintReadWrite, Category = "Suspension", meta = (ClampMin = "0.1", Units = "cm"))
    double Travel = 25.0;

    /** Of the spring, under an equal share of the chassis's mass. */
    UPROPERTY(EditAnywhere, BlueprintReadWrite, Category = "Suspension", meta = (ClampMin = "0.01", Units = "Hz"))
    double Frequency = 1.5;

    UPROPERTY(EditAnywhere, BlueprintReadWrite, Category = "Suspension", meta = (ClampMin = "0"))
    double DampingRatio = 0.5;

    /** The stiffness of the bar to the opposite wheel, as a share of the spring's. */
    UPROPERTY(EditAnywhere, BlueprintReadWrite, Category = "Suspension", meta = (ClampMin = "0"))
    double AntiRoll = 0.5;

    /** The angle at full steering. */
    UPROPERTY(EditAnywhere, BlueprintReadWrite, Category = "Wheel", meta = (Units = "deg"))
    double MaxSteer = 0.0;

    /** Its part of the engine's torque, in proportion to the other wheels'. */
    UPROPERTY(EditAnywhere, BlueprintReadWrite, Category = "Wheel", meta = (ClampMin = "0"))
    double DriveShare = 1.0;

    /** N m. */
    UPROPERTY(EditAnywhere, BlueprintReadWrite, Category = "Wheel", meta = (ClampMin = "0"))
    double BrakeTorque = 2500.0;

    /** N m. Give the front wheels 0 for hand-brake turns. */
    UPROPERTY(EditAnywhere, BlueprintReadWrite, Category = "Wheel", meta = (ClampMin = "0"))
    double HandBrakeTorque = 2500.0;

    /** The greatest grip is the geometric mean of this and the ground's friction. */
    UPROPERTY(EditAnywhere, BlueprintReadWrite, Category = "Wheel", meta = (ClampMin = "0"))
    double Friction = 1.7;
};

/** A wheel as the last step left it. */
USTRUCT(BlueprintType)
struct DOLMEN_API FDolmenWheelContact {
    GENERATED_BODY()

    UPROPERTY(BlueprintReadOnly, Category = "Dolmen")
    bool bIsGrounded = false;

    UPROPERTY(BlueprintReadOnly, Category = "Dolmen")
    FDolmenObject Ground;

    UPROPERTY(BlueprintReadOnly, Category = "Dolmen")
    FVector Location = FVector::ZeroVector;

    /** Out of the ground. */
    UPROPERTY(BlueprintReadOnly, Category = "Dolmen")
    FVector Normal = FVector::ZeroVector;

    /** In kg cm/s². */
    UPROPERTY(BlueprintReadOnly, Category = "Dolmen")
    double Load = 0.0;

    /** In degrees a second, and positive when it rolls forward. */
    UPROPERTY(BlueprintReadOnly, Category = "Dolmen")
    double Spin = 0.0;

    /** How much faster the tread moves than the ground, over the wheel's speed. */
    UPROPERTY(BlueprintReadOnly, Category = "Dolmen")
    double LongitudinalSlip = 0.0;

    /** The tangent of the angle between the wheel and its path. */
    UPROPERTY(BlueprintReadOnly, Category = "Dolmen")
    double LateralSlip = 0.0;
};

/** A wheel of its body's vehicle. Put it at the top of the hub's travel, and attach the tyre's mesh to it. */
UCLASS(Blueprintable, ClassGroup = "Dolmen", meta = (BlueprintSpawnableComponent, DisplayName = "Dolmen Wheel"))
class DOLMEN_API UDolmenWheelComponent : public USceneComponent {
    GENERATED_BODY()

public:
    /** Once play has begun, change it with Set Settings. */
    UPROPERTY(EditAnywhere, BlueprintReadOnly, Category = "Dolmen", meta = (ShowOnlyInnerProperties, ExposeOnSpawn = "true"))
    FDolmenWheelSettings Settings;

    /** Returns false, and keeps the old ones, if the library refuses them. */
    UFUNCTION(BlueprintCallable, Category = "Dolmen")
    bool SetSettings(const FDolmenWheelSettings& NewSettings);

    UFUNCTION(BlueprintPure, Category = "Dolmen")
    FDolmenWheelContact GetContact() const;

    virtual void BeginPlay() override;
    virtual void EndPlay(const EEndPlayReason::Type EndPlayReason) override;

private:
    friend class UDolmenVehicleComponent;

    TWeakObjectPtr<UDolmenVehicleComponent> Vehicle;
    /** Where it was in the chassis before it first moved. */
    FTransform Mount;
    bool bHasMount = false;
    bool bIsOutOfPlay = false;
};
