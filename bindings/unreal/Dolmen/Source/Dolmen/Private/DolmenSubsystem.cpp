#include "DolmenSubsystem.h"

#include "Components/PrimitiveComponent.h"
#include "DolmenRuntime.h"
#include "Engine/World.h"
#include "GameFramework/Actor.h"
#include "PhysicsEngine/RadialForceComponent.h"
#include "Simulation/DolmenPushes.h"

namespace {

/** The filter refers to `Params`. */
Sim::FSceneFilter MakeSceneFilter(const FDolmenQueryParams& Params) {
    Sim::FSceneFilter Filter;
    if (Params.ObjectTypes.Num() > 0) Filter.ObjectTypes = 0;
    for (const TEnumAsByte<ECollisionChannel>& Type : Params.ObjectTypes)
        Filter.ObjectTypes |= DolmenConvert::ToBit(Type);
    if (Params.bUseTraceChannel) Filter.TraceChannel = DolmenConvert::ToBit(Params.TraceChannel);
    Filter.bSeesSensors = Params.bIncludeSensors;
    Filter.Ignores = [&Params](const Sim::FObjectOwner& Owner) {
        AActor* Actor = Owner.Actor.Get();
        return Actor && Params.IgnoredActors.Contains(Actor);
    };
    return Filter;
}

/** `Query(Runtime, Filter)` gives the hits. */
template <typename TQuery>
TArray<FDolmenHitResult> RunQuery(const UDolmenSubsystem& Subsystem, const FDolmenQueryParams& Params, TQuery&& Query) {
    TArray<FDolmenHitResult> Results;
    FDolmenRuntime* Runtime = FDolmenRuntime::FindFlushed(Subsystem);
    if (!Runtime) return Results;
    for (const Sim::FSceneHit& Hit : Query(*Runtime, MakeSceneFilter(Params))) {
        FDolmenHitResult Result;
        Result.Object = Runtime->Describe(Hit.Owner, Hit.Material);
        Result.Location = DolmenConvert::ToUnreal(Hit.Location);
        Result.ImpactPoint = DolmenConvert::ToUnreal(Hit.ImpactPoint);
        Result.ImpactNormal = DolmenConvert::ToUnreal(Hit.Normal);
        Result.Distance = Hit.Distance;
        Result.bStartPenetrating = Hit.bStartsOverlapping;
        Results.Add(Result);
    }
    return Results;
}

auto LineQuery(const FVector& Start, const FVector& End, bool bAll) {
    return [=](FDolmenRuntime& Runtime, const Sim::FSceneFilter& Filter) {
        return Sim::TraceLine(Runtime.Scene, DolmenConvert::ToSim(Start), DolmenConvert::ToSim(End), Filter, bAll);
    };
}

auto SweepQuery(const FDolmenShape& Shape, const FVector& Start, const FVector& End, const FRotator& Rotation,
                bool bAll) {
    return [=](FDolmenRuntime& Runtime, const Sim::FSceneFilter& Filter) {
        using DolmenConvert::ToSim;
        return Sim::SweepShape(Runtime.Scene, Runtime.Collision.Shapes.Get(Shape, true),
                               {ToSim(Start), ToSim(Rotation.Quaternion())}, ToSim(End), Filter, bAll);
    };
}

bool TakeFirstHit(const TArray<FDolmenHitResult>& Hits, FDolmenHitResult& OutHit) {
    OutHit = Hits.Num() > 0 ? Hits[0] : FDolmenHitResult();
    return Hits.Num() > 0;
}

int32 PushAround(const UDolmenSubsystem& Subsystem, const FDolmenQueryParams& Params, const Sim::FRadialPush& Push) {
    FDolmenRuntime* Runtime = FDolmenRuntime::FindFlushed(Subsystem);
    return Runtime ? Sim::PushRadially(Runtime->Scene, MakeSceneFilter(Params), Push) : 0;
}

} // namespace

bool UDolmenSubsystem::SetSettings(const FDolmenWorldSettings& NewSettings) {
    if (!Runtime.IsValid() || !Runtime->ApplySettings(NewSettings)) return false;
    Settings = NewSettings;
    return true;
}

void UDolmenSubsystem::Advance(double DeltaSeconds) {
    if (Runtime.IsValid()) Runtime->Advance(DeltaSeconds);
}

bool UDolmenSubsystem::LineTrace(FVector Start, FVector End, const FDolmenQueryParams& Params,
                                 FDolmenHitResult& OutHit) {
    return TakeFirstHit(RunQuery(*this, Params, LineQuery(Start, End, false)), OutHit);
}

bool UDolmenSubsystem::LineTraceMulti(FVector Start, FVector End, const FDolmenQueryParams& Params,
                                      TArray<FDolmenHitResult>& OutHits) {
    OutHits = RunQuery(*this, Params, LineQuery(Start, End, true));
    return OutHits.Num() > 0;
}

