#include "DolmenCollision.h"

#include "Components/InstancedStaticMeshComponent.h"
#include "Components/PrimitiveComponent.h"
#include "Components/SkinnedMeshComponent.h"
#include "DolmenBodyComponent.h"
#include "DolmenCharacterComponent.h"
#include "DolmenColliderComponent.h"
#include "DolmenHost.h"
#include "DolmenSubsystem.h"
#include "DolmenWheelComponent.h"
#include "Engine/World.h"
#include "GameFramework/Actor.h"
#include "LandscapeHeightfieldCollisionComponent.h"
#include "PhysicalMaterials/PhysicalMaterial.h"
#include "Simulation/DolmenBodies.h"
#include "UObject/UObjectGlobals.h"

namespace {

Sim::FColliderPlacement PlaceInFrame(const FTransform& Transform, const USceneComponent& Frame) {
    using DolmenConvert::ToSim;
    return {Sim::Inverse(ToSim(Frame.GetComponentTransform())) * ToSim(Transform), ToSim(Transform.GetScale3D())};
}

bool IsSamePlacement(const Sim::FColliderPlacement& A, const Sim::FColliderPlacement& B) {
    return Sim::Norm(A.Pose.Location - B.Pose.Location) < 1e-2 && Sim::Norm(A.Scale - B.Scale) < 1e-5 &&
           Sim::AngleBetween(A.Pose.Rotation, B.Pose.Rotation) < 1e-4;
}

// A tyre's mesh would rest on the ground, and carry the chassis in place of the suspension.
bool IsUnderWheel(const USceneComponent& Component) {
    const USceneComponent* Parent = Component.GetAttachParent();
    return Parent && (Cast<UDolmenWheelComponent>(Parent) || IsUnderWheel(*Parent));
}

} // namespace

FDolmenCollision::FDolmenCollision(UDolmenSubsystem& InSubsystem, Sim::FScene& InScene)
    : Materials(InScene), Subsystem(InSubsystem), Scene(InScene),
      bUseLevelCollision(GetDefault<UDolmenSettings>()->bUseLevelCollision) {
    UActorComponent::GlobalCreatePhysicsDelegate.AddRaw(this, &FDolmenCollision::HandlePhysicsState);
    UActorComponent::GlobalDestroyPhysicsDelegate.AddRaw(this, &FDolmenCollision::HandlePhysicsState);
    FInstancedStaticMeshDelegates::OnInstanceIndexUpdated.AddRaw(this, &FDolmenCollision::HandleInstances);
    FCoreUObjectDelegates::GetPostGarbageCollect().AddRaw(&Shapes, &FDolmenShapeCache::Trim);
}

FDolmenCollision::~FDolmenCollision() {
    UActorComponent::GlobalCreatePhysicsDelegate.RemoveAll(this);
    UActorComponent::GlobalDestroyPhysicsDelegate.RemoveAll(this);
    FInstancedStaticMeshDelegates::OnInstanceIndexUpdated.RemoveAll(this);
    FCoreUObjectDelegates::GetPostGarbageCollect().RemoveAll(&Shapes);
    for (const auto& Entry : Sources) {
        USceneComponent* Component = Cast<USceneComponent>(Entry.Key.ResolveObjectPtrEvenIfGarbage());
        if (Component) Component->TransformUpdated.Remove(Entry.Value->MoveHandle);
    }
}

void FDolmenCollision::MarkDirty(const UActorComponent& Component) { Dirty.Add(FObjectKey(&Component)); }

void FDolmenCollision::MarkTreeDirty(const USceneComponent& Root) {
    MarkDirty(Root);
    for (const USceneComponent* Child : Root.GetAttachChildren()) {
        if (Child && Child->GetOwner() == Root.GetOwner()) MarkTreeDirty(*Child);
    }
}

void FDolmenCollision::Flush() {
    if (Dirty.Num() == 0) return;
    const TArray<FObjectKey> Keys = Dirty.Array();
    Dirty.Reset();
    for (const FObjectKey& Key : Keys) Refresh(Key);
}

