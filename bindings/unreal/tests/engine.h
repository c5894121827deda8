// Declares what the plugin uses of Unreal Engine, and no more. Nothing here is defined, so nothing can run.
//
// `cargo xtask unreal` cuts it at each "header" line into files with the engine's own paths, a folder for each module.
// A missing include or module is then an error, as it would be in the engine.

// header Core CoreMinimal.h
#include <cstddef>
#include <cstdint>
#include <initializer_list>
#include <type_traits>
using int32 = int;
using uint8 = unsigned char;
using uint16 = unsigned short;
using uint32 = unsigned;
using uint64 = unsigned long long;
using SIZE_T = std::size_t;
using TCHAR = char16_t;
enum { INDEX_NONE = -1 };

// The engine's macros with common names, which must not be used as names.
#define check(...) @
#define ensure(...) @
#define verify(...) @
#define PI @
#define UE_DOUBLE_INV_SQRT_2 (0.7071067811865475244)
#define TEXT(Text) u##Text
#define UE_ARRAY_COUNT(Array) (sizeof(Array) / sizeof((Array)[0]))
const TCHAR* UTF8_TO_TCHAR(const char*);
const char* TCHAR_TO_UTF8(const TCHAR*);
bool IsInGameThread();
template <typename T> std::remove_reference_t<T>&& MoveTemp(T&&);

template <typename... TArguments> void LogTexts(int Category, const TCHAR* Format, const TArguments*...);
#define DECLARE_LOG_CATEGORY_EXTERN(Name, Verbosity, Most) extern int Name
#define DEFINE_LOG_CATEGORY(Name) int Name
#define UE_LOG(Category, Verbosity, ...) { LogTexts(Category, __VA_ARGS__); }

struct FMemory {
    static void* Malloc(SIZE_T Count, uint32 Alignment);
    static void Free(void*);
};
struct FMath {
    template <typename T> static T Clamp(T, T, T);
    static bool IsFinite(double);
};
struct FString {
    FString(const TCHAR*);
    const TCHAR* operator*() const;
    FString ToLower() const;
};
struct FName {
    FName();
    FName(const TCHAR*);
    bool operator==(FName) const;
    bool IsNone() const;
    FString ToString() const;
};

template <typename T> struct TArray {
    TArray();
    TArray(std::initializer_list<T>);
    int32 Num() const;
    int32 Add(const T&);
    void Reset();
    bool IsValidIndex(int32) const;
    int32 Find(const T&) const;
    template <typename TOther> bool Contains(const TOther& Item) const { return *begin() == Item; }
    T& operator[](int32);
    const T& operator[](int32) const;
    const T* begin() const { return Items; }
    const T* end() const;

private:
    T* Items;
};
template <typename T> struct TArrayView {};
template <typename T> struct TSet {
    int32 Num() const;
    void Add(const T&);
    void Reset();
    TArray<T> Array() const;
    const T* begin() const;
    const T* end() const;
};
template <typename TKey, typename TValue> struct TPair {
    TKey Key;
    TValue Value;
};
template <typename TKey, typename TValue> struct TMap {
    TValue& Add(const TKey&, const TValue&);
    int32 Remove(const TKey&);
    bool Contains(const TKey&) const;
    TValue* Find(const TKey&);
    TValue FindRef(const TKey&) const;
    const TPair<TKey, TValue>* begin() const;
    const TPair<TKey, TValue>* end() const;
};
template <typename T> struct TSharedRef {};
template <typename T> struct TSharedPtr {
    TSharedPtr();
    template <typename TOther> requires std::is_convertible_v<TOther*, T*> TSharedPtr(TSharedRef<TOther>) {}
    bool IsValid() const;
    void Reset();
    T* Get() const;
    T* operator->() const;
};
template <typename T, typename... TArguments> TSharedRef<T> MakeShared(TArguments&&... Arguments) {
    static_cast<void>(new T(Arguments...));
    return {};
}
template <typename T> struct TRefCountPtr {
    bool IsValid() const;
    T* operator->() const;
    operator T*() const;
};
template <typename T> struct TEnumAsByte {
    TEnumAsByte(T = T());
    operator T() const;
    T GetValue() const;
};