bool UDolmenSubsystem::Sweep(const FDolmenShape& Shape, FVector Start, FVector End, FRotator Rotation,
                             const FDolmenQueryParams& Params, FDolmenHitResult& OutHit) {
    return TakeFirstHit(RunQuery(*this, Params, SweepQuery(Shape, Start, End, Rotation, false)), OutHit);
}

bool UDolmenSubsystem::SweepMulti(const FDolmenShape& Shape, FVector Start, FVector End, FRotator Rotation,
                                  const FDolmenQueryParams& Params, TArray<FDolmenHitResult>& OutHits) {
    OutHits = RunQuery(*this, Params, SweepQuery(Shape, Start, End, Rotation, true));
    return OutHits.Num() > 0;
}

bool UDolmenSubsystem::Overlap(const FDolmenShape& Shape, FVector Location, FRotator Rotation,
                               const FDolmenQueryParams& Params, TArray<FDolmenHitResult>& OutHits) {
    const Sim::FPose Pose = {DolmenConvert::ToSim(Location), DolmenConvert::ToSim(Rotation.Quaternion())};
    OutHits = RunQuery(*this, Params, [&](FDolmenRuntime& Found, const Sim::FSceneFilter& Filter) {
        return Sim::OverlapShape(Found.Scene, Found.Collision.Shapes.Get(Shape, true), Pose, Filter);
    });
    return OutHits.Num() > 0;
}

int32 UDolmenSubsystem::AddRadialImpulse(FVector Origin, double Radius, double Strength, ERadialImpulseFalloff Falloff,
                                         bool bVelChange, const FDolmenQueryParams& Params) {
    constexpr bool bIsForce = false;
    return PushAround(*this, Params,
                      {DolmenConvert::ToSim(Origin), Radius, Strength, bIsForce, Falloff == RIF_Linear, bVelChange});
}

int32 UDolmenSubsystem::AddRadialForce(FVector Origin, double Radius, double Strength, ERadialImpulseFalloff Falloff,
                                       bool bAccelChange, const FDolmenQueryParams& Params) {
    constexpr bool bIsForce = true;
    return PushAround(*this, Params,
                      {DolmenConvert::ToSim(Origin), Radius, Strength, bIsForce, Falloff == RIF_Linear, bAccelChange});
}

int32 UDolmenSubsystem::FireImpulse(URadialForceComponent* Source) {
    if (!Source) return 0;
    Source->FireImpulse();
    FDolmenQueryParams Params;
    if (Source->bIgnoreOwningActor) Params.IgnoredActors.Add(Source->GetOwner());
    return AddRadialImpulse(Source->GetComponentLocation(), Source->Radius, Source->ImpulseStrength, Source->Falloff,
                            Source->bImpulseVelChange != 0, Params);
}

void UDolmenSubsystem::RefreshCollision(USceneComponent* Component) {
    if (!Runtime.IsValid() || !Component) return;
    Runtime->Collision.Materials.Refresh();
    Runtime->Collision.MarkTreeDirty(*Component);
}

void UDolmenSubsystem::RefreshPoses() {
    if (!Runtime.IsValid()) return;
    Runtime->Scene.Join();
    Runtime->Scene.Motion.Refresh();
}

DolmenWorld UDolmenSubsystem::GetNativeWorld() {
    FDolmenRuntime* Flushed = FDolmenRuntime::FindFlushed(*this);
    return Flushed ? Flushed->Scene.Join() : DolmenWorld{};
}

void UDolmenSubsystem::Initialize(FSubsystemCollectionBase& Collection) {
    Super::Initialize(Collection);
    Runtime = MakeShared<FDolmenRuntime>(*this);
    if (!SetSettings(GetDefault<UDolmenSettings>()->DefaultWorldSettings)) SetSettings(FDolmenWorldSettings());
}

void UDolmenSubsystem::OnWorldBeginPlay(UWorld& InWorld) {
    Super::OnWorldBeginPlay(InWorld);
    Runtime->StartTicking(InWorld);
}

void UDolmenSubsystem::Deinitialize() {
    Runtime.Reset();
    Super::Deinitialize();
}

bool UDolmenSubsystem::DoesSupportWorldType(const EWorldType::Type WorldType) const {
    return WorldType == EWorldType::Game || WorldType == EWorldType::PIE;
}

void UDolmenSubsystem::HandleCollisionSettingsChanged(UPrimitiveComponent* ChangedComponent) {
    if (Runtime.IsValid() && ChangedComponent) Runtime->Collision.MarkDirty(*ChangedComponent);
}

void UDolmenSubsystem::HandleComponentHit(UPrimitiveComponent* HitComponent, AActor* OtherActor, UPrimitiveComponent*,
                                          FVector, const FHitResult& Hit) {
    if (Runtime.IsValid()) Runtime->Walkers.HandleHit(Runtime->Scene, HitComponent, OtherActor, Hit);
}