DolmenCollider FDolmenCollision::FindCollider(const USceneComponent& Component) const {
    const TSharedPtr<FSource> Source = Sources.FindRef(FObjectKey(&Component));
    return Source.IsValid() ? Source->Colliders.GetFirstCollider() : DolmenCollider{};
}

void FDolmenCollision::HandlePhysicsState(UActorComponent* Component) {
    if (Component->GetWorld() == Subsystem.GetWorld() || Sources.Contains(FObjectKey(Component))) MarkDirty(*Component);
}

void FDolmenCollision::HandleInstances(UInstancedStaticMeshComponent* Component,
                                       TArrayView<const FInstancedStaticMeshDelegates::FInstanceIndexUpdateData>) {
    // A mesh that is filled on a loading thread is announced again when its physics state is made.
    if (IsInGameThread()) HandlePhysicsState(Component);
}

void FDolmenCollision::HandleMove(USceneComponent* Component, EUpdateTransformFlags, ETeleportType Teleport) {
    const TSharedPtr<FSource> Source = Sources.FindRef(FObjectKey(Component));
    if (!Source.IsValid()) return;
    const FTransform& Transform = Component->GetComponentTransform();
    Sim::MoveBody(Scene, Source->Colliders.GetOwnBody(), DolmenConvert::ToSim(Transform),
                  Teleport != ETeleportType::None);
    const USceneComponent* Frame = Source->Frame.IsValid() ? Source->Frame.Get() : Component;
    if (!IsSamePlacement(PlaceInFrame(Transform, *Frame), Source->Placement)) MarkDirty(*Component);
}

void FDolmenCollision::Refresh(FObjectKey Key) {
    USceneComponent* Component = Cast<USceneComponent>(Key.ResolveObjectPtrEvenIfGarbage());
    USceneComponent* Frame = nullptr;
    const bool bIsInWorld =
        IsValid(Component) && Component->IsRegistered() && Component->GetWorld() == Subsystem.GetWorld();
    const Sim::FColliderPlan Plan = bIsInWorld ? MakePlan(*Component, Frame) : Sim::FColliderPlan();

    TSharedPtr<FSource> Source = Sources.FindRef(Key);
    if (!Plan.Shape) {
        if (!Source.IsValid()) return;
        Source->Colliders.Clear(Scene);
        if (Component) Component->TransformUpdated.Remove(Source->MoveHandle);
        Sources.Remove(Key);
        return;
    }
    if (!Source.IsValid()) {
        Source = MakeShared<FSource>();
        Source->MoveHandle = Component->TransformUpdated.AddRaw(this, &FDolmenCollision::HandleMove);
        Sources.Add(Key, Source);
    }
    Source->Frame = Frame;
    Source->Placement = PlaceInFrame(Component->GetComponentTransform(), Frame ? *Frame : *Component);
    Source->Colliders.Update(Scene, Plan);
}