struct FVector {
    double X, Y, Z;
    static const FVector ZeroVector;
    FVector();
    FVector(double, double, double);
    FVector operator+(const FVector&) const;
    FVector operator-(const FVector&) const;
    FVector operator*(double) const;
    bool operator==(const FVector&) const;
    double GetMin() const;
    FVector GetClampedToMaxSize(double) const;
};
struct FQuat {
    double X, Y, Z, W;
    FQuat(double, double, double, double);
    FVector GetAxisX() const;
    FVector GetAxisZ() const;
};
struct FRotator {
    static const FRotator ZeroRotator;
    FQuat Quaternion() const;
};
struct FTransform {
    FTransform();
    FTransform(const FQuat&, const FVector& Translation, const FVector& Scale);
    FTransform operator*(const FTransform&) const;
    FVector GetLocation() const;
    FQuat GetRotation() const;
    FVector GetScale3D() const;
    FVector TransformPosition(const FVector&) const;
    FTransform GetRelativeTransform(const FTransform&) const;
};
struct FColor {
    explicit FColor(uint32);
};
struct FLinearColor {
    static const FLinearColor Red, Green, Yellow;
};

struct FDelegateHandle {};
template <typename... TParameters> struct TMulticastDelegate {
    template <typename T> FDelegateHandle AddRaw(T*, void (T::*)(TParameters...));
    template <typename T> FDelegateHandle AddUObject(T*, void (T::*)(TParameters...));
    bool Remove(FDelegateHandle);
    int32 RemoveAll(const void*);
};
template <typename... TParameters> struct TDynamicMulticastDelegate {
    template <typename T> void AddUniqueDynamic(T*, void (T::*)(TParameters...));
    bool IsBound() const;
    void Broadcast(TParameters...) const;
};
#define DECLARE_DYNAMIC_MULTICAST_DELEGATE_OneParam(Name, Type, Parameter) \
    class Name : public TDynamicMulticastDelegate<Type> {}

// header Core Async/TaskGraphInterfaces.h
#include "CoreMinimal.h"
namespace ENamedThreads { enum Type : int32 {}; }
struct FGraphEventRef;
struct FTaskGraphInterface {
    static FTaskGraphInterface& Get();
    int32 GetNumWorkerThreads();
};

// header Core HAL/IConsoleManager.h
#include "CoreMinimal.h"
template <typename T> struct TAutoConsoleVariable {
    TAutoConsoleVariable(const TCHAR* Name, const T& Default, const TCHAR* Help);
    T GetValueOnGameThread() const;
};

// header Core HAL/PlatformProcess.h
struct FPlatformProcess {
    static void Sleep(float Seconds);
};

// header Core Modules/ModuleManager.h
struct IModuleInterface {
    virtual ~IModuleInterface();
    virtual void StartupModule();
    virtual void ShutdownModule();
    virtual bool SupportsDynamicReloading();
};
#define IMPLEMENT_MODULE(Class, Name) IModuleInterface* Make##Name() { return new Class(); }

// header Core ProfilingDebugging/CpuProfilerTrace.h
#define CPUPROFILERTRACE_ENABLED (!UE_BUILD_SHIPPING)
#if CPUPROFILERTRACE_ENABLED
#define UE_TRACE_CHANNELEXPR_IS_ENABLED(Channel) bool(Channel)
extern bool CpuChannel;
struct FCpuProfilerTrace {
    static void OutputBeginDynamicEvent(const char* Name);
    static void OutputEndEvent();
};
#endif

// header Core Tasks/Task.h
#include "CoreMinimal.h"
namespace UE::Tasks {
enum class ETaskPriority { High };
struct FTask {
    bool Wait() const;
};
template <typename TBody> FTask Launch(const TCHAR*, TBody&& Body, ETaskPriority) { return Body(), FTask(); }
} // namespace UE::Tasks

