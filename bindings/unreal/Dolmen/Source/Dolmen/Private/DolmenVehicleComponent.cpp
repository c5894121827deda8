#include "DolmenVehicleComponent.h"

#include "DolmenBodyComponent.h"
#include "DolmenHost.h"
#include "DolmenRuntime.h"
#include "GameFramework/Actor.h"
#include "Simulation/DolmenVehicles.h"

namespace {

Sim::FWheelOptions MakeWheelOptions(const FDolmenWheelSettings& Settings, const FTransform& Mount) {
    Sim::FWheelOptions Options;
    Options.Mount = DolmenConvert::ToSim(Mount.GetLocation());
    Options.Radius = Settings.Radius;
    Options.Width = Settings.Width;
    Options.Travel = Settings.Travel;
    Options.Frequency = Settings.Frequency;
    Options.DampingRatio = Settings.DampingRatio;
    Options.AntiRoll = Settings.AntiRoll;
    Options.MaxSteer = Settings.MaxSteer;
    Options.DriveShare = Settings.DriveShare;
    Options.BrakeTorque = Settings.BrakeTorque;
    Options.HandBrakeTorque = Settings.HandBrakeTorque;
    Options.Friction = Settings.Friction;
    return Options;
}

Sim::FVehicleOptions MakeVehicleOptions(const FDolmenVehicleSettings& Settings) {
    Sim::FVehicleOptions Options;
    for (const double Torque : Settings.TorqueCurve) Options.TorqueCurve.push_back(Torque);
    for (const double Ratio : Settings.GearRatios) Options.GearRatios.push_back(Ratio);
    Options.IdleRpm = Settings.IdleRpm;
    Options.MaxRpm = Settings.MaxRpm;
    Options.EngineBraking = Settings.EngineBraking;
    Options.ReverseRatio = Settings.ReverseRatio;
    Options.FinalRatio = Settings.FinalRatio;
    Options.ShiftTime = Settings.ShiftTime;
    Options.DifferentialLock = Settings.DifferentialLock;
    Options.bIsAutomatic = Settings.bIsAutomatic;
    Options.bHasAntiLock = Settings.bHasAntiLock;
    Options.bHasTractionControl = Settings.bHasTractionControl;
    Options.Ground = DolmenConvert::FindResponses(Settings.WheelProfile.Name).Blocks;
    return Options;
}

Sim::FVehicleGauges ReadGaugesOf(const UObject& Vehicle, DolmenBody Chassis) {
    FDolmenRuntime* Runtime = FDolmenRuntime::Find(Vehicle);
    return Runtime ? Sim::ReadGauges(Runtime->Scene, Chassis) : Sim::FVehicleGauges();
}

} // namespace

UDolmenVehicleComponent::UDolmenVehicleComponent() {
    PrimaryComponentTick.bCanEverTick = true;
    PrimaryComponentTick.TickGroup = TG_PostPhysics;
}

bool UDolmenVehicleComponent::SetSettings(const FDolmenVehicleSettings& NewSettings) {
    const FDolmenVehicleSettings Old = Settings;
    Settings = NewSettings;
    if (Assemble()) return true;
    Settings = Old;
    Assemble();
    return false;
}

void UDolmenVehicleComponent::SetThrottleInput(double Throttle) {
    ThrottleInput = Throttle;
    SendInput();
}

void UDolmenVehicleComponent::SetBrakeInput(double Brake) {
    BrakeInput = Brake;
    SendInput();
}

void UDolmenVehicleComponent::SetHandbrakeInput(bool bHandbrake) {
    bHandbrakeInput = bHandbrake;
    SendInput();
}

void UDolmenVehicleComponent::SetSteeringInput(double Steering) {
    SteeringInput = Steering;
    SendInput();
}

void UDolmenVehicleComponent::SetTargetGear(int32 Gear) {
    TargetGear = Gear;
    SendInput();
}

double UDolmenVehicleComponent::GetForwardSpeed() const { return ReadGaugesOf(*this, Chassis).Speed; }

double UDolmenVehicleComponent::GetEngineRpm() const { return ReadGaugesOf(*this, Chassis).Rpm; }

int32 UDolmenVehicleComponent::GetCurrentGear() const { return ReadGaugesOf(*this, Chassis).Gear; }

void UDolmenVehicleComponent::BeginPlay() {
    bIsInPlay = true;
    if (!Assemble()) {
        UE_LOG(LogDolmen, Warning, TEXT("%s needs a Dolmen body above it, and settings in range."), *GetPathName());
    }
    Super::BeginPlay();
}