Sim::FColliderPlan FDolmenCollision::MakePlan(USceneComponent& Component, USceneComponent*& OutFrame) {
    const UDolmenColliderComponent* Collider = Cast<UDolmenColliderComponent>(&Component);
    UPrimitiveComponent* Primitive = Cast<UPrimitiveComponent>(&Component);
    if (!Collider && !Primitive) return {};
    UDolmenBodyBase* Body = UDolmenBodyBase::FindBody(&Component);
    if (Body && !Body->NativeBody.id) return {};
    const UDolmenBodyComponent* Rigid = Cast<UDolmenBodyComponent>(Body);
    if (Rigid && IsUnderWheel(Component)) return {};
    const bool bIsDynamic = Rigid && Rigid->Settings.Kind == EDolmenBodyKind::Dynamic;
    const bool bMustBeSolid = bIsDynamic && !Rigid->Settings.bKeepTriangles;
    if (bIsDynamic && Primitive) {
        Primitive->OnComponentHit.AddUniqueDynamic(&Subsystem, &UDolmenSubsystem::HandleComponentHit);
    }

    Sim::FColliderPlan Plan;
    if (Collider) {
        PlanCollider(Plan, *Collider, bMustBeSolid);
    } else if (Body ? Rigid && Rigid->Settings.bUsePrimitiveCollision : bUseLevelCollision) {
        PlanPrimitive(Plan, *Primitive, bMustBeSolid);
    }
    if (!Plan.Shape) return {};

    Plan.Pose = DolmenConvert::ToSim(Component.GetComponentTransform());
    Plan.bIsMovable = Component.Mobility == EComponentMobility::Movable;
    if (Rigid) {
        OutFrame = Rigid->GetMovedComponent();
        Plan.Body = Body->NativeBody;
        Plan.Options.bReportHits |= Rigid->Settings.bReportHits;
        Plan.Options.bReportContacts |= Rigid->Settings.bReportContacts;
    } else if (const UDolmenCharacterComponent* Character = Cast<UDolmenCharacterComponent>(Body)) {
        // A character has only its capsule, so what it carries follows on a body of its own.
        if (!Character->IsBodyEnabled()) return {};
        Plan.Options.Group = Character->CollisionGroup;
    }

    const auto AddInstance = [&](const FTransform& Transform, int32 Item) {
        Plan.Instances.push_back({PlaceInFrame(Transform, OutFrame ? *OutFrame : Component),
                                  DolmenConvert::MakeOwner(Component, Body, Item)});
    };
    if (const UInstancedStaticMeshComponent* Instanced = Cast<UInstancedStaticMeshComponent>(&Component)) {
        constexpr bool bInWorldSpace = true;
        FTransform Transform;
        for (int32 Item = 0; Item < Instanced->GetInstanceCount(); ++Item) {
            if (Instanced->GetInstanceTransform(Item, Transform, bInWorldSpace)) AddInstance(Transform, Item);
        }
    } else {
        AddInstance(Component.GetComponentTransform(), INDEX_NONE);
    }
    return Plan;
}

void FDolmenCollision::PlanCollider(Sim::FColliderPlan& Plan, const UDolmenColliderComponent& Collider,
                                    bool bMustBeSolid) {
    const FDolmenColliderSettings& Settings = Collider.Settings;
    Plan.Shape = Shapes.Get(Settings.Shape, bMustBeSolid);
    if (!Plan.Shape) {
        UE_LOG(LogDolmen, Warning, TEXT("%s has no shape: check its size, or its mesh's collision."),
               *Collider.GetPathName());
    }
    Plan.Options.Responses = DolmenConvert::FindResponses(Settings.CollisionProfile.Name);
    Plan.Options.bIsSensor = Settings.bIsSensor;
    Plan.Options.bReportHits = Settings.bReportHits;
    Plan.Options.bReportContacts = Settings.bReportContacts;
    PlanMaterial(Plan, Settings.PhysicalMaterial);
}

void FDolmenCollision::PlanPrimitive(Sim::FColliderPlan& Plan, UPrimitiveComponent& Primitive, bool bMustBeSolid) {
    // A skinned mesh's body setup is that of its root bone alone.
    if (Cast<USkinnedMeshComponent>(&Primitive)) return;
    Primitive.OnComponentCollisionSettingsChangedEvent.AddUniqueDynamic(
        &Subsystem, &UDolmenSubsystem::HandleCollisionSettingsChanged);
    if (!Primitive.IsPhysicsStateCreated() || !Primitive.IsPhysicsCollisionEnabled()) return;

    if (const auto* Landscape = Cast<ULandscapeHeightfieldCollisionComponent>(&Primitive)) {
        Plan.Shape = FDolmenShapeCache::MakeLandscape(*Landscape, Materials);
    } else if (UBodySetup* Setup = Primitive.GetBodySetup()) {
        Plan.Shape = Shapes.Get(*Setup, bMustBeSolid);
    }
    Plan.Options.Responses =
        DolmenConvert::ToResponses(Primitive.GetCollisionObjectType(), Primitive.GetCollisionResponseToChannels());
    PlanMaterial(Plan, Primitive.BodyInstance.GetSimplePhysicalMaterial());
}

void FDolmenCollision::PlanMaterial(Sim::FColliderPlan& Plan, UPhysicalMaterial* Material) {
    UPhysicalMaterial* Used = FDolmenMaterials::OrDefault(Material);
    Plan.Options.Material = Materials.NumberOf(Used);
    if (Used) Plan.Options.Density = Used->Density;
}