// header CoreUObject UObject/UObjectGlobals.h
#include "CoreMinimal.h"
#define UCLASS(...)
#define USTRUCT(...)
#define UENUM(...)
#define UMETA(...)
#define UPROPERTY(...)
#define UFUNCTION(...)
#define JOIN_BODY_NAME(File, Line) File##_##Line
#define BODY_NAME(File, Line) JOIN_BODY_NAME(File, Line)
#define GENERATED_BODY() BODY_NAME(CURRENT_FILE_ID, __LINE__)
class UWorld;
class UObject {
public:
    virtual ~UObject();
    virtual UWorld* GetWorld() const;
    UObject* GetOuter() const;
    FName GetFName() const;
    FString GetPathName() const;
};
class UClass : public UObject {};
bool IsValid(const UObject*);
template <typename T> const T* GetDefault();
template <typename TTo, typename TFrom> auto* Cast(TFrom* From) {
    static_assert(sizeof(TTo) > 0 && sizeof(TFrom) > 0);
    return dynamic_cast<std::conditional_t<std::is_const_v<TFrom>, const TTo, TTo>*>(From);
}
template <typename T> struct TObjectPtr {
    TObjectPtr(std::nullptr_t = nullptr);
    TObjectPtr(T* Object) { IsValid(Object); }
    operator T*() const;
    T* operator->() const;
    T* Get() const;
};
struct FCoreUObjectDelegates {
    static TMulticastDelegate<>& GetPostGarbageCollect();
};

// header CoreUObject UObject/WeakObjectPtrTemplates.h
#include "UObject/UObjectGlobals.h"
template <typename T> struct TWeakObjectPtr {
    TWeakObjectPtr();
    TWeakObjectPtr(T* Object) { ::IsValid(Object); }
    T* Get(bool bEvenIfGarbage = false) const;
    bool IsValid() const;
    void Reset();
};

// header CoreUObject UObject/ObjectKey.h
#include "UObject/UObjectGlobals.h"
struct FObjectKey {
    FObjectKey();
    FObjectKey(const UObject*);
    bool operator==(const FObjectKey&) const;
    bool operator<(const FObjectKey&) const;
    UObject* ResolveObjectPtrEvenIfGarbage() const;
};

// header DeveloperSettings Engine/DeveloperSettings.h
#include "UObject/UObjectGlobals.h"
class UDeveloperSettings : public UObject {
public:
    virtual FName GetCategoryName() const;
};

// header Chaos Chaos/HeightField.h
#include "CoreMinimal.h"
namespace Chaos {
class FHeightField {
public:
    int32 GetNumRows() const;
    int32 GetNumCols() const;
    double GetHeight(int32 X, int32 Y) const;
    uint8 GetMaterialIndex(int32 X, int32 Y) const;
    bool IsHole(int32 X, int32 Y) const;
};
} // namespace Chaos

// header Chaos Chaos/TriangleMeshImplicitObject.h
#include "CoreMinimal.h"
namespace Chaos {
template <typename T> struct TVec3 {
    T operator[](int32) const;
};
template <typename T, int Dimensions> struct TParticles {
    uint32 Size() const;
    const TVec3<T>& GetX(int32) const;
};
struct FTrimeshIndexBuffer {
    bool RequiresLargeIndices() const;
    const TArray<TVec3<int32>>& GetLargeIndexBuffer() const;
    const TArray<TVec3<uint16>>& GetSmallIndexBuffer() const;
};
class FTriangleMeshImplicitObject {
public:
    const TParticles<float, 3>& Particles() const;
    const FTrimeshIndexBuffer& Elements() const;
};
} // namespace Chaos

// header PhysicsCore PhysicalMaterials/PhysicalMaterial.h
#include "UObject/UObjectGlobals.h"
namespace EFrictionCombineMode { enum Type : int { Average, Min, Multiply, Max }; }
class UPhysicalMaterial : public UObject {
public:
    float Friction, StaticFriction, Restitution, Density;
    TEnumAsByte<EFrictionCombineMode::Type> FrictionCombineMode, RestitutionCombineMode;
    bool bOverrideFrictionCombineMode, bOverrideRestitutionCombineMode;
};

// header Engine Engine/EngineTypes.h
#include "UObject/WeakObjectPtrTemplates.h"
enum ECollisionChannel : int { ECC_WorldStatic, ECC_WorldDynamic, ECC_Pawn, ECC_Visibility };
enum ECollisionResponse : int { ECR_Ignore, ECR_Overlap, ECR_Block };
enum ERadialImpulseFalloff : int { RIF_Constant, RIF_Linear };
enum ELinearConstraintMotion : int { LCM_Free, LCM_Limited, LCM_Locked };
enum EAngularConstraintMotion : int { ACM_Free, ACM_Limited, ACM_Locked };
enum class ETeleportType : uint8 { None };
namespace ECollisionEnabled { enum Type : int {}; }
namespace EComponentMobility { enum Type : int { Movable }; }
namespace EEndPlayReason { enum Type : int {}; }
namespace EWorldType { enum Type { Game, PIE }; }
bool CollisionEnabledHasPhysics(ECollisionEnabled::Type);
struct FCollisionResponseContainer {
    uint8 EnumArray[32];
};
struct FDetachmentTransformRules {
    static FDetachmentTransformRules KeepWorldTransform;
};

