#include "DolmenRuntime.h"

#include "DolmenBodyBase.h"
#include "DolmenColliderComponent.h"
#include "DolmenDebugDraw.h"
#include "DolmenHost.h"
#include "DolmenJointComponent.h"
#include "DolmenRagdollComponent.h"
#include "DolmenSubsystem.h"
#include "Engine/Level.h"
#include "Engine/World.h"

static_assert(static_cast<uint32>(EDolmenSolver::FischerNewton) == DOLMEN_SOLVER_FISCHER_NEWTON,
              "in the library's order");

namespace {

template <typename TListener>
void BroadcastContact(TListener* Listener, Sim::ESceneEvent Kind, const FDolmenContact& Contact) {
    if (!IsValid(Listener)) return;
    switch (Kind) {
    case Sim::ESceneEvent::Hit: Listener->OnHit.Broadcast(Contact); break;
    case Sim::ESceneEvent::ContactBegin: Listener->OnBeginContact.Broadcast(Contact); break;
    case Sim::ESceneEvent::ContactEnd: Listener->OnEndContact.Broadcast(Contact); break;
    case Sim::ESceneEvent::OverlapBegin: Listener->OnBeginOverlap.Broadcast(Contact); break;
    case Sim::ESceneEvent::OverlapEnd: Listener->OnEndOverlap.Broadcast(Contact); break;
    default: break;
    }
}

} // namespace

FDolmenRuntime::FDolmenRuntime(UDolmenSubsystem& InSubsystem)
    : Scene(Sim::FSceneSettings()), Collision(InSubsystem, Scene), Subsystem(InSubsystem) {
    DolmenHost::AttachWorld(Scene.Join());
}

FDolmenRuntime* FDolmenRuntime::Find(const UObject& Object) {
    const UWorld* World = Object.GetWorld();
    const UDolmenSubsystem* Found = World ? World->GetSubsystem<UDolmenSubsystem>() : nullptr;
    return Found ? Found->Runtime.Get() : nullptr;
}

FDolmenRuntime* FDolmenRuntime::FindFlushed(const UObject& Object) {
    FDolmenRuntime* Runtime = Find(Object);
    if (Runtime) Runtime->Collision.Flush();
    return Runtime;
}

bool FDolmenRuntime::ApplySettings(const FDolmenWorldSettings& Settings) {
    Sim::FSceneSettings Applied;
    Applied.StepSeconds = 1.0 / Settings.StepRate;
    Applied.MostSteps = Settings.MaxStepsPerFrame;
    Applied.bInterpolate = Settings.bInterpolate;
    Applied.Gravity = FindGravity(Settings);
    Applied.ThreadCount =
        Settings.ThreadCount == 0 ? DolmenHost::DefaultThreadCount() : static_cast<uint32>(Settings.ThreadCount);
    Applied.bReadDuringStep = Settings.bReadDuringStep && Settings.bStepInBackground;
    Applied.bEnableSleep = Settings.bEnableSleep;
    Applied.HitSpeed = Settings.MinHitSpeed;
    Applied.Solver = static_cast<uint32>(Settings.Solver);
    for (const auto& Entry : Settings.SolverParameters) {
        // A name keeps whichever case it was first spelled in.
        Applied.SolverParameters[TCHAR_TO_UTF8(*Entry.Key.ToString().ToLower())] = Entry.Value;
    }
    if (Scene.SetSettings(Applied)) return true;
    UE_LOG(LogDolmen, Warning,
           TEXT("The world's settings were refused: check the step rate, the steps for each frame and the solver's "
                "parameters."));
    return false;
}

void FDolmenRuntime::StartTicking(UWorld& World) {
    for (FPhaseTick* Tick : {&StartTick, &EndTick}) {
        Tick->Runtime = this;
        Tick->bBeginsFrame = Tick == &StartTick;
        Tick->TickGroup = Tick->bBeginsFrame ? TG_StartPhysics : TG_EndPhysics;
        Tick->bCanEverTick = true;
        Tick->bAllowTickOnDedicatedServer = true;
        Tick->RegisterTickFunction(World.PersistentLevel);
    }
}

void FDolmenRuntime::Advance(double Seconds) {
    if (BeginFrame(Seconds, false)) {
        EndFrame();
    } else {
        UE_LOG(LogDolmen, Warning, TEXT("Advance was called inside a frame of the simulation, and did nothing."));
    }
}

FDolmenObject FDolmenRuntime::Describe(const Sim::FOwnerPtr& Owner, uint32 Material) const {
    return DolmenConvert::ToObject(Owner, Collision.Materials.Find(Material));
}

