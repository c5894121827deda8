#pragma once

#include "CoreMinimal.h"
#include "DolmenBodyBase.h"
#include "DolmenBodyComponent.generated.h"

UENUM(BlueprintType)
enum class EDolmenBodyKind : uint8 {
    /** Forces, contacts and joints move it. */
    Dynamic,
    /** It stays where it is put. */
    Static,
    /** It follows its component, and pushes what is in the way. */
    Kinematic,
};

/** Whether the Auto solver gives a body's island its accurate solve. */
UENUM(BlueprintType)
enum class EDolmenAccuracy : uint8 {
    Auto,
    Always,
    Never,
};

USTRUCT(BlueprintType)
struct DOLMEN_API FDolmenBodySettings {
    GENERATED_BODY()

    UPROPERTY(EditAnywhere, BlueprintReadWrite, Category = "Body")
    EDolmenBodyKind Kind = EDolmenBodyKind::Dynamic;

    /** Whether the meshes and shape components that it moves give it their collision, as Dolmen colliders always do. */
    UPROPERTY(EditAnywhere, BlueprintReadWrite, Category = "Body")
    bool bUsePrimitiveCollision = true;

    /** Whether complex collision stays triangles while it is dynamic. Their convex hull is cheaper, and is solid. */
    UPROPERTY(EditAnywhere, BlueprintReadWrite, Category = "Body")
    bool bKeepTriangles = false;

    /** With 0 it follows from the volume and the physical materials' densities. */
    UPROPERTY(EditAnywhere, BlueprintReadWrite, Category = "Body", meta = (ClampMin = "0", Units = "kg"))
    double Mass = 0.0;

    /** From where the shapes put it, in the moved component's axes. */
    UPROPERTY(EditAnywhere, BlueprintReadWrite, Category = "Body")
    FVector CenterOfMassOffset = FVector::ZeroVector;

    /** The rate at which speed decays, in 1/s. */
    UPROPERTY(EditAnywhere, BlueprintReadWrite, Category = "Body", meta = (ClampMin = "0"))
    double LinearDamping = 0.0;

    UPROPERTY(EditAnywhere, BlueprintReadWrite, Category = "Body", meta = (ClampMin = "0"))
    double AngularDamping = 0.0;

    UPROPERTY(EditAnywhere, BlueprintReadWrite, Category = "Body")
    double GravityScale = 1.0;

    /** In the world's axes. */
    UPROPERTY(EditAnywhere, BlueprintReadWrite, Category = "Body")
    FDolmenLocks Locks;

    /** Whether it is swept against moving bodies and sensors. Every body is swept against static ones. */
    UPROPERTY(EditAnywhere, BlueprintReadWrite, Category = "Body")
    bool bIsBullet = false;

    UPROPERTY(EditAnywhere, BlueprintReadWrite, Category = "Body")
    bool bAllowSleep = true;

    UPROPERTY(EditAnywhere, BlueprintReadWrite, Category = "Body")
    EDolmenAccuracy Accuracy = EDolmenAccuracy::Auto;

    UPROPERTY(EditAnywhere, BlueprintReadWrite, Category = "Body")
    bool bReportHits = false;

    UPROPERTY(EditAnywhere, BlueprintReadWrite, Category = "Body")
    bool bReportContacts = false;
};

/** A rigid body. It moves the component that it is attached to, with the collision of that and what is under it. */
UCLASS(Blueprintable, ClassGroup = "Dolmen", meta = (BlueprintSpawnableComponent, DisplayName = "Dolmen Body"))
class DOLMEN_API UDolmenBodyComponent : public UDolmenBodyBase {
    GENERATED_BODY()

public:
    /** Once play has begun, change it with Set Settings. */
    UPROPERTY(EditAnywhere, BlueprintReadOnly, Category = "Dolmen", meta = (ShowOnlyInnerProperties, ExposeOnSpawn = "true"))
    FDolmenBodySettings Settings;

    /** Returns false, and keeps the old ones, if the library refuses them. */
    UFUNCTION(BlueprintCallable, Category = "Dolmen")
    bool SetSettings(const FDolmenBodySettings& NewSettings);

    UFUNCTION(BlueprintCallable, Category = "Dolmen")
    void SetKind(EDolmenBodyKind Kind);

    UFUNCTION(BlueprintPure, Category = "Dolmen")
    FVector GetAngularVelocityInDegrees() const;

    UFUNCTION(BlueprintCallable, Category = "Dolmen")
    void SetAngularVelocityInDegrees(FVector Velocity);

    /** In the world. */
    UFUNCTION(BlueprintPure, Category = "Dolmen")
    FVector GetCenterOfMass() const;

    /** In kg cm/s², for the length of this frame. */
    UFUNCTION(BlueprintCallable, Category = "Dolmen")
    void AddForceAtLocation(FVector Force, FVector Location);

    /** In kg cm²/s², for the length of this frame, as Unreal's Add Torque in Radians. */
    UFUNCTION(BlueprintCallable, Category = "Dolmen")
    void AddTorque(FVector Torque);

    /** In kg cm/s. */
    UFUNCTION(BlueprintCallable, Category = "Dolmen")
    void AddImpulseAtLocation(FVector Impulse, FVector Location);

    /** In kg cm²/s, as Unreal's Add Angular Impulse in Radians. */
    UFUNCTION(BlueprintCallable, Category = "Dolmen")
    void AddAngularImpulse(FVector Impulse);

private:
    virtual DolmenBody CreateNative(FDolmenRuntime& Runtime) override;
};