// header Engine Engine/EngineBaseTypes.h
#include "Async/TaskGraphInterfaces.h"
enum ELevelTick { LEVELTICK_All };
enum ETickingGroup : int { TG_PrePhysics, TG_StartPhysics, TG_EndPhysics, TG_PostPhysics };
struct FTickFunction {
    TEnumAsByte<ETickingGroup> TickGroup;
    uint8 bCanEverTick : 1, bAllowTickOnDedicatedServer : 1;
    virtual ~FTickFunction();
    void RegisterTickFunction(class ULevel*);
    virtual void ExecuteTick(float, ELevelTick, ENamedThreads::Type, const FGraphEventRef&);
    virtual FString DiagnosticMessage();
};
struct FActorComponentTickFunction : FTickFunction {};

// header Engine CollisionQueryParams.h
#include "Engine/EngineTypes.h"
struct FCollisionResponseParams {
    FCollisionResponseContainer CollisionResponse;
};

// header Engine Engine/CollisionProfile.h
#include "Engine/EngineTypes.h"
struct FCollisionProfileName {
    FCollisionProfileName(const FName);
    FName Name;
};
class UCollisionProfile {
public:
    static bool GetChannelAndResponseParams(FName, ECollisionChannel&, struct FCollisionResponseParams&);
};

// header Engine Components/ActorComponent.h
#include "Engine/EngineBaseTypes.h"
#include "Engine/EngineTypes.h"
enum class EUpdateTransformFlags : int32 {};
class AActor;
class UActorComponent : public UObject {
public:
    static TMulticastDelegate<UActorComponent*> GlobalCreatePhysicsDelegate, GlobalDestroyPhysicsDelegate;
    FActorComponentTickFunction PrimaryComponentTick;
    AActor* GetOwner() const;
    bool IsRegistered() const;
    void SetTickGroup(ETickingGroup);
    bool IsPhysicsStateCreated() const;
    virtual void AddTickPrerequisiteActor(AActor*);
    virtual void BeginPlay();
    virtual void EndPlay(const EEndPlayReason::Type);
    virtual void TickComponent(float, ELevelTick, FActorComponentTickFunction*);
    virtual void OnComponentDestroyed(bool);

protected:
    virtual void OnRegister();
    virtual void OnUnregister();
};

// header Engine Components/SceneComponent.h
#include "Components/ActorComponent.h"
class USceneComponent : public UActorComponent {
public:
    struct FBoxSphereBounds* Bounds;
    FVector ComponentVelocity;
    TEnumAsByte<EComponentMobility::Type> Mobility;
    TMulticastDelegate<USceneComponent*, EUpdateTransformFlags, ETeleportType> TransformUpdated;
    const FTransform& GetComponentTransform() const;
    FVector GetComponentLocation() const;
    USceneComponent* GetAttachParent() const;
    const TArray<TObjectPtr<USceneComponent>>& GetAttachChildren() const;
    void SetWorldLocationAndRotation(FVector, const FQuat&);
    bool IsPhysicsCollisionEnabled() const;
    virtual bool IsSimulatingPhysics(FName Bone = FName()) const;
    virtual void SetMobility(EComponentMobility::Type);
    virtual void DetachFromComponent(const FDetachmentTransformRules&);
    virtual void OnAttachmentChanged();
};

// header Engine Components/PrimitiveComponent.h
#include "Components/SceneComponent.h"
#include "PhysicsEngine/BodyInstance.h"
class UPrimitiveComponent : public USceneComponent {
public:
    FBodyInstance BodyInstance;
    TDynamicMulticastDelegate<UPrimitiveComponent*> OnComponentCollisionSettingsChangedEvent;
    TDynamicMulticastDelegate<UPrimitiveComponent*, AActor*, UPrimitiveComponent*, FVector, const struct FHitResult&>
        OnComponentHit;
    virtual class UBodySetup* GetBodySetup();
    virtual void SetSimulatePhysics(bool);
    virtual ECollisionChannel GetCollisionObjectType() const;
    virtual const FCollisionResponseContainer& GetCollisionResponseToChannels() const;
};

