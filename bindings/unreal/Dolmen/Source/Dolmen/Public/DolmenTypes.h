// Shapes, events and queries. The whole plugin is in Unreal's units: centimetres, kilograms, seconds and degrees.
#pragma once

#include "CoreMinimal.h"
#include "Engine/EngineTypes.h"
#include "DolmenTypes.generated.h"

class AActor;
class UDolmenBodyBase;
class UPhysicalMaterial;
class USceneComponent;
class UStaticMesh;

UENUM(BlueprintType)
enum class EDolmenShapeKind : uint8 {
    Box,
    Sphere,
    Capsule,
    Cylinder,
    /** With its tip up. */
    Cone,
    /** The boxes, spheres, capsules and convex hulls of a static mesh. */
    SimpleCollision,
    /**
     * The triangles of a static mesh. A query takes their convex hull, as does a dynamic body without Keep Triangles.
     */
    ComplexCollision,
    /** The convex hull of a static mesh's triangles. */
    ConvexHull,
};

/** A shape about the origin. Round ones stand along Z. */
USTRUCT(BlueprintType)
struct DOLMEN_API FDolmenShape {
    GENERATED_BODY()

    UPROPERTY(EditAnywhere, BlueprintReadWrite, Category = "Shape")
    EDolmenShapeKind Kind = EDolmenShapeKind::Box;

    /** Half of each side of a box. */
    UPROPERTY(EditAnywhere, BlueprintReadWrite, Category = "Shape")
    FVector BoxExtent = FVector(50.0, 50.0, 50.0);

    /** Of a sphere, capsule, cylinder or cone. */
    UPROPERTY(EditAnywhere, BlueprintReadWrite, Category = "Shape", meta = (ClampMin = "0.01", Units = "cm"))
    double Radius = 50.0;

    /** Of a cylinder, a cone, or a capsule with its cap. */
    UPROPERTY(EditAnywhere, BlueprintReadWrite, Category = "Shape", meta = (ClampMin = "0.01", Units = "cm"))
    double HalfHeight = 100.0;

    /** For the kinds that come from a mesh. */
    UPROPERTY(EditAnywhere, BlueprintReadWrite, Category = "Shape")
    TObjectPtr<UStaticMesh> StaticMesh = nullptr;

    /** The two ends of each line of its outline. This builds the shape, so keep the result. */
    TArray<FVector> MakeOutline() const;
};

/** The directions in which something cannot move or turn. */
USTRUCT(BlueprintType)
struct DOLMEN_API FDolmenLocks {
    GENERATED_BODY()

    UPROPERTY(EditAnywhere, BlueprintReadWrite, Category = "Locks")
    bool bLockX = false;

    UPROPERTY(EditAnywhere, BlueprintReadWrite, Category = "Locks")
    bool bLockY = false;

    UPROPERTY(EditAnywhere, BlueprintReadWrite, Category = "Locks")
    bool bLockZ = false;

    UPROPERTY(EditAnywhere, BlueprintReadWrite, Category = "Locks")
    bool bLockRotationX = false;

    UPROPERTY(EditAnywhere, BlueprintReadWrite, Category = "Locks")
    bool bLockRotationY = false;

    UPROPERTY(EditAnywhere, BlueprintReadWrite, Category = "Locks")
    bool bLockRotationZ = false;
};

/** Something that collides. In the event that ends its contact or overlap, it may already have been destroyed. */
USTRUCT(BlueprintType)
struct DOLMEN_API FDolmenObject {
    GENERATED_BODY()

    UPROPERTY(BlueprintReadOnly, Category = "Dolmen")
    TObjectPtr<AActor> Actor = nullptr;

    /** The primitive, collider, character or ragdoll component that gave the shape. */
    UPROPERTY(BlueprintReadOnly, Category = "Dolmen")
    TObjectPtr<USceneComponent> Component = nullptr;

