#pragma once

#include "CoreMinimal.h"
#include "Components/SceneComponent.h"
#include "DolmenWheelComponent.h"
#include "Engine/CollisionProfile.h"
#include "dolmen.h"
#include "DolmenVehicleComponent.generated.h"

/** The defaults suit a car of 1,500 kg. */
USTRUCT(BlueprintType)
struct DOLMEN_API FDolmenVehicleSettings {
    GENERATED_BODY()

    /** In N m at full throttle, at any number of speeds that are evenly spaced from 0 to Max Rpm. */
    UPROPERTY(EditAnywhere, BlueprintReadWrite, Category = "Engine")
    TArray<double> TorqueCurve = {180.0, 220.0, 265.0, 290.0, 300.0, 295.0, 275.0, 235.0};

    /** Below this the clutch slips. */
    UPROPERTY(EditAnywhere, BlueprintReadWrite, Category = "Engine", meta = (ClampMin = "1"))
    double IdleRpm = 950.0;

    UPROPERTY(EditAnywhere, BlueprintReadWrite, Category = "Engine", meta = (ClampMin = "1"))
    double MaxRpm = 6500.0;

    /** Its drag at Max Rpm with the throttle shut, in N m. */
    UPROPERTY(EditAnywhere, BlueprintReadWrite, Category = "Engine", meta = (ClampMin = "0"))
    double EngineBraking = 60.0;

    UPROPERTY(EditAnywhere, BlueprintReadWrite, Category = "Gearbox")
    bool bIsAutomatic = true;

    /** Of 1 to 12 forward gears. */
    UPROPERTY(EditAnywhere, BlueprintReadWrite, Category = "Gearbox")
    TArray<double> GearRatios = {3.2, 2.0, 1.4, 1.05, 0.82};

    UPROPERTY(EditAnywhere, BlueprintReadWrite, Category = "Gearbox", meta = (ClampMin = "0"))
    double ReverseRatio = 3.2;

    UPROPERTY(EditAnywhere, BlueprintReadWrite, Category = "Gearbox", meta = (ClampMin = "0"))
    double FinalRatio = 3.6;

    UPROPERTY(EditAnywhere, BlueprintReadWrite, Category = "Gearbox", meta = (ClampMin = "0", Units = "s"))
    double ShiftTime = 0.25;

    /** The most torque that moves from a faster driven wheel to the slower ones, in N m. */
    UPROPERTY(EditAnywhere, BlueprintReadWrite, Category = "Gearbox", meta = (ClampMin = "0"))
    double DifferentialLock = 0.0;

    UPROPERTY(EditAnywhere, BlueprintReadWrite, Category = "Vehicle")
    bool bHasAntiLock = true;

    UPROPERTY(EditAnywhere, BlueprintReadWrite, Category = "Vehicle")
    bool bHasTractionControl = true;

    /** The wheels stand on the object types that this blocks. */
    UPROPERTY(EditAnywhere, BlueprintReadWrite, Category = "Vehicle")
    FCollisionProfileName WheelProfile = FCollisionProfileName(TEXT("Vehicle"));
};

/**
 * Makes the body that it is under a chassis, which drives along X on its Dolmen wheels. Input holds until it changes.
 */
UCLASS(Blueprintable, ClassGroup = "Dolmen", meta = (BlueprintSpawnableComponent, DisplayName = "Dolmen Vehicle"))
class DOLMEN_API UDolmenVehicleComponent : public USceneComponent {
    GENERATED_BODY()

public:
    UDolmenVehicleComponent();

    /** Once play has begun, change it with Set Settings. */
    UPROPERTY(EditAnywhere, BlueprintReadOnly, Category = "Dolmen", meta = (ShowOnlyInnerProperties, ExposeOnSpawn = "true"))
    FDolmenVehicleSettings Settings;

    /** Returns false, and keeps the old ones, if the library refuses them. */
    UFUNCTION(BlueprintCallable, Category = "Dolmen")
    bool SetSettings(const FDolmenVehicleSettings& NewSettings);

    /** From -1 to 1. An automatic gearbox reverses when it is negative. */
    UFUNCTION(BlueprintCallable, Category = "Dolmen")
    void SetThrottleInput(double Throttle);

    /** From 0 to 1. */
    UFUNCTION(BlueprintCallable, Category = "Dolmen")
    void SetBrakeInput(double Brake);

    UFUNCTION(BlueprintCallable, Category = "Dolmen")
    void SetHandbrakeInput(bool bHandbrake);

    /** From -1, which is full left, to 1. */
    UFUNCTION(BlueprintCallable, Category = "Dolmen")
    void SetSteeringInput(double Steering);

    /** For a manual gearbox: -1 for reverse, 0 for neutral and 1 for first. */
    UFUNCTION(BlueprintCallable, Category = "Dolmen")
    void SetTargetGear(int32 Gear);

    /** In cm/s. */
    UFUNCTION(BlueprintPure, Category = "Dolmen")
    double GetForwardSpeed() const;

    UFUNCTION(BlueprintPure, Category = "Dolmen")
    double GetEngineRpm() const;

    UFUNCTION(BlueprintPure, Category = "Dolmen")
    int32 GetCurrentGear() const;

    virtual void BeginPlay() override;
    virtual void EndPlay(const EEndPlayReason::Type EndPlayReason) override;
    virtual void TickComponent(float DeltaTime, ELevelTick TickType,
                               FActorComponentTickFunction* ThisTickFunction) override;

private:
    friend class UDolmenWheelComponent;

    /** Finds the body and the wheels anew. Outside play it does nothing, and returns true. */
    bool Assemble();
    void SendInput();
    FDolmenWheelContact GetContact(const UDolmenWheelComponent& Wheel) const;

    DolmenBody Chassis = {};
    TWeakObjectPtr<USceneComponent> ChassisComponent;
    /** In the library's order. */
    TArray<TWeakObjectPtr<UDolmenWheelComponent>> Wheels;
    double ThrottleInput = 0.0;
    double BrakeInput = 0.0;
    double SteeringInput = 0.0;
    int32 TargetGear = 1;
    bool bHandbrakeInput = false;
    bool bIsInPlay = false;
};