// header Engine Components/InstancedStaticMeshComponent.h
#include "Components/PrimitiveComponent.h"
class UInstancedStaticMeshComponent : public UPrimitiveComponent {
public:
    int32 GetInstanceCount() const;
    bool GetInstanceTransform(int32, FTransform&, bool bWorldSpace) const;
};

// header Engine Components/SkinnedMeshComponent.h
#include "Components/PrimitiveComponent.h"
enum class EVisibilityBasedAnimTickOption : uint8 { AlwaysTickPoseAndRefreshBones };
class USkinnedMeshComponent : public UPrimitiveComponent {
public:
    EVisibilityBasedAnimTickOption VisibilityBasedAnimTickOption;
    int32 GetNumBones() const;
    int32 GetBoneIndex(FName) const;
    FName GetBoneName(int32) const;
    FName GetParentBone(FName) const;
    FTransform GetBoneTransform(int32) const;
    class UPhysicsAsset* GetPhysicsAsset() const;
};

// header Engine Components/SkeletalMeshComponent.h
#include "Components/SkinnedMeshComponent.h"
namespace EAnimationMode { enum Type : int { AnimationBlueprint }; }
class USkeletalMeshComponent : public USkinnedMeshComponent {
public:
    class USkeletalMesh* GetSkeletalMeshAsset() const;
    UClass* GetAnimClass();
    virtual void SetAnimInstanceClass(UClass*);
    EAnimationMode::Type GetAnimationMode() const;
    void SetAnimationMode(EAnimationMode::Type);
};

// header Engine Engine/SkeletalMesh.h
#include "UObject/UObjectGlobals.h"
class USkeletalMesh : public UObject {};

// header Engine Animation/PoseSnapshot.h
#include "CoreMinimal.h"
struct FPoseSnapshot {
    TArray<FTransform> LocalTransforms;
    TArray<FName> BoneNames;
    FName SkeletalMeshName;
    bool bIsValid = false;
};

// header Engine Animation/AnimInstance.h
#include "UObject/UObjectGlobals.h"
struct FAnimInstanceProxy;
class UAnimInstance : public UObject {
public:
    class USkeletalMeshComponent* GetSkelMeshComponent() const;

protected:
    virtual FAnimInstanceProxy* CreateAnimInstanceProxy();
};

// header Engine Animation/AnimInstanceProxy.h
struct FAnimInstanceProxy {
    FAnimInstanceProxy(class UAnimInstance*);
    virtual ~FAnimInstanceProxy();

protected:
    virtual void PreEvaluateAnimation(UAnimInstance*);
    virtual bool Evaluate(struct FPoseContext&);
};

// header Engine Animation/AnimNodeBase.h
#include "CoreMinimal.h"
struct FCompactPoseBoneIndex {};
struct FMeshPoseBoneIndex { int32 GetInt() const; };
struct FBoneContainer { FMeshPoseBoneIndex MakeMeshPoseIndex(const FCompactPoseBoneIndex&) const; };
struct FCompactPose {
    TArray<FCompactPoseBoneIndex> ForEachBoneIndex() const;
    const FBoneContainer& GetBoneContainer() const;
    FTransform& operator[](const FCompactPoseBoneIndex&);
};
struct FPoseContext {
    FCompactPose Pose;
    void ResetToRefPose();
};

// header Engine InstancedStaticMeshDelegates.h
#include "CoreMinimal.h"
class UInstancedStaticMeshComponent;
struct FInstancedStaticMeshDelegates {
    struct FInstanceIndexUpdateData {};
    static TMulticastDelegate<UInstancedStaticMeshComponent*, TArrayView<const FInstanceIndexUpdateData>>
        OnInstanceIndexUpdated;
};

// header Engine Engine/HitResult.h
#include "CoreMinimal.h"
struct FHitResult {
    FVector ImpactPoint, ImpactNormal, TraceStart, TraceEnd;
};

// header Engine GameFramework/Actor.h
#include "Components/ActorComponent.h"
class AActor : public UObject {
public:
    class USceneComponent* GetRootComponent() const;
    const TSet<UActorComponent*>& GetComponents() const;
    FVector GetActorLocation() const;
    virtual FVector GetVelocity() const;
    virtual bool CheckStillInWorld();
};

// header Engine GameFramework/Pawn.h
#include "GameFramework/Actor.h"
class APawn : public AActor {
public:
    virtual FVector ConsumeMovementInputVector();
};

