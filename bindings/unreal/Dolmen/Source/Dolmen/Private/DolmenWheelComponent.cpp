#include "DolmenWheelComponent.h"

#include "DolmenVehicleComponent.h"
#include "GameFramework/Actor.h"

bool UDolmenWheelComponent::SetSettings(const FDolmenWheelSettings& NewSettings) {
    const FDolmenWheelSettings Old = Settings;
    Settings = NewSettings;
    UDolmenVehicleComponent* Owner = Vehicle.Get();
    if (!Owner || Owner->Assemble()) return true;
    Settings = Old;
    Owner->Assemble();
    return false;
}

FDolmenWheelContact UDolmenWheelComponent::GetContact() const {
    return Vehicle.IsValid() ? Vehicle.Get()->GetContact(*this) : FDolmenWheelContact();
}

// A vehicle that began play first has found it already, unless it was added since.
void UDolmenWheelComponent::BeginPlay() {
    bIsOutOfPlay = false;
    for (UActorComponent* Component : GetOwner()->GetComponents().Array()) {
        UDolmenVehicleComponent* Candidate = Cast<UDolmenVehicleComponent>(Component);
        if (Candidate && !Vehicle.IsValid()) Candidate->Assemble();
    }
    Super::BeginPlay();
}

void UDolmenWheelComponent::EndPlay(const EEndPlayReason::Type EndPlayReason) {
    Super::EndPlay(EndPlayReason);
    bIsOutOfPlay = true;
    if (UDolmenVehicleComponent* Owner = Vehicle.Get()) Owner->Assemble();
    Vehicle.Reset();
}