void FDolmenRuntime::FPhaseTick::ExecuteTick(float DeltaTime, ELevelTick TickType, ENamedThreads::Type,
                                             const FGraphEventRef&) {
    const FDolmenWorldSettings& Settings = Runtime->Subsystem.Settings;
    if (!bBeginsFrame) {
        Runtime->EndFrame();
        DrawDolmenWorld(*Runtime->Subsystem.GetWorld(), Runtime->Scene.Join());
    } else if (Settings.bAdvanceAutomatically && TickType == LEVELTICK_All) {
        Runtime->BeginFrame(DeltaTime, Settings.bStepInBackground);
    }
}

FString FDolmenRuntime::FPhaseTick::DiagnosticMessage() {
    return bBeginsFrame ? TEXT("Dolmen: begin the frame") : TEXT("Dolmen: end the frame");
}

Sim::FVec FDolmenRuntime::FindGravity(const FDolmenWorldSettings& Settings) const {
    if (Settings.bOverrideGravity) return DolmenConvert::ToSim(Settings.Gravity);
    return {0.0, 0.0, Subsystem.GetWorld()->GetGravityZ()};
}

bool FDolmenRuntime::BeginFrame(double Seconds, bool bInBackground) {
    if (Sim::Norm(FindGravity(Subsystem.Settings) - Scene.GetSettings().Gravity) > 0.0)
        ApplySettings(Subsystem.Settings);
    Collision.Flush();
    Walkers.BeginFrame();
    std::function<void()> BeforeStep;
    if (Subsystem.OnBeforeStep.IsBound()) {
        BeforeStep = [this, StepSeconds = Scene.GetSettings().StepSeconds] {
            Subsystem.OnBeforeStep.Broadcast(StepSeconds);
            Collision.Flush();
        };
    }
    return Scene.BeginFrame(Seconds, bInBackground ? Sim::FLaunchJob(DolmenHost::LaunchSteps) : Sim::FLaunchJob(),
                            BeforeStep);
}

void FDolmenRuntime::EndFrame() {
    Scene.EndFrame(
        [](const Sim::FOwnerPtr& Owner, const Sim::FPose& Pose, const Sim::FVec& Velocity) {
            using DolmenConvert::ToUnreal;
            UDolmenBodyBase* Body = Owner ? Owner->Body.Get() : nullptr;
            if (Body) Body->ShowPose(ToUnreal(Pose.Location), ToUnreal(Pose.Rotation), ToUnreal(Velocity));
        },
        [this](const Sim::FSceneEvent& Event) { Broadcast(Event); });
}

void FDolmenRuntime::Broadcast(const Sim::FSceneEvent& Event) {
    const Sim::FOwnerPtr& First = Event.Owners[0];
    if (Event.Kind == Sim::ESceneEvent::JointBreak) {
        UDolmenJointComponent* Joint = First ? Cast<UDolmenJointComponent>(First->Component.Get()) : nullptr;
        if (Joint) Joint->OnBreak.Broadcast(Joint);
        return;
    }
    if (Event.Kind == Sim::ESceneEvent::Sleep || Event.Kind == Sim::ESceneEvent::Wake) {
        UDolmenBodyBase* Body = First ? First->Body.Get() : nullptr;
        if (Body) (Event.Kind == Sim::ESceneEvent::Sleep ? Body->OnSleep : Body->OnWake).Broadcast(Body);
        return;
    }
    for (int32 Side = 0; Side < 2; ++Side) {
        FDolmenContact Contact;
        Contact.Own = Describe(Event.Owners[Side], Event.Materials[Side]);
        Contact.Other = Describe(Event.Owners[1 - Side], Event.Materials[1 - Side]);
        Contact.Location = DolmenConvert::ToUnreal(Event.Location);
        Contact.Normal = DolmenConvert::ToUnreal(Event.Normal * (Side == 0 ? -1.0 : 1.0));
        Contact.Speed = Event.Speed;
        Contact.Impulse = Event.Impulse;
        if (Side == 0) BroadcastContact(&Subsystem, Event.Kind, Contact);
        BroadcastContact(Cast<UDolmenColliderComponent>(Contact.Own.Component.Get()), Event.Kind, Contact);
        BroadcastContact(Cast<UDolmenRagdollComponent>(Contact.Own.Component.Get()), Event.Kind, Contact);
        BroadcastContact(Contact.Own.Body.Get(), Event.Kind, Contact);
    }
}
