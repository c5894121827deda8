#include "DolmenBodyBase.h"

#include "Components/PrimitiveComponent.h"
#include "DolmenHost.h"
#include "DolmenRuntime.h"
#include "GameFramework/Actor.h"
#include "Simulation/DolmenBodies.h"
#include "Simulation/DolmenPushes.h"

UDolmenBodyBase* UDolmenBodyBase::FindBody(USceneComponent* Component) {
    const AActor* Actor = Component ? Component->GetOwner() : nullptr;
    for (USceneComponent* Node = Component; Node && Node->GetOwner() == Actor; Node = Node->GetAttachParent()) {
        if (UDolmenBodyBase* Body = Cast<UDolmenBodyBase>(Node)) return Body;
        for (USceneComponent* Child : Node->GetAttachChildren()) {
            UDolmenBodyBase* Body = Cast<UDolmenBodyBase>(Child);
            if (IsValid(Body) && Body->GetOwner() == Actor) return Body;
        }
    }
    return nullptr;
}

USceneComponent* UDolmenBodyBase::GetMovedComponent() const {
    if (USceneComponent* Moved = MovedComponent.Get()) return Moved;
    USceneComponent* Parent = GetAttachParent();
    return Parent && Parent->GetOwner() == GetOwner() ? Parent : const_cast<UDolmenBodyBase*>(this);
}

FTransform UDolmenBodyBase::GetSimulatedTransform() const {
    const FTransform& Shown = GetMovedComponent()->GetComponentTransform();
    FDolmenRuntime* Runtime = FindRuntime();
    if (!Runtime) return Shown;
    const Sim::FPose Pose = Sim::GetBodyPose(Runtime->Scene, NativeBody);
    return FTransform(DolmenConvert::ToUnreal(Pose.Rotation), DolmenConvert::ToUnreal(Pose.Location),
                      Shown.GetScale3D());
}

FVector UDolmenBodyBase::GetLinearVelocity() const {
    FDolmenRuntime* Runtime = FindRuntime();
    return Runtime ? DolmenConvert::ToUnreal(Sim::GetBodyVelocity(Runtime->Scene, NativeBody).Linear)
                   : FVector::ZeroVector;
}

void UDolmenBodyBase::SetLinearVelocity(FVector Velocity) {
    if (FDolmenRuntime* Runtime = Prepare())
        Sim::SetLinearVelocity(Runtime->Scene, NativeBody, DolmenConvert::ToSim(Velocity));
}

double UDolmenBodyBase::GetMass() const {
    FDolmenRuntime* Runtime = FindRuntime();
    return Runtime ? Sim::GetBodyMass(Runtime->Scene, NativeBody) : 0.0;
}

void UDolmenBodyBase::AddForce(FVector Force) {
    if (FDolmenRuntime* Runtime = Prepare()) Runtime->Scene.AddLoad({NativeBody, DolmenConvert::ToSim(Force), {}, {}});
}

void UDolmenBodyBase::AddImpulse(FVector Impulse) {
    if (FDolmenRuntime* Runtime = Prepare()) Sim::AddImpulse(Runtime->Scene, NativeBody, DolmenConvert::ToSim(Impulse));
}

void UDolmenBodyBase::AddRadialImpulse(FVector Origin, double Radius, double Strength, ERadialImpulseFalloff Falloff,
                                       bool bVelChange) {
    constexpr bool bIsForce = false;
    if (FDolmenRuntime* Runtime = Prepare()) {
        const Sim::FVec Center = DolmenConvert::ToSim(Origin);
        Sim::PushRadially(Runtime->Scene, NativeBody,
                          {Center, Radius, Strength, bIsForce, Falloff == RIF_Linear, bVelChange});
    }
}

bool UDolmenBodyBase::IsAwake() const {
    uint32_t Awake = 0;
    if (FDolmenRuntime* Runtime = FindRuntime()) dolmen_body_is_awake(Runtime->Scene.ForReading(), NativeBody, &Awake);
    return Awake != 0;
}

void UDolmenBodyBase::SetAwake(bool bAwake) {
    if (FDolmenRuntime* Runtime = Prepare())
        dolmen_body_set_awake(Runtime->Scene.ForEditing(), NativeBody, bAwake ? 1u : 0u);
}