// header Engine GameFramework/Character.h
#include "GameFramework/Pawn.h"
class ACharacter : public APawn {
public:
    class UCharacterMovementComponent* GetCharacterMovement() const;
};

// header Engine GameFramework/CharacterMovementComponent.h
#include "Components/ActorComponent.h"
class UCharacterMovementComponent : public UActorComponent {
public:
    uint8 bEnablePhysicsInteraction : 1, bPushForceScaledToMass : 1;
    float PushForceFactor;
    FVector GetGravityDirection() const;
    FVector GetCurrentAcceleration() const;
    virtual float GetMaxAcceleration() const;
    virtual float GetMaxSpeed() const;
};

// header Engine Engine/Engine.h
#include "UObject/UObjectGlobals.h"
class UEngine {
public:
    TObjectPtr<class UPhysicalMaterial> DefaultPhysMaterial;
};
extern UEngine* GEngine;

// header Engine Engine/Level.h
#include "UObject/UObjectGlobals.h"
class ULevel : public UObject {};

// header Engine Engine/World.h
#include "UObject/UObjectGlobals.h"
class UWorld : public UObject {
public:
    TObjectPtr<class ULevel> PersistentLevel;
    TArray<FVector> ViewLocationsRenderedLastFrame;
    float GetGravityZ() const;
    float GetDeltaSeconds() const;
    template <typename T> T* GetSubsystem() const;
};

// header Engine Engine/StaticMesh.h
#include "UObject/UObjectGlobals.h"
class UStaticMesh : public UObject {
public:
    class UBodySetup* GetBodySetup() const;
};

// header Engine PhysicsEngine/BodyInstance.h
#include "Engine/EngineTypes.h"
struct FBodyInstance {
    FVector COMNudge;
    float LinearDamping, AngularDamping;
    uint8 bEnableGravity : 1;
    class UPhysicalMaterial* GetSimplePhysicalMaterial() const;
};

// header Engine PhysicsEngine/BodySetup.h
#include "PhysicsEngine/BodyInstance.h"
namespace EBodyCollisionResponse { enum Type : int { BodyCollision_Disabled }; }
namespace Chaos { class FTriangleMeshImplicitObject; }
enum ECollisionTraceFlag : int { CTF_UseComplexAsSimple };
struct FKShapeElem {
    ECollisionEnabled::Type GetCollisionEnabled() const;
    FTransform GetTransform() const;
};
struct FKBoxElem : FKShapeElem { float X, Y, Z; };
struct FKSphereElem : FKShapeElem { float Radius; };
struct FKSphylElem : FKShapeElem { float Radius, Length; };
struct FKTaperedCapsuleElem : FKShapeElem { float Radius0, Radius1, Length; };
struct FKConvexElem : FKShapeElem { TArray<FVector> VertexData; };
struct FKAggregateGeom {
    TArray<FKBoxElem> BoxElems;
    TArray<FKSphereElem> SphereElems;
    TArray<FKSphylElem> SphylElems;
    TArray<FKTaperedCapsuleElem> TaperedCapsuleElems;
    TArray<FKConvexElem> ConvexElems;
};
class UBodySetup : public UObject {
public:
    FKAggregateGeom AggGeom;
    uint8 bDoubleSidedGeometry : 1;
    TArray<TRefCountPtr<Chaos::FTriangleMeshImplicitObject>> TriMeshGeometries;
    TEnumAsByte<ECollisionTraceFlag> GetCollisionTraceFlag() const;
    virtual void CreatePhysicsMeshes();
    FName BoneName;
    FBodyInstance DefaultInstance;
    TObjectPtr<UPhysicalMaterial> PhysMaterial;
    TEnumAsByte<EBodyCollisionResponse::Type> CollisionReponse;
    virtual float CalculateMass(const class UPrimitiveComponent*) const;
};

// header Engine PhysicsEngine/SkeletalBodySetup.h
#include "PhysicsEngine/BodySetup.h"
class USkeletalBodySetup : public UBodySetup {};

// header Engine PhysicsEngine/PhysicsAsset.h
#include "UObject/UObjectGlobals.h"
class UPhysicsAsset : public UObject {
public:
    TArray<TObjectPtr<class USkeletalBodySetup>> SkeletalBodySetups;
    TArray<TObjectPtr<class UPhysicsConstraintTemplate>> ConstraintSetup;
    bool IsCollisionEnabled(int32, int32) const;
};

