#include "DolmenWalkers.h"

#include "DolmenBodyComponent.h"
#include "Engine/HitResult.h"
#include "Engine/World.h"
#include "GameFramework/Character.h"
#include "GameFramework/CharacterMovementComponent.h"
#include "Simulation/DolmenPushes.h"

void FDolmenWalkers::HandleHit(Sim::FScene& Scene, USceneComponent* Struck, AActor* Mover, const FHitResult& Hit) {
    using DolmenConvert::ToSim;
    const ACharacter* Character = Cast<ACharacter>(Mover);
    const UCharacterMovementComponent* Movement = Character ? Character->GetCharacterMovement() : nullptr;
    UDolmenBodyComponent* Body = Cast<UDolmenBodyComponent>(UDolmenBodyBase::FindBody(Struck));
    if (!Movement || !Movement->bEnablePhysicsInteraction || !Body) return;
    const DolmenBody Native = Body->GetNativeBody();
    if (!Native.id || !Pushed.emplace(FObjectKey(Mover), Native.id).second) return;

    Sim::FWalkerHit Walker;
    Walker.Center = ToSim(Character->GetActorLocation());
    Walker.Up = ToSim(Movement->GetGravityDirection()) * -1.0;
    Walker.ImpactPoint = ToSim(Hit.ImpactPoint);
    Walker.Normal = ToSim(Hit.ImpactNormal);
    Walker.MaxForce = Movement->PushForceFactor * (Movement->bPushForceScaledToMass ? Body->GetMass() : 1.0);
    Walker.Seconds = Character->GetWorld()->GetDeltaSeconds();
    if (Walker.Seconds <= 0.0) return;

    // Being stopped has cleared its velocity. Input says where a player is going, and the sweep where a path leads.
    const Sim::FVec Input = ToSim(Movement->GetCurrentAcceleration());
    const double FullInput = Movement->GetMaxAcceleration();
    Walker.WantedVelocity = Sim::Norm(Input) > 0.0 && FullInput > 0.0
                                ? Input * (Movement->GetMaxSpeed() / FullInput)
                                : (ToSim(Hit.TraceEnd) - ToSim(Hit.TraceStart)) * (1.0 / Walker.Seconds);
    Sim::PushAside(Scene, Native, Walker);
}