void UDolmenVehicleComponent::EndPlay(const EEndPlayReason::Type EndPlayReason) {
    Super::EndPlay(EndPlayReason);
    bIsInPlay = false;
    if (FDolmenRuntime* Runtime = FDolmenRuntime::Find(*this)) Sim::RemoveVehicle(Runtime->Scene, Chassis);
    Chassis = {};
}

void UDolmenVehicleComponent::TickComponent(float DeltaTime, ELevelTick TickType,
                                            FActorComponentTickFunction* ThisTickFunction) {
    using namespace DolmenConvert;
    Super::TickComponent(DeltaTime, TickType, ThisTickFunction);
    FDolmenRuntime* Runtime = FDolmenRuntime::Find(*this);
    // Moving a wheel runs game code, which may change the list.
    for (int32 Index = 0; Runtime && ChassisComponent.IsValid() && Index < Wheels.Num(); ++Index) {
        UDolmenWheelComponent* Wheel = Wheels[Index].Get();
        const std::optional<Sim::FWheelReading> Reading =
            Sim::ReadWheel(Runtime->Scene, Chassis, static_cast<uint32>(Index));
        if (!Wheel || !Reading) continue;
        const Sim::FPose Hub = ToSim(ChassisComponent.Get()->GetComponentTransform()) * Reading->Hub;
        Wheel->SetWorldLocationAndRotation(ToUnreal(Hub.Location),
            ToUnreal(Hub.Rotation * ToSim(Wheel->Mount.GetRotation())));
    }
}

bool UDolmenVehicleComponent::Assemble() {
    using namespace DolmenConvert;
    FDolmenRuntime* Runtime = bIsInPlay ? FDolmenRuntime::Find(*this) : nullptr;
    if (!Runtime) return true;
    UDolmenBodyComponent* Body = Cast<UDolmenBodyComponent>(UDolmenBodyBase::FindBody(this));
    Chassis = Body ? Body->GetNativeBody() : DolmenBody{};
    Wheels.Reset();
    if (!Chassis.id) return false;

    ChassisComponent = Body->GetMovedComponent();
    const Sim::FPose IntoChassis = Sim::Inverse(ToSim(Body->GetMovedComponent()->GetComponentTransform()));
    Sim::FVehicleOptions Options = MakeVehicleOptions(Settings);
    for (UActorComponent* Component : GetOwner()->GetComponents()) {
        UDolmenWheelComponent* Wheel = Cast<UDolmenWheelComponent>(Component);
        if (!Wheel || Wheel->bIsOutOfPlay || !Wheel->IsRegistered()) continue;
        if (UDolmenBodyBase::FindBody(Wheel) != Body) continue;
        if (!Wheel->bHasMount) {
            const Sim::FPose Mount = IntoChassis * ToSim(Wheel->GetComponentTransform());
            Wheel->Mount = FTransform(ToUnreal(Mount.Rotation), ToUnreal(Mount.Location), FVector(1.0, 1.0, 1.0));
            Wheel->bHasMount = true;
        }
        Wheel->Vehicle = this;
        Wheels.Add(Wheel);
        Options.Wheels.push_back(MakeWheelOptions(Wheel->Settings, Wheel->Mount));
    }
    const bool bIsAccepted = Sim::SetVehicle(Runtime->Scene, Chassis, Options);
    SendInput();
    return bIsAccepted;
}

void UDolmenVehicleComponent::SendInput() {
    if (FDolmenRuntime* Runtime = FDolmenRuntime::Find(*this)) {
        Sim::DriveVehicle(Runtime->Scene, Chassis,
                          {ThrottleInput, BrakeInput, bHandbrakeInput ? 1.0 : 0.0, SteeringInput, TargetGear});
    }
}

FDolmenWheelContact UDolmenVehicleComponent::GetContact(const UDolmenWheelComponent& Wheel) const {
    FDolmenWheelContact Contact;
    FDolmenRuntime* Runtime = FDolmenRuntime::Find(*this);
    for (int32 Index = 0; Runtime && Index < Wheels.Num(); ++Index) {
        if (Wheels[Index].Get() != &Wheel) continue;
        const Sim::FWheelReading Reading =
            Sim::ReadWheel(Runtime->Scene, Chassis, static_cast<uint32>(Index)).value_or(Sim::FWheelReading());
        Contact.bIsGrounded = Reading.bIsGrounded;
        Contact.Ground = Runtime->Describe(Reading.Ground, Reading.Material);
        Contact.Location = DolmenConvert::ToUnreal(Reading.Location);
        Contact.Normal = DolmenConvert::ToUnreal(Reading.Normal);
        Contact.Load = Reading.Load;
        Contact.Spin = Reading.Spin;
        Contact.LongitudinalSlip = Reading.LongitudinalSlip;
        Contact.LateralSlip = Reading.LateralSlip;
    }
    return Contact;
}