// header Engine PhysicsEngine/PhysicsConstraintTemplate.h
#include "Engine/EngineTypes.h"
namespace EConstraintFrame { enum Type : int { Frame1, Frame2 }; }
struct FConstraintProfileProperties {
    float LinearBreakThreshold, AngularBreakThreshold;
    uint8 bDisableCollision : 1, bLinearBreakable : 1, bAngularBreakable : 1;
};
struct FConstraintInstance {
    FName ConstraintBone1, ConstraintBone2;
    FRotator AngularRotationOffset;
    FConstraintProfileProperties ProfileInstance;
    FTransform GetRefFrame(EConstraintFrame::Type) const;
    ELinearConstraintMotion GetLinearXMotion() const, GetLinearYMotion() const, GetLinearZMotion() const;
    EAngularConstraintMotion GetAngularTwistMotion() const, GetAngularSwing1Motion() const,
        GetAngularSwing2Motion() const;
    float GetLinearLimit() const, GetAngularTwistLimit() const, GetAngularSwing1Limit() const,
        GetAngularSwing2Limit() const;
};
class UPhysicsConstraintTemplate : public UObject {
public:
    FConstraintInstance DefaultInstance;
};

// header Engine PhysicsEngine/RadialForceComponent.h
#include "Components/SceneComponent.h"
class URadialForceComponent : public USceneComponent {
public:
    float Radius, ImpulseStrength;
    TEnumAsByte<ERadialImpulseFalloff> Falloff;
    uint32 bImpulseVelChange : 1, bIgnoreOwningActor : 1;
    virtual void FireImpulse();
};

// header Engine PhysicsEngine/PhysicsSettings.h
#include "PhysicalMaterials/PhysicalMaterial.h"
class UPhysicsSettings {
public:
    static UPhysicsSettings* Get();
    TEnumAsByte<EFrictionCombineMode::Type> FrictionCombineMode, RestitutionCombineMode;
};

// header Engine Subsystems/WorldSubsystem.h
#include "Engine/EngineTypes.h"
class FSubsystemCollectionBase;
class UWorldSubsystem : public UObject {
public:
    virtual void Initialize(FSubsystemCollectionBase&);
    virtual void Deinitialize();
    virtual void OnWorldBeginPlay(UWorld&);

protected:
    virtual bool DoesSupportWorldType(const EWorldType::Type) const;
};

// header Engine DrawDebugHelpers.h
#include "CoreMinimal.h"
#define ENABLE_DRAW_DEBUG (!UE_BUILD_SHIPPING)
void DrawDebugLine(const class UWorld*, const FVector&, const FVector&, const FColor&);

// header Engine SceneManagement.h
#include "CoreMinimal.h"
enum ESceneDepthPriorityGroup : int { SDPG_World, SDPG_Foreground };
class FPrimitiveDrawInterface {
public:
    void DrawLine(const FVector&, const FVector&, const FLinearColor&, uint8 DepthPriorityGroup);
};

// header Landscape LandscapeDataAccess.h
#define LANDSCAPE_ZSCALE (1.0f / 128)

// header Landscape LandscapeHeightfieldCollisionComponent.h
#include "Components/PrimitiveComponent.h"
namespace Chaos { class FHeightField; }
class ULandscapeHeightfieldCollisionComponent : public UPrimitiveComponent {
public:
    struct FHeightfieldGeometryRef {
        TRefCountPtr<Chaos::FHeightField> HeightfieldGeometry;
    };
    float CollisionScale;
    TArray<TObjectPtr<UPhysicalMaterial>> CookedPhysicalMaterials;
    TRefCountPtr<FHeightfieldGeometryRef> HeightfieldRef;
};

// header UnrealEd ComponentVisualizer.h
class FComponentVisualizer {
public:
    virtual ~FComponentVisualizer();
    virtual void DrawVisualization(const class UActorComponent*, const class FSceneView*,
                                   class FPrimitiveDrawInterface*);
};

// header UnrealEd Editor/UnrealEdEngine.h
#include "CoreMinimal.h"
class UUnrealEdEngine {
public:
    void RegisterComponentVisualizer(FName Class, TSharedPtr<class FComponentVisualizer>);
    void UnregisterComponentVisualizer(FName Class);
};

// header UnrealEd UnrealEdGlobals.h
extern class UUnrealEdEngine* GUnrealEd;