void UDolmenBodyBase::SetBodyEnabled(bool bEnabled) {
    if (bEnabled == bBodyEnabled) return;
    bBodyEnabled = bEnabled;
    if (FDolmenRuntime* Runtime = FindRuntime()) {
        dolmen_body_set_enabled(Runtime->Scene.Join(), NativeBody, bEnabled ? 1u : 0u);
        Runtime->Collision.MarkTreeDirty(*GetMovedComponent());
    }
}

DolmenBody UDolmenBodyBase::GetNativeBody() {
    Prepare();
    return NativeBody;
}

void UDolmenBodyBase::BeginPlay() {
    bIsOutOfPlay = false;
    Prepare();
    Super::BeginPlay();
}

void UDolmenBodyBase::EndPlay(const EEndPlayReason::Type EndPlayReason) {
    Super::EndPlay(EndPlayReason);
    DestroyNative();
}

void UDolmenBodyBase::OnComponentDestroyed(bool bDestroyingHierarchy) {
    DestroyNative();
    Super::OnComponentDestroyed(bDestroyingHierarchy);
}

FDolmenRuntime* UDolmenBodyBase::FindRuntime() const {
    return NativeBody.id ? FDolmenRuntime::FindFlushed(*this) : nullptr;
}

FDolmenRuntime* UDolmenBodyBase::Prepare() {
    if (NativeBody.id || bIsOutOfPlay || !IsRegistered()) return FindRuntime();
    FDolmenRuntime* Runtime = FDolmenRuntime::Find(*this);
    if (!Runtime) return nullptr;

    // Freeing the moved component runs game code, which must not get here again.
    bIsOutOfPlay = true;
    USceneComponent* Moved = GetMovedComponent();
    MovedComponent = Moved;
    NativeBody = CreateNative(*Runtime);
    if (!NativeBody.id) {
        UE_LOG(LogDolmen, Warning, TEXT("%s was refused, and is not simulated."), *GetPathName());
        return nullptr;
    }
    bIsOutOfPlay = false;
    if (!bBodyEnabled) dolmen_body_set_enabled(Runtime->Scene.Join(), NativeBody, 0);
    Moved->TransformUpdated.AddUObject(this, &UDolmenBodyBase::HandleMove);
    Runtime->Collision.MarkTreeDirty(*Moved);
    return FindRuntime();
}

// As Unreal does for a component that begins to simulate.
void UDolmenBodyBase::FreeMovedComponent() {
    USceneComponent* Moved = GetMovedComponent();
    UPrimitiveComponent* Primitive = Cast<UPrimitiveComponent>(Moved);
    if (Primitive && Primitive->IsSimulatingPhysics()) Primitive->SetSimulatePhysics(false);
    Moved->SetMobility(EComponentMobility::Movable);
    if (Moved->GetAttachParent()) Moved->DetachFromComponent(FDetachmentTransformRules::KeepWorldTransform);
}

void UDolmenBodyBase::DestroyNative() {
    bIsOutOfPlay = true;
    FDolmenRuntime* Runtime = NativeBody.id ? FDolmenRuntime::Find(*this) : nullptr;
    if (Runtime) Sim::RemoveBody(Runtime->Scene, NativeBody);
    if (USceneComponent* Moved = MovedComponent.Get()) {
        Moved->TransformUpdated.RemoveAll(this);
        if (Runtime) Runtime->Collision.MarkTreeDirty(*Moved);
    }
    MovedComponent.Reset();
    NativeBody = {};
}

void UDolmenBodyBase::ShowPose(const FVector& Location, const FQuat& Rotation, const FVector& Velocity) {
    USceneComponent* Moved = MovedComponent.Get();
    if (!Moved) return;
    Moved->ComponentVelocity = Velocity;
    Moved->SetWorldLocationAndRotation(Location, Rotation);
    AActor* Actor = GetOwner();
    if (IsValid(Actor) && Actor->GetRootComponent() == Moved) Actor->CheckStillInWorld();
}

// It also hears of the plugin's own writes, in which MoveBody finds nothing new. So a move by an overlap's handler,
// in the middle of such a write, is not lost.
void UDolmenBodyBase::HandleMove(USceneComponent* Component, EUpdateTransformFlags, ETeleportType Teleport) {
    if (FDolmenRuntime* Runtime = FDolmenRuntime::Find(*this)) {
        Sim::MoveBody(Runtime->Scene, NativeBody, DolmenConvert::ToSim(Component->GetComponentTransform()),
                      Teleport != ETeleportType::None);
    }
}
