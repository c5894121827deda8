// All that a subsystem has while its world lives, and the two ticks that make its frame.
#pragma once

#include "DolmenCollision.h"
#include "DolmenWalkers.h"
#include "Engine/EngineBaseTypes.h"

struct FDolmenWorldSettings;
class UWorld;

class FDolmenRuntime {
public:
    explicit FDolmenRuntime(UDolmenSubsystem& InSubsystem);

    /** Null outside a game world. */
    static FDolmenRuntime* Find(const UObject& Object);
    /** The same, with the colliders brought up to date. */
    static FDolmenRuntime* FindFlushed(const UObject& Object);

    bool ApplySettings(const FDolmenWorldSettings& Settings);
    void StartTicking(UWorld& World);
    void Advance(double Seconds);
    FDolmenObject Describe(const Sim::FOwnerPtr& Owner, uint32 Material) const;

    Sim::FScene Scene;
    FDolmenCollision Collision;
    FDolmenWalkers Walkers;
    uint32 LastCollisionGroup = 0;

private:
    struct FPhaseTick : public FTickFunction {
        FDolmenRuntime* Runtime = nullptr;
        bool bBeginsFrame = false;

        virtual void ExecuteTick(float DeltaTime, ELevelTick TickType, ENamedThreads::Type CurrentThread,
                                 const FGraphEventRef& MyCompletionGraphEvent) override;
        virtual FString DiagnosticMessage() override;
    };

    Sim::FVec FindGravity(const FDolmenWorldSettings& Settings) const;
    bool BeginFrame(double Seconds, bool bInBackground);
    void EndFrame();
    void Broadcast(const Sim::FSceneEvent& Event);

    UDolmenSubsystem& Subsystem;
    FPhaseTick StartTick, EndTick;
};
