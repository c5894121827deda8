#include "DolmenBodyComponent.h"

#include "DolmenRuntime.h"
#include "Simulation/DolmenBodies.h"

static_assert(static_cast<uint32>(EDolmenBodyKind::Kinematic) == DOLMEN_BODY_KINEMATIC, "in the library's order");
static_assert(static_cast<uint32>(EDolmenAccuracy::Never) == DOLMEN_ACCURACY_NEVER, "in the library's order");

namespace {

Sim::FBodyOptions MakeBodyOptions(const FDolmenBodySettings& Settings) {
    Sim::FBodyOptions Options;
    Options.Kind = static_cast<uint32>(Settings.Kind);
    Options.Mass = Settings.Mass;
    Options.CenterOffset = DolmenConvert::ToSim(Settings.CenterOfMassOffset);
    Options.LinearDamping = Settings.LinearDamping;
    Options.AngularDamping = Settings.AngularDamping;
    Options.GravityScale = Settings.GravityScale;
    Options.LockedAxes = DolmenConvert::ToBits(Settings.Locks);
    Options.Accuracy = static_cast<uint32>(Settings.Accuracy);
    Options.bIsBullet = Settings.bIsBullet;
    Options.bAllowSleep = Settings.bAllowSleep;
    return Options;
}

} // namespace

bool UDolmenBodyComponent::SetSettings(const FDolmenBodySettings& NewSettings) {
    const FDolmenBodySettings Old = Settings;
    Settings = NewSettings;
    FDolmenRuntime* Runtime = NativeBody.id ? FDolmenRuntime::Find(*this) : nullptr;
    if (!Runtime) return true;

    if (Settings.Kind == EDolmenBodyKind::Dynamic && Old.Kind != EDolmenBodyKind::Dynamic) FreeMovedComponent();
    const bool bIsAccepted = Sim::SetBodyOptions(Runtime->Scene, NativeBody, MakeBodyOptions(Settings));
    if (!bIsAccepted) Settings = Old;
    Runtime->Collision.MarkTreeDirty(*GetMovedComponent());
    return bIsAccepted;
}

void UDolmenBodyComponent::SetKind(EDolmenBodyKind Kind) {
    FDolmenBodySettings Changed = Settings;
    Changed.Kind = Kind;
    SetSettings(Changed);
}

FVector UDolmenBodyComponent::GetAngularVelocityInDegrees() const {
    FDolmenRuntime* Runtime = FindRuntime();
    return Runtime ? DolmenConvert::ToUnreal(Sim::GetBodyVelocity(Runtime->Scene, NativeBody).Angular)
                   : FVector::ZeroVector;
}

void UDolmenBodyComponent::SetAngularVelocityInDegrees(FVector Velocity) {
    if (FDolmenRuntime* Runtime = Prepare())
        Sim::SetAngularVelocity(Runtime->Scene, NativeBody, DolmenConvert::ToSim(Velocity));
}

FVector UDolmenBodyComponent::GetCenterOfMass() const {
    FDolmenRuntime* Runtime = FindRuntime();
    if (!Runtime) return GetMovedComponent()->GetComponentTransform().GetLocation();
    return DolmenConvert::ToUnreal(Sim::GetCenterOfMass(Runtime->Scene, NativeBody));
}

void UDolmenBodyComponent::AddForceAtLocation(FVector Force, FVector Location) {
    if (FDolmenRuntime* Runtime = Prepare()) {
        Sim::AddForceAt(Runtime->Scene, NativeBody, DolmenConvert::ToSim(Force), DolmenConvert::ToSim(Location));
    }
}

void UDolmenBodyComponent::AddTorque(FVector Torque) {
    if (FDolmenRuntime* Runtime = Prepare()) Runtime->Scene.AddLoad({NativeBody, {}, DolmenConvert::ToSim(Torque), {}});
}

void UDolmenBodyComponent::AddImpulseAtLocation(FVector Impulse, FVector Location) {
    if (FDolmenRuntime* Runtime = Prepare()) {
        Sim::AddImpulse(Runtime->Scene, NativeBody, DolmenConvert::ToSim(Impulse), DolmenConvert::ToSim(Location));
    }
}

void UDolmenBodyComponent::AddAngularImpulse(FVector Impulse) {
    if (FDolmenRuntime* Runtime = Prepare())
        Sim::AddAngularImpulse(Runtime->Scene, NativeBody, DolmenConvert::ToSim(Impulse));
}

DolmenBody UDolmenBodyComponent::CreateNative(FDolmenRuntime& Runtime) {
    if (Settings.Kind == EDolmenBodyKind::Dynamic) FreeMovedComponent();
    return Sim::AddBody(Runtime.Scene, DolmenConvert::ToSim(GetMovedComponent()->GetComponentTransform()),
                        MakeBodyOptions(Settings), DolmenConvert::MakeOwner(*this, this));
}
