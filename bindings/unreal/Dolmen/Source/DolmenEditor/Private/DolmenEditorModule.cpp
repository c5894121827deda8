// Draws the selected actor's colliders, characters, wheels and joints in the editor's viewports.

#include "ComponentVisualizer.h"
#include "DolmenCharacterComponent.h"
#include "DolmenColliderComponent.h"
#include "DolmenJointComponent.h"
#include "DolmenWheelComponent.h"
#include "Editor/UnrealEdEngine.h"
#include "Engine/StaticMesh.h"
#include "Modules/ModuleManager.h"
#include "UObject/ObjectKey.h"
#include "UnrealEdGlobals.h"

// It has had a header of its own since 5.6.
#if __has_include("PrimitiveDrawInterface.h")
#include "PrimitiveDrawInterface.h"
#else
#include "SceneManagement.h"
#endif

class FDolmenVisualizer : public FComponentVisualizer {
public:
    virtual void DrawVisualization(const UActorComponent* Component, const FSceneView*,
                                   FPrimitiveDrawInterface* PDI) override {
        if (const UDolmenColliderComponent* Collider = Cast<UDolmenColliderComponent>(Component)) {
            DrawShape(*PDI, Collider->Settings.Shape, Collider->GetComponentTransform());
        } else if (const UDolmenCharacterComponent* Character = Cast<UDolmenCharacterComponent>(Component)) {
            FDolmenShape Capsule;
            Capsule.Kind = EDolmenShapeKind::Capsule;
            Capsule.Radius = Character->Settings.Radius;
            Capsule.HalfHeight = Character->Settings.Height / 2.0;
            const FTransform& Feet = Character->GetComponentTransform();
            const FVector Center = Feet.GetLocation() + Feet.GetRotation().GetAxisZ() * Capsule.HalfHeight;
            DrawShape(*PDI, Capsule, FTransform(Feet.GetRotation(), Center, FVector(1.0, 1.0, 1.0)));
        } else if (const UDolmenWheelComponent* Wheel = Cast<UDolmenWheelComponent>(Component)) {
            FDolmenShape Tyre;
            Tyre.Kind = EDolmenShapeKind::Cylinder;
            Tyre.Radius = Wheel->Settings.Radius;
            Tyre.HalfHeight = Wheel->Settings.Width / 2.0;
            // A quarter turn about X lays it along the axle.
            const FTransform OntoAxle(FQuat(UE_DOUBLE_INV_SQRT_2, 0.0, 0.0, UE_DOUBLE_INV_SQRT_2), FVector::ZeroVector,
                                      FVector(1.0, 1.0, 1.0));
            const FTransform& Hub = Wheel->GetComponentTransform();
            DrawShape(*PDI, Tyre, OntoAxle * FTransform(Hub.GetRotation(), Hub.GetLocation(), FVector(1.0, 1.0, 1.0)));
        } else if (const UDolmenJointComponent* Joint = Cast<UDolmenJointComponent>(Component)) {
            const FTransform& Own = Joint->GetComponentTransform();
            const FTransform Connected = Joint->ConnectedFrame * Own;
            DrawJointAxis(*PDI, Own);
            DrawJointAxis(*PDI, Connected);
            PDI->DrawLine(Own.GetLocation(), Connected.GetLocation(), FLinearColor::Yellow, SDPG_Foreground);
        }
    }

private:
    struct FOutline {
        /** Its mesh may be gone, so the key stands for that. */
        FDolmenShape Shape;
        FObjectKey Mesh;
        TArray<FVector> Ends;
    };

    static constexpr int32 MostOutlines = 64;

    static void DrawJointAxis(FPrimitiveDrawInterface& PDI, const FTransform& Frame) {
        const FVector Reach = Frame.GetRotation().GetAxisX() * 30.0;
        PDI.DrawLine(Frame.GetLocation() - Reach, Frame.GetLocation() + Reach, FLinearColor::Red, SDPG_Foreground);
    }

    void DrawShape(FPrimitiveDrawInterface& PDI, const FDolmenShape& Shape, const FTransform& Transform) {
        const TArray<FVector>& Ends = FindOutline(Shape);
        for (int32 Index = 0; Index + 1 < Ends.Num(); Index += 2) {
            PDI.DrawLine(Transform.TransformPosition(Ends[Index]), Transform.TransformPosition(Ends[Index + 1]),
                         FLinearColor::Green, SDPG_World);
        }
    }

    const TArray<FVector>& FindOutline(const FDolmenShape& Shape) {
        for (const FOutline& Known : Outlines) {
            if (Known.Shape.Kind == Shape.Kind && Known.Shape.BoxExtent == Shape.BoxExtent &&
                Known.Shape.Radius == Shape.Radius && Known.Shape.HalfHeight == Shape.HalfHeight &&
                Known.Mesh == FObjectKey(Shape.StaticMesh.Get())) {
                return Known.Ends;
            }
        }
        if (Outlines.Num() >= MostOutlines) Outlines.Reset();
        return Outlines[Outlines.Add(FOutline{Shape, FObjectKey(Shape.StaticMesh.Get()), Shape.MakeOutline()})].Ends;
    }

    TArray<FOutline> Outlines;
};

class FDolmenEditorModule : public IModuleInterface {
public:
    virtual void StartupModule() override {
        if (!GUnrealEd) return;
        Classes = {UDolmenColliderComponent::StaticClass()->GetFName(),
                   UDolmenCharacterComponent::StaticClass()->GetFName(),
                   UDolmenWheelComponent::StaticClass()->GetFName(),
                   UDolmenJointComponent::StaticClass()->GetFName()};
        const TSharedPtr<FComponentVisualizer> Visualizer = MakeShared<FDolmenVisualizer>();
        for (const FName& Class : Classes) GUnrealEd->RegisterComponentVisualizer(Class, Visualizer);
    }

    virtual void ShutdownModule() override {
        if (!GUnrealEd) return;
        for (const FName& Class : Classes) GUnrealEd->UnregisterComponentVisualizer(Class);
    }

private:
    TArray<FName> Classes;
};

IMPLEMENT_MODULE(FDolmenEditorModule, DolmenEditor)