    /** The body or character that it is on, if there is one. */
    UPROPERTY(BlueprintReadOnly, Category = "Dolmen")
    TObjectPtr<UDolmenBodyBase> Body = nullptr;

    /** The instance of an instanced mesh, the index of a ragdoll's bone, or -1. */
    UPROPERTY(BlueprintReadOnly, Category = "Dolmen")
    int32 Item = -1;

    /** At a hit, a query's result or a character's feet. */
    UPROPERTY(BlueprintReadOnly, Category = "Dolmen")
    TObjectPtr<UPhysicalMaterial> PhysicalMaterial = nullptr;
};

/** Two things that have met or parted. Only a hit has more than the two. */
USTRUCT(BlueprintType)
struct DOLMEN_API FDolmenContact {
    GENERATED_BODY()

    /** The side that is being told. */
    UPROPERTY(BlueprintReadOnly, Category = "Dolmen")
    FDolmenObject Own;

    UPROPERTY(BlueprintReadOnly, Category = "Dolmen")
    FDolmenObject Other;

    UPROPERTY(BlueprintReadOnly, Category = "Dolmen")
    FVector Location = FVector::ZeroVector;

    /** Out of the other side. */
    UPROPERTY(BlueprintReadOnly, Category = "Dolmen")
    FVector Normal = FVector::ZeroVector;

    /** How fast they were closing, in cm/s. */
    UPROPERTY(BlueprintReadOnly, Category = "Dolmen")
    double Speed = 0.0;

    /** Along the normal, with the bounce, in kg cm/s. */
    UPROPERTY(BlueprintReadOnly, Category = "Dolmen")
    double Impulse = 0.0;
};

/** What a query sees. By default that is everything but sensors. */
USTRUCT(BlueprintType)
struct DOLMEN_API FDolmenQueryParams {
    GENERATED_BODY()

    /** Unless this is empty, only these. */
    UPROPERTY(EditAnywhere, BlueprintReadWrite, Category = "Query")
    TArray<TEnumAsByte<ECollisionChannel>> ObjectTypes;

    /** Whether it sees only what blocks Trace Channel, and sensors that do not ignore it. */
    UPROPERTY(EditAnywhere, BlueprintReadWrite, Category = "Query")
    bool bUseTraceChannel = false;

    UPROPERTY(EditAnywhere, BlueprintReadWrite, Category = "Query", meta = (EditCondition = "bUseTraceChannel"))
    TEnumAsByte<ECollisionChannel> TraceChannel = ECC_Visibility;

    UPROPERTY(EditAnywhere, BlueprintReadWrite, Category = "Query")
    bool bIncludeSensors = false;

    UPROPERTY(EditAnywhere, BlueprintReadWrite, Category = "Query")
    TArray<TObjectPtr<AActor>> IgnoredActors;
};

/** Where a query met something. */
USTRUCT(BlueprintType)
struct DOLMEN_API FDolmenHitResult {
    GENERATED_BODY()

    UPROPERTY(BlueprintReadOnly, Category = "Dolmen")
    FDolmenObject Object;

    /** Where the line or the shape's origin stopped. */
    UPROPERTY(BlueprintReadOnly, Category = "Dolmen")
    FVector Location = FVector::ZeroVector;

    /** On the surface that was met. */
    UPROPERTY(BlueprintReadOnly, Category = "Dolmen")
    FVector ImpactPoint = FVector::ZeroVector;

    /** Out of that surface. */
    UPROPERTY(BlueprintReadOnly, Category = "Dolmen")
    FVector ImpactNormal = FVector::ZeroVector;

    /** Along a trace or a sweep. For an overlap it is minus the depth. */
    UPROPERTY(BlueprintReadOnly, Category = "Dolmen")
    double Distance = 0.0;

    UPROPERTY(BlueprintReadOnly, Category = "Dolmen")
    bool bStartPenetrating = false;
};

DECLARE_DYNAMIC_MULTICAST_DELEGATE_OneParam(FDolmenContactSignature, const FDolmenContact&, Contact);
