// Keeps the world's colliders in step with the components that give them: primitives, landscapes and Dolmen colliders.
#pragma once

#include "DolmenMaterials.h"
#include "DolmenShapeCache.h"
#include "InstancedStaticMeshDelegates.h"
#include "Simulation/DolmenColliderSet.h"

class UActorComponent;
class UDolmenColliderComponent;
class UDolmenSubsystem;
class UPrimitiveComponent;
enum class EUpdateTransformFlags : int32;

/** Changes are only noted as they are announced, which is often half-way through them. `Flush` acts on them. */
class FDolmenCollision {
public:
    FDolmenCollision(UDolmenSubsystem& InSubsystem, Sim::FScene& InScene);
    FDolmenCollision(const FDolmenCollision&) = delete;
    FDolmenCollision& operator=(const FDolmenCollision&) = delete;
    ~FDolmenCollision();

    void MarkDirty(const UActorComponent& Component);
    /** The component, and those of its actor under it. */
    void MarkTreeDirty(const USceneComponent& Root);
    void Flush();

    DolmenCollider FindCollider(const USceneComponent& Component) const;

    FDolmenMaterials Materials;
    FDolmenShapeCache Shapes;

private:
    struct FSource {
        Sim::FColliderSet Colliders;
        /** What the body moves, or null for colliders with a body of their own. */
        TWeakObjectPtr<USceneComponent> Frame;
        Sim::FColliderPlacement Placement;
        FDelegateHandle MoveHandle;
    };

    void HandlePhysicsState(UActorComponent* Component);
    void HandleInstances(UInstancedStaticMeshComponent* Component,
                         TArrayView<const FInstancedStaticMeshDelegates::FInstanceIndexUpdateData> Updates);
    void HandleMove(USceneComponent* Component, EUpdateTransformFlags Flags, ETeleportType Teleport);
    void Refresh(FObjectKey Key);
    Sim::FColliderPlan MakePlan(USceneComponent& Component, USceneComponent*& OutFrame);
    void PlanCollider(Sim::FColliderPlan& Plan, const UDolmenColliderComponent& Collider, bool bMustBeSolid);
    void PlanPrimitive(Sim::FColliderPlan& Plan, UPrimitiveComponent& Primitive, bool bMustBeSolid);
    void PlanMaterial(Sim::FColliderPlan& Plan, UPhysicalMaterial* Material);

    UDolmenSubsystem& Subsystem;
    Sim::FScene& Scene;
    bool bUseLevelCollision;
    TMap<FObjectKey, TSharedPtr<FSource>> Sources;
    TSet<FObjectKey> Dirty;
};
