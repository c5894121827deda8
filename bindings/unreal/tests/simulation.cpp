// Runs the part of the plugin that needs no engine on the real library. Expected values come from mechanics and
// geometry, in Unreal's units.

#include "DolmenBodies.h"
#include "DolmenCharacters.h"
#include "DolmenColliderSet.h"
#include "DolmenJoints.h"
#include "DolmenPushes.h"
#include "DolmenRagdoll.h"
#include "DolmenVehicles.h"

#include <cstdio>
#include <future>
#include <string>

namespace DolmenSimulation {
struct FObjectOwner {
    std::string Name;
};
} // namespace DolmenSimulation

using namespace DolmenSimulation;

namespace {

int Failures = 0;
int Refusals = 0;
int ExpectedRefusals = 0;

void Expect(bool bHolds, const char* What, int Line) {
    if (!bHolds) ++Failures, std::printf("line %d: %s\n", Line, What);
}

void ExpectNear(double Value, double Expected, double Tolerance, int Line) {
    if (!(std::abs(Value - Expected) <= Tolerance)) {
        ++Failures, std::printf("line %d: %.7g is not within %g of %.7g\n", Line, Value, Tolerance, Expected);
    }
}

void ExpectNear(const FVec& Value, const FVec& Expected, double Tolerance, int Line) {
    ExpectNear(Value.X, Expected.X, Tolerance, Line);
    ExpectNear(Value.Y, Expected.Y, Tolerance, Line);
    ExpectNear(Value.Z, Expected.Z, Tolerance, Line);
}

#define EXPECT(Condition) Expect(static_cast<bool>(Condition), #Condition, __LINE__)
#define EXPECT_NEAR(...) ExpectNear(__VA_ARGS__, __LINE__)

constexpr double Gravity = 980, Pi = 3.14159265358979323846, Step = 1.0 / 60;

FOwnerPtr Named(const std::string& Name) { return std::make_shared<FObjectOwner>(FObjectOwner{Name}); }
FPose At(double X, double Y, double Z) { return {{X, Y, Z}, {}}; }

FTurn About(const FVec& Axis, double Degrees) {
    const FVec Part = Axis * std::sin(Degrees * Pi / 360);
    return {Part.X, Part.Y, Part.Z, std::cos(Degrees * Pi / 360)};
}

FBodyOptions OfKind(uint32_t Kind) {
    FBodyOptions Options;
    Options.Kind = Kind;
    return Options;
}

FSceneSettings WithGravity(double Strength) {
    FSceneSettings Settings;
    Settings.Gravity = {0, 0, -Strength};
    return Settings;
}

std::function<void()> LaunchThread(std::function<void()> Job) {
    return [Done = std::async(std::launch::async, std::move(Job)).share()] { Done.wait(); };
}

/** Plays the engine: it keeps what is shown, and reports each write back as a component does. */
struct FGame {
    FScene Scene;
    FLaunchJob Launch;
    std::map<std::string, DolmenBody> Bodies;
    std::map<std::string, FPose> Shown;
    std::vector<FSceneEvent> Events;
    int Writes = 0;

    explicit FGame(double Strength = Gravity) : Scene(WithGravity(Strength)) {}

    DolmenBody Add(const std::string& Name, const FSharedShape& Shape, const FPose& Pose,
                   const FBodyOptions& Options = {}, const FColliderOptions& Collider = {},
                   const FVec& Scale = {1, 1, 1}) {
        const DolmenBody Body = Bodies[Name] = AddBody(Scene, Pose, Options, Named(Name));
        EXPECT(AddCollider(Scene, Body, Shape, {{}, Scale}, Collider, Named(Name)).id);
        Shown[Name] = Pose;
        return Body;
    }

    DolmenBody AddStatic(const FSharedShape& Shape, const FPose& Pose = {}, const FVec& Scale = {1, 1, 1}) {
        return Add("static", Shape, Pose, OfKind(DOLMEN_BODY_STATIC), {}, Scale);
    }

    void AddFloor(const FColliderOptions& Collider = {}) {
        Add("floor", MakeBoxShape({5000, 5000, 50}), At(0, 0, -50), OfKind(DOLMEN_BODY_STATIC), Collider);
    }

    /** A cube of water, 10 cm wide, has 1 kg and 100 / 6 kg cm². */
    DolmenBody AddLitre(const FPose& Pose = {}, const FColliderOptions& Collider = {}) {
        return Add("litre", MakeBoxShape({5, 5, 5}), Pose, {}, Collider);
    }

    void End() {
        Scene.EndFrame(
            [&](const FOwnerPtr& Owner, const FPose& Pose, const FVec&) {
                ++Writes;
                Shown[Owner->Name] = Pose;
                MoveBody(Scene, Bodies[Owner->Name], Pose, false);
            },
            [&](const FSceneEvent& Event) { Events.push_back(Event); });
    }

    void Frame(double Seconds = Step) {
        EXPECT(Scene.BeginFrame(Seconds, Launch));
        End();
    }

    void Run(double Seconds) {
        for (long Count = std::lround(Seconds / Step); Count > 0; --Count) Frame();
    }

    std::vector<FSceneEvent> EventsOf(ESceneEvent Kind) const {
        std::vector<FSceneEvent> Found;
        for (const FSceneEvent& Event : Events) {
            if (Event.Kind == Kind) Found.push_back(Event);
        }
        return Found;
    }

    /** The height of what is under a point, or NaN. */
    double Probe(double X, double Y) {
        const std::vector<FSceneHit> Hits = TraceLine(Scene, {X, Y, 1000}, {X, Y, -1000}, {}, false);
        return Hits.empty() ? std::nan("") : Hits[0].ImpactPoint.Z;
    }
};

void FallsDownZInCentimetres() {
    FGame Game;
    const DolmenBody Body = Game.AddLitre(At(1e8, -1e8, 1000));
    Game.Run(1);
    EXPECT_NEAR(GetBodyMass(Game.Scene, Body), 1, 1e-5);
    EXPECT_NEAR(GetBodyVelocity(Game.Scene, Body).Linear, {0, 0, -Gravity}, 0.05);
    // Euler's method is ahead by at most g t h / 2.
    EXPECT_NEAR(GetBodyPose(Game.Scene, Body).Location.Z, 1000 - Gravity / 2, Gravity * Step / 2);
    EXPECT_NEAR(Game.Shown["litre"].Location.X, 1e8, 1e-6);
}

void TurnsAsUnrealDoes() {
    // A positive yaw takes forward, x, to right, y.
    FGame Game(0);
    const DolmenBody Body = Game.AddLitre();
    SetBodyVelocity(Game.Scene, Body, {{}, {0, 0, 90}});
    Game.Run(1);
    EXPECT_NEAR(GetBodyPose(Game.Scene, Body).Rotation * FVec{1, 0, 0}, {0, 1, 0}, 1e-3);

    SetBodyVelocity(Game.Scene, Body, {});
    AddImpulse(Game.Scene, Body, {0, 10, 0}, FVec{5, 0, 0});
    EXPECT_NEAR(GetBodyVelocity(Game.Scene, Body).Linear, {0, 10, 0}, 1e-3);
    EXPECT_NEAR(GetBodyVelocity(Game.Scene, Body).Angular, {0, 0, 50 / (100.0 / 6) * 180 / Pi}, 0.01);
    AddAngularImpulse(Game.Scene, Body, {0, 0, -50});
    EXPECT_NEAR(GetBodyVelocity(Game.Scene, Body).Angular, {}, 0.01);
}

void ShowsSteadyMotionAtAnyFrameRate() {
    for (const double Rate : {24.0, 60.0, 97.0, 144.0}) {
        FGame Game(0);
        SetBodyVelocity(Game.Scene, Game.AddLitre(), {{300, 0, 0}, {0, 0, 400}});
        for (int Frame = 1; Frame <= 60; ++Frame) {
            Game.Frame(static_cast<float>(1 / Rate));
            const double Seconds = std::max(Frame / Rate - Step, 0.0);
            EXPECT_NEAR(Game.Shown["litre"].Location.X, 300 * Seconds, 0.01);
            EXPECT_NEAR(AngleBetween(Game.Shown["litre"].Rotation, About({0, 0, 1}, 400 * Seconds)), 0, 5e-3);
        }
    }
}

void DropsTimeThatItCannotStep() {
    FGame Game;
    const DolmenBody Body = Game.AddLitre();
    for (const double Seconds : {10.0, 0.0, -1.0, std::nan(""), HUGE_VAL}) Game.Frame(Seconds);
    EXPECT_NEAR(GetBodyVelocity(Game.Scene, Body).Linear.Z, -4 * Step * Gravity, 1e-3);

    FSceneSettings Bad;
    Bad.StepSeconds = 0;
    EXPECT(!Game.Scene.SetSettings(Bad));
    EXPECT(Game.Scene.GetSettings().StepSeconds == Step);
}

void NamesSolverParameters() {
    FSceneSettings Settings;
    Settings.Solver = DOLMEN_SOLVER_PGS;
    Settings.SolverParameters = {{"iterations", 23}};
    FScene Scene(Settings);
    Settings.SolverParameters = {{"iterations", 5}, {"itterations", 5}};
    EXPECT(!Scene.SetSettings(Settings));
    uint32_t Solver = 0;
    double Iterations = 0;
    dolmen_world_get_solver(Scene.Join(), &Solver);
    dolmen_world_get_param(Scene.Join(), DOLMEN_PARAM_ITERATIONS, &Iterations);
    EXPECT(Solver == DOLMEN_SOLVER_PGS && Iterations == 23);
}

void WritesOnlyWhatMoves() {
    FGame Game;
    Game.AddFloor();
    const DolmenBody Body = Game.AddLitre(At(0, 0, 30));
    Game.Run(2);
    EXPECT(Game.EventsOf(ESceneEvent::Sleep).size() == 1);
    EXPECT_NEAR(Game.Shown["litre"].Location, GetBodyPose(Game.Scene, Body).Location, 1e-9);
    EXPECT_NEAR(Game.Shown["litre"].Location.Z, 5, 0.2);
    Game.Writes = 0;
    Game.Run(0.5);
    EXPECT(Game.Writes == 0);
}

void ForcesDoNotDependOnFrameRate() {
    for (const int Rate : {20, 60, 144, 1000}) {
        FGame Game;
        const DolmenBody Body = Game.AddLitre();
        for (int Frame = 0; Frame < Rate; ++Frame) {
            Game.Scene.AddLoad({Body, {50, 0, Gravity}, {0, 0, 10}, {}});
            Game.Frame(1.0 / Rate);
            EXPECT_NEAR(GetBodyVelocity(Game.Scene, Body).Linear.Z, 0, 0.01);
        }
        EXPECT_NEAR(GetBodyVelocity(Game.Scene, Body).Linear.X, 50, 0.01);
        EXPECT_NEAR(GetBodyVelocity(Game.Scene, Body).Angular.Z, 10 / (100.0 / 6) * 180 / Pi, 0.01);
    }

    // A frame with no step of its own still gives its impulse, at its point.
    FGame Game(0);
    const DolmenBody Body = Game.AddLitre({{100, 0, 0}, About({0, 0, 1}, 90)});
    AddForceAt(Game.Scene, Body, {0, 1000, 0}, {105, 0, 0});
    Game.Frame(0.004);
    Game.Run(0.1);
    EXPECT_NEAR(GetBodyVelocity(Game.Scene, Body).Linear, {0, 4, 0}, 1e-3);
    EXPECT_NEAR(GetBodyVelocity(Game.Scene, Body).Angular.Z, 20 / (100.0 / 6) * 180 / Pi, 0.05);
}

void RunsGameCodeBeforeEachStep() {
    FGame Game;
    const DolmenBody Body = Game.AddLitre();
    int Calls = 0;
    Game.Scene.BeginFrame(3 * Step, LaunchThread, [&] {
        ++Calls;
        EXPECT(!Game.Scene.BeginFrame(Step));
        Game.Scene.AddLoad({Body, {0, 0, 2 * Gravity}, {}, {}});
    });
    Game.End();
    EXPECT(Calls == 3);
    EXPECT_NEAR(GetBodyVelocity(Game.Scene, Body).Linear.Z, 3 * Step * Gravity, 1e-2);
}

void KinematicBodiesFollowSmoothly() {
    for (const int Rate : {25, 144}) {
        FGame Game;
        const DolmenBody Belt =
            Game.Add("belt", MakeBoxShape({500, 500, 5}), At(0, 0, -5), OfKind(DOLMEN_BODY_KINEMATIC));
        const DolmenBody Rider = Game.AddLitre(At(0, 0, 5));
        for (int Frame = 1; Frame <= Rate; ++Frame) {
            MoveBody(Game.Scene, Belt, At(100.0 * Frame / Rate, 0, -5), false);
            Game.Frame(1.0 / Rate);
            EXPECT_NEAR(GetBodyPose(Game.Scene, Belt).Location.X, 100 * Step * (Frame * 60 / Rate), 1e-3);
        }
        EXPECT_NEAR(GetBodyVelocity(Game.Scene, Rider).Linear.X, 100, 0.5);

        // The last move falls between steps, and must still be made.
        MoveBody(Game.Scene, Belt, At(100.5, 0, -5), false);
        Game.Frame(0.001);
        Game.Run(1);
        EXPECT_NEAR(GetBodyPose(Game.Scene, Belt).Location.X, 100.5, 1e-3);

        const double Before = Game.Shown["litre"].Location.X;
        MoveBody(Game.Scene, Belt, At(300, 0, -5), true);
        Game.Run(0.2);
        EXPECT_NEAR(GetBodyPose(Game.Scene, Belt).Location.X, 300, 1e-3);
        EXPECT_NEAR(Game.Shown["litre"].Location.X, Before, 0.1);
    }
}

void TeleportsOnlyWhatChanged() {
    FGame Game(0);
    const DolmenBody Body = Game.AddLitre();
    SetBodyVelocity(Game.Scene, Body, {{600, 0, 0}, {}});
    for (int Frame = 1; Frame <= 60; ++Frame) {
        MoveBody(Game.Scene, Body, {Game.Shown["litre"].Location, About({0, 0, 1}, Frame)}, false);
        Game.Frame();
    }
    EXPECT_NEAR(GetBodyPose(Game.Scene, Body).Location.X, 600, 0.01);
    EXPECT_NEAR(AngleBetween(Game.Shown["litre"].Rotation, About({0, 0, 1}, 60)), 0, 1e-5);

    MoveBody(Game.Scene, Body, At(-5000, 0, 0), false);
    Game.Frame(Step / 2);
    EXPECT_NEAR(Game.Shown["litre"].Location.X, -5000, 1e-6);

    const DolmenPose Native = {{1, 2, 3}, {0, 0, 0, 1}};
    dolmen_body_set_pose(Game.Scene.Join(), Body, &Native);
    Game.Scene.Motion.Refresh();
    Game.Frame(0);
    EXPECT_NEAR(Game.Shown["litre"].Location, {100, 200, 300}, 1e-6);
}

void ChangesKindWhereItIsSeen() {
    FGame Game;
    const DolmenBody Body = Game.AddLitre();
    Game.Run(0.5);
    const FVec Caught = Game.Shown["litre"].Location;
    EXPECT(SetBodyOptions(Game.Scene, Body, OfKind(DOLMEN_BODY_KINEMATIC)));
    Game.Writes = 0;
    Game.Run(0.5);
    EXPECT(Game.Writes == 0);
    EXPECT_NEAR(GetBodyPose(Game.Scene, Body).Location, Caught, 1e-4);
    EXPECT(SetBodyOptions(Game.Scene, Body, {}));
    Game.Run(0.5);
    EXPECT_NEAR(GetBodyVelocity(Game.Scene, Body).Linear.Z, -Gravity / 2, 0.05);
}

void KeepsAGivenMass() {
    FGame Game(0);
    FBodyOptions Options;
    Options.Mass = 6;
    Options.CenterOffset = {0, 0, -2};
    const DolmenBody Body = Game.Add("cube", MakeBoxShape({5, 5, 5}), {}, Options);
    AddAngularImpulse(Game.Scene, Body, {100, 0, 0});
    EXPECT_NEAR(GetBodyVelocity(Game.Scene, Body).Angular.X, 180 / Pi, 0.01);
    const DolmenCollider Twin = AddCollider(Game.Scene, Body, MakeBoxShape({5, 5, 5}), {At(20, 0, 0)}, {}, nullptr);
    EXPECT_NEAR(GetBodyMass(Game.Scene, Body), 6, 1e-5);
    EXPECT_NEAR(GetCenterOfMass(Game.Scene, Body), {10, 0, -2}, 1e-3);
    EXPECT(PlaceCollider(Game.Scene, Twin, MakeBoxShape({5, 5, 5}), {At(0, 40, 0), {3, 1, 1}}));
    EXPECT_NEAR(GetCenterOfMass(Game.Scene, Body), {0, 30, -2}, 1e-3);
    RemoveCollider(Game.Scene, Twin);
    EXPECT_NEAR(GetCenterOfMass(Game.Scene, Body), {0, 0, -2}, 1e-3);
    SetBodyOptions(Game.Scene, Body, {});
    EXPECT_NEAR(GetBodyMass(Game.Scene, Body), 1, 1e-5);
}

void RoundShapesStandAlongZ() {
    FGame Game;
    Game.AddStatic(MakeCapsuleShape(30, 90));
    Game.AddStatic(MakeCylinderShape(30, 90), At(1000, 0, 0), {1, 2, 3});
    Game.AddStatic(MakeConeShape(30, 90), At(2000, 0, 0));
    EXPECT_NEAR(Game.Probe(0, 18), 60 + 24, 0.01);
    EXPECT_NEAR(Game.Probe(1000, 59), 270, 0.01);
    EXPECT(std::isnan(Game.Probe(1031, 0)));
    EXPECT_NEAR(Game.Probe(2015, 0), 0, 0.01);

    double Top = 0, Side = 0;
    for (const FVec& End : TraceOutline(MakeCylinderShape(30, 90))) {
        Top = std::max(Top, End.Z), Side = std::max(Side, Norm({End.X, End.Y, 0}));
    }
    EXPECT_NEAR(Top, 90, 0.01);
    EXPECT_NEAR(Side, 30, 0.01);
}

void SimpleCollisionScalesWithItsMesh() {
    FGame Game;
    const FSharedShape Box = MakeBoxShape({10, 10, 10});
    Game.AddStatic(MakeCompoundShape({{Box, At(50, 0, 10)}}), {}, {-2, 1, 3});
    EXPECT_NEAR(Game.Probe(-119, 0), 60, 0.01);

    // A cube on its edge, stretched to twice its height.
    Game.AddStatic(MakeCompoundShape({{Box, {{}, About({0, 1, 0}, 45)}}}), At(1000, 0, 0), {1, 1, 2});
    EXPECT_NEAR(Game.Probe(1005, 0), 2 * (10 * std::sqrt(2) - 5), 0.01);

    const FSharedShape Spike = MakeHullShape({{0, 0, 0}, {100, 0, 0}, {0, 100, 0}, {0, 0, 100}});
    const FShapePart Log = {MakeCapsuleShape(10, 100), {{0, -300, 0}, About({0, 1, 0}, 90)}};
    Game.AddStatic(MakeCompoundShape({{Spike, {}}, {FSharedShape{}, {}}, Log}), At(2000, 0, 0));
    EXPECT_NEAR(Game.Probe(2020, 30), 50, 0.01);
    EXPECT_NEAR(Game.Probe(2080, -300), 10, 0.01);
    EXPECT(!MakeCompoundShape({}));
}

void ComplexCollisionFacesAsInChaos() {
    const FTriangleSoup Upward = {{{-100, -100, 0}, {100, -100, 0}, {0, 100, 0}}, {0, 1, 2}};
    FGame Game;
    Game.AddStatic(MakeMeshShape(Upward, false));
    Game.AddStatic(MakeMeshShape(Upward, false), At(1000, 0, 0), {-1, 1, 1});
    Game.AddStatic(MakeMeshShape(Upward, true), At(2000, 0, 0));
    EXPECT_NEAR(Game.Probe(0, 0), 0, 0.01);
    EXPECT_NEAR(Game.Probe(1000, 0), 0, 0.01);
    EXPECT(TraceLine(Game.Scene, {0, 0, -10}, {0, 0, 10}, {}, false).empty());
    EXPECT(!TraceLine(Game.Scene, {2000, 0, -10}, {2000, 0, 10}, {}, false).empty());
}

void LandscapesKeepTheirRowsDiagonalsAndHoles() {
    FLandscapeTile Tile;
    Tile.Size = 3;
    Tile.Spacing = 2;
    Tile.Heights = {0, 1, 2, 3, 9, 5, 6, 7, 4};
    Tile.Materials = {7, 8, DOLMEN_HOLE, 9};
    FGame Game;
    Game.AddStatic(MakeLandscapeShape(Tile), At(1000, 2000, 5), {50, 100, 10});
    // A cell is cut from its least corner to its greatest.
    EXPECT_NEAR(Game.Probe(1050, 2100), 5 + 10 * (0 + 9) / 2.0, 0.01);
    EXPECT_NEAR(Game.Probe(1075, 2050), 5 + 10 * (0.75 * 1 + 0.25 * 8), 0.01);
    EXPECT_NEAR(Game.Probe(1150, 2300), 5 + 10 * (9 + 4) / 2.0, 0.01);
    EXPECT(std::isnan(Game.Probe(1050, 2300)));
    EXPECT(TraceLine(Game.Scene, {1150, 2050, 1000}, {1150, 2050, 0}, {}, false).at(0).Material == 8);

    Tile.Heights.pop_back();
    EXPECT(!MakeLandscapeShape(Tile));
}

void MaterialsCombineAsInUnreal() {
    const double Combined[] = {0.5, 0.2, 0.16, 0.8};
    for (uint32_t Mode = 0; Mode < 4; ++Mode) {
        FGame Game;
        DefineSurface(Game.Scene, 0, {0.8, 0, 0, 0, 0});
        DefineSurface(Game.Scene, 1, {0.2, 0, 0, Mode, 0});
        FColliderOptions Options;
        Options.Material = 0;
        Game.AddFloor(Options);
        Options.Material = 1;
        const DolmenBody Puck = Game.Add("puck", MakeBoxShape({20, 20, 2}), At(0, 0, 2), {}, Options);
        SetBodyVelocity(Game.Scene, Puck, {{500, 0, 0}, {}});
        Game.Run(0.5);
        EXPECT_NEAR(GetBodyVelocity(Game.Scene, Puck).Linear.X, 500 - Combined[Mode] * Gravity / 2, 5);
    }
}

void BothMustBlock() {
    FColliderOptions Ghost;
    Ghost.Responses = {uint64_t{1} << 40, ~uint64_t{0}, 0};
    for (const bool bFloorBlocks : {true, false}) {
        FGame Game;
        FColliderOptions Floor;
        if (!bFloorBlocks) Floor.Responses = {1, ~Ghost.Responses.ObjectType, Ghost.Responses.ObjectType};
        Game.AddFloor(Floor);
        Game.AddLitre(At(0, 0, 6), Ghost);
        Game.Run(0.5);
        EXPECT((Game.Shown["litre"].Location.Z > 4) == bFloorBlocks);
    }
}

void HitsCarryMomentum() {
    FGame Game(0);
    Game.AddFloor();
    FColliderOptions Options;
    Options.Density = 3 / (4 * Pi / 3);
    Options.bReportHits = Options.bReportContacts = true;
    const DolmenBody Ball = Game.Add("ball", MakeSphereShape(10), At(70, 0, 50), {}, Options);
    SetBodyVelocity(Game.Scene, Ball, {{0, 0, -500}, {}});
    for (int Frame = 0; Frame < 4; ++Frame) Game.Frame(4 * Step);
    const std::vector<FSceneEvent> Hits = Game.EventsOf(ESceneEvent::Hit);
    EXPECT(Hits.size() == 1);
    EXPECT_NEAR(Hits.at(0).Speed, 500, 0.1);
    EXPECT_NEAR(Hits[0].Impulse, 3 * 500, 15);
    EXPECT_NEAR(Hits[0].Location, {70, 0, 0}, 0.5);
    EXPECT_NEAR(Hits[0].Normal.Z, Hits[0].Owners[0]->Name == "floor" ? 1 : -1, 1e-4);
}

void EndsNameWhatWasRemoved() {
    FGame Game;
    FColliderOptions Options;
    Options.bReportContacts = true;
    Game.AddFloor(Options);
    const DolmenBody Body = Game.AddLitre(At(0, 0, 5));
    Game.Run(0.1);
    EXPECT(Game.EventsOf(ESceneEvent::ContactBegin).size() == 1);
    const FOwnerPtr* Pair = Game.Events.at(0).Owners;
    const std::weak_ptr<const FObjectOwner> Owner = Pair[Pair[0]->Name == "floor"];

    RemoveBody(Game.Scene, Body);
    Game.Events.clear();
    Game.Frame(0.001);
    Game.Frame();
    EXPECT(Game.Events.size() == 1 && Game.Events[0].Kind == ESceneEvent::ContactEnd);
    EXPECT(Game.Events.at(0).Owners[0] && Game.Events[0].Owners[1] && !Owner.expired());
    Game.Events.clear();
    EXPECT(Owner.expired());
}

void SensorsSeeWhatDoesNotIgnoreThem() {
    FGame Game;
    FColliderOptions Sensor, Seen, Unseen;
    Sensor.bIsSensor = true;
    Sensor.Responses = {2, 0, ~uint64_t{0}};
    Seen.Responses = {4, 1, 2};
    Unseen.Responses = {4, 1, 0};
    const DolmenBody Zone = AddBody(Game.Scene, {}, OfKind(DOLMEN_BODY_STATIC), nullptr);
    const DolmenCollider Volume = AddCollider(Game.Scene, Zone, MakeBoxShape({99, 99, 50}), {}, Sensor, Named("zone"));
    Game.Add("seen", MakeSphereShape(5), At(20, 0, 60), {}, Seen);
    Game.Add("unseen", MakeSphereShape(5), At(-20, 0, 60), {}, Unseen);
    Game.Run(0.3);
    EXPECT(Game.Scene.Events.ListOverlaps(Volume).size() == 1);
    Game.Run(0.5);
    EXPECT(Game.Scene.Events.ListOverlaps(Volume).empty());
    EXPECT(Game.Events.size() == 2);
    EXPECT(Game.Events.at(0).Kind == ESceneEvent::OverlapBegin && Game.Events.at(1).Kind == ESceneEvent::OverlapEnd);
    EXPECT(Game.Events[0].Owners[0]->Name == "zone" && Game.Events[0].Owners[1]->Name == "seen");
}

void ComponentsKeepTheirCollidersThroughChanges() {
    FGame Game;
    FColliderPlan Plan;
    Plan.Shape = MakeBoxShape({50, 50, 50});
    Plan.Options.bReportContacts = true;
    Plan.Pose = At(0, 0, -50);
    Plan.Instances = {{{}, Named("first")}, {{At(500, 0, 0), {1, 1, 2}}, Named("second")}};
    FColliderSet Set;
    Set.Update(Game.Scene, Plan);
    const DolmenBody Rider = Game.AddLitre(At(0, 0, 5));
    Game.Run(0.1);
    Plan.Instances[1].Placement.Scale.Z = 3;
    Set.Update(Game.Scene, Plan);
    Game.Run(0.1);
    EXPECT(Game.Events.size() == 1);
    EXPECT_NEAR(Game.Probe(500, 0), 100, 0.01);

    Plan.Instances[1].Placement.Scale = {};
    Set.Update(Game.Scene, Plan);
    EXPECT(std::isnan(Game.Probe(500, 0)));

    // It joins a body, and outlives it.
    Plan.Body = Rider;
    Set.Update(Game.Scene, Plan);
    EXPECT(!Set.GetOwnBody().id);
    EXPECT_NEAR(GetBodyMass(Game.Scene, Rider), 1001, 0.01);
    RemoveBody(Game.Scene, Rider);
    Plan.Body = {};
    Set.Update(Game.Scene, Plan);
    EXPECT_NEAR(Game.Probe(0, 0), 0, 0.01);
    Set.Update(Game.Scene, {});
    EXPECT(std::isnan(Game.Probe(0, 0)));
}

void QueriesHeedChannelsAndOwners() {
    FGame Game;
    FColliderOptions Glass, Sensor;
    Glass.Responses = {2, ~uint64_t{8}, 0};
    Sensor.bIsSensor = true;
    Sensor.Responses = {4, 0, 8};
    const FSharedShape Slab = MakeBoxShape({10, 100, 100});
    const FBodyOptions Static = OfKind(DOLMEN_BODY_STATIC);
    Game.Add("sensor", Slab, At(100, 0, 0), Static, Sensor);
    Game.Add("glass", Slab, At(200, 0, 0), Static, Glass);
    for (int Wall = 3; Wall < 40; ++Wall) Game.Add("wall", Slab, At(100 * Wall, 0, 0), Static);

    FSceneFilter Filter;
    const auto Nearest = [&] { return TraceLine(Game.Scene, {}, {9000, 0, 0}, Filter, false).at(0).Distance; };
    EXPECT_NEAR(Nearest(), 190, 0.01);
    EXPECT(TraceLine(Game.Scene, {}, {9000, 0, 0}, Filter, true).size() == 38);
    EXPECT(TraceLine(Game.Scene, {}, {}, Filter, true).empty());
    Filter.TraceChannel = 8;
    EXPECT_NEAR(Nearest(), 290, 0.01);
    Filter.bSeesSensors = true;
    EXPECT_NEAR(Nearest(), 90, 0.01);
    Filter.ObjectTypes = 1;
    EXPECT_NEAR(Nearest(), 290, 0.01);
    Filter = {};
    Filter.Ignores = [](const FObjectOwner& Owner) { return Owner.Name == "glass"; };
    EXPECT_NEAR(Nearest(), 290, 0.01);

    const FSharedShape Capsule = MakeCapsuleShape(10, 40);
    const FSceneHit Hit = SweepShape(Game.Scene, Capsule, {{}, About({0, 1, 0}, 90)}, {500, 0, 0}, Filter, false).at(0);
    EXPECT_NEAR(Hit.Location, {250, 0, 0}, 0.1);
    EXPECT_NEAR(Hit.ImpactPoint, {290, 0, 0}, 0.1);
    EXPECT_NEAR(Hit.Normal, {-1, 0, 0}, 1e-3);
    EXPECT(SweepShape(Game.Scene, Capsule, At(283, 0, 0), {283, 0, 0}, {}, false).at(0).bStartsOverlapping);
    EXPECT_NEAR(OverlapShape(Game.Scene, Capsule, At(283, 0, 0), {}).at(0).Distance, -3, 0.01);
}

DolmenJoint JoinToWorld(FGame& Game, DolmenBody Body, const FPose& Frame, uint32_t Kind, double BreakForce = 0) {
    FJointOptions Options;
    Options.Kind = Kind;
    Options.BreakForce = BreakForce;
    return AddJoint(Game.Scene, {{}, Frame, {}}, {Body, Frame, {}}, Options, Named("joint"));
}

void APendulumKeepsTimeFarFromTheOrigin() {
    FGame Game;
    const FVec Pivot = {123456789.123, 0, 0};
    const DolmenBody Bob = Game.Add("bob", MakeSphereShape(1), {Pivot + FVec{0, 0, -100}, {}});
    const DolmenJoint Hinge = JoinToWorld(Game, Bob, {Pivot, {}}, DOLMEN_JOINT_HINGE);
    SetBodyVelocity(Game.Scene, Bob, {{0, 20, 0}, {0.2 * 180 / Pi, 0, 0}});
    Game.Run(0.5);
    const double Rate = std::sqrt(Gravity / 100);
    EXPECT_NEAR(GetJointPosition(Game.Scene, Hinge, DOLMEN_AXIS_ANGULAR_X), 0.2 / Rate * std::sin(Rate / 2) * 180 / Pi,
                0.05);
    EXPECT_NEAR(GetBodyPose(Game.Scene, Bob).Location.X, Pivot.X, 1e-3);
}

void AxesTakeDegreesAndUnrealsForces() {
    // A plank of 1 kg and 100 cm, hinged at its end.
    FGame Game;
    const DolmenBody Plank = Game.Add("plank", MakeBoxShape({5, 50, 0.5}), At(0, 50, 0));
    const DolmenJoint Hinge = JoinToWorld(Game, Plank, {}, DOLMEN_JOINT_HINGE);
    const uint32_t Twist = DOLMEN_AXIS_ANGULAR_X;
    FAxisOptions Axis;
    Axis.Drive = DOLMEN_DRIVE_SPRING;
    Axis.SpringUnits = DOLMEN_SPRING_STIFFNESS;
    Axis.Stiffness = 50 * Gravity * std::cos(Pi / 18) / (Pi / 18);
    Axis.Damping = 40000;
    EXPECT(SetJointAxis(Game.Scene, Hinge, Twist, Axis));
    Game.Run(2);
    EXPECT_NEAR(GetJointPosition(Game.Scene, Hinge, Twist), -10, 0.2);
    EXPECT_NEAR(GetJointAxis(Game.Scene, Hinge, Twist).Stiffness / Axis.Stiffness, 1, 1e-6);
    EXPECT(GetJointAxis(Game.Scene, Hinge, Twist).MaxForce == 0);

    Axis = {};
    Axis.bHasLimit = true;
    Axis.Lower = -60;
    Axis.Upper = 80;
    Axis.Drive = DOLMEN_DRIVE_SPEED;
    Axis.TargetSpeed = 45;
    Axis.MaxForce = 1.5 * 50 * Gravity;
    SetJointAxis(Game.Scene, Hinge, Twist, Axis);
    Game.Run(1);
    EXPECT_NEAR(GetJointSpeed(Game.Scene, Hinge, Twist), 45, 0.5);

    Axis.MaxForce = 0.1 * 50 * Gravity;
    SetJointAxis(Game.Scene, Hinge, Twist, Axis);
    Game.Run(2);
    FVec Force, Torque;
    GetJointReaction(Game.Scene, Hinge, Force, Torque);
    EXPECT_NEAR(GetJointPosition(Game.Scene, Hinge, Twist), -60, 0.5);
    EXPECT_NEAR(Force, {0, 0, Gravity}, 5);
    EXPECT_NEAR(Torque, {25 * Gravity, 0, 0}, 250);
}

void ASliderSagsByHookesLaw() {
    FGame Game;
    const DolmenJoint Slider = JoinToWorld(Game, Game.AddLitre(), {{}, About({0, 1, 0}, -90)}, DOLMEN_JOINT_SLIDER);
    FAxisOptions Axis;
    Axis.Drive = DOLMEN_DRIVE_SPRING;
    Axis.SpringUnits = DOLMEN_SPRING_STIFFNESS;
    Axis.TargetPosition = 30;
    Axis.Stiffness = 98;
    Axis.Damping = 20;
    SetJointAxis(Game.Scene, Slider, DOLMEN_AXIS_X, Axis);
    Game.Run(2);
    EXPECT_NEAR(Game.Shown["litre"].Location, {0, 0, 30 - Gravity / 98}, 0.2);
}

void ARackMovesCentimetresADegree() {
    FGame Game(0);
    const DolmenBody Pinion = Game.Add("pinion", MakeSphereShape(10), {});
    const DolmenBody Rack = Game.AddLitre(At(0, 50, 0));
    FAxisOptions Motor;
    Motor.Drive = DOLMEN_DRIVE_SPEED;
    Motor.TargetSpeed = 90;
    SetJointAxis(Game.Scene, JoinToWorld(Game, Pinion, {}, DOLMEN_JOINT_HINGE), DOLMEN_AXIS_ANGULAR_X, Motor);
    JoinToWorld(Game, Rack, At(0, 50, 0), DOLMEN_JOINT_SLIDER);
    FJointOptions Options;
    Options.Kind = DOLMEN_JOINT_RACK_AND_PINION;
    Options.Ratio = 0.2;
    AddJoint(Game.Scene, {Pinion, {}, {}}, {Rack, At(0, 50, 0), {}}, Options, nullptr);
    Game.Run(0.5);
    EXPECT_NEAR(GetBodyVelocity(Game.Scene, Rack).Linear.X, 18, 0.1);
}

void ADragJointFetchesItsBody() {
    FGame Game(0);
    const DolmenJoint Drag = JoinToWorld(Game, Game.AddLitre(At(10, 0, 0)), At(10, 0, 0), DOLMEN_JOINT_DRAG);
    SetDragTarget(Game.Scene, Drag, {40, 50, 60});
    Game.Run(1);
    EXPECT_NEAR(Game.Shown["litre"].Location, {40, 50, 60}, 0.1);
}

void JointsBreakAndGoWithTheirBodies() {
    for (const double Strength : {0.9, 1.3}) {
        FGame Game;
        const DolmenBody Body = Game.AddLitre();
        const DolmenJoint Joint = JoinToWorld(Game, Body, {}, DOLMEN_JOINT_FIXED, Strength * Gravity);
        Game.Run(0.3);
        EXPECT(IsJointEnabled(Game.Scene, Joint) == (Strength > 1));
        EXPECT(Game.EventsOf(ESceneEvent::JointBreak).size() == (Strength > 1 ? 0u : 1u));
        RemoveBody(Game.Scene, Body);
        EXPECT(!HasJoint(Game.Scene, Joint));
        RemoveJoint(Game.Scene, Joint);
        uint32_t Count = 0, Total = 1;
        dolmen_world_list_bodies(Game.Scene.Join(), nullptr, 0, &Count, &Total);
        EXPECT(Total == 0);
    }
}

void CharactersWalkClimbAndJump() {
    FGame Game;
    Game.AddFloor();
    Game.Add("step", MakeBoxShape({500, 500, 20}), At(0, 700, 20), OfKind(DOLMEN_BODY_STATIC));
    const DolmenBody Walker = AddCharacter(Game.Scene, At(0, 0, 90), At(0, 0, -88), {}, Named("walker"));
    Game.Bodies["walker"] = Walker;
    Game.Run(0.3);
    EXPECT_NEAR(Game.Probe(0, 0), 176, 0.2);

    SteerCharacter(Game.Scene, Walker, {{0, 400, 0}, false, false});
    for (int Frame = 1; Frame <= 120; ++Frame) {
        MoveBody(Game.Scene, Walker, {Game.Shown["walker"].Location, About({0, 0, 1}, Frame)}, false);
        Game.Frame(Step / 2);
    }
    const FCharacterFooting Footing = GetCharacterFooting(Game.Scene, Walker);
    EXPECT(Footing.Footing == DOLMEN_FOOTING_GROUND && Footing.Ground->Name == "step");
    EXPECT_NEAR(Footing.Normal, {0, 0, 1}, 1e-4);
    EXPECT_NEAR(GetBodyPose(Game.Scene, Walker).Location, {0, 400, 128}, 1);
    EXPECT_NEAR(AngleBetween(Game.Shown["walker"].Rotation, About({0, 0, 1}, 120)), 0, 1e-4);

    JumpCharacter(Game.Scene, Walker, 420);
    Game.Frame(0.001);
    SteerCharacter(Game.Scene, Walker, {});
    double Top = 0;
    for (int Frame = 0; Frame < 60; ++Frame) Game.Frame(), Top = std::max(Top, Game.Shown["walker"].Location.Z);
    EXPECT_NEAR(Top - 128, 420 * 420 / (2 * Gravity), 420 * Step / 2 + 0.2);
}

void TheBackgroundChangesNoResult() {
    uint64_t Hashes[2] = {};
    for (const bool bInBackground : {false, true}) {
        FGame Game;
        if (bInBackground) Game.Launch = LaunchThread;
        Game.AddFloor();
        const DolmenBody Paddle = Game.Add("paddle", MakeBoxShape({5, 99, 20}), {}, OfKind(DOLMEN_BODY_KINEMATIC));
        DolmenBody Box = {};
        for (int Index = 0; Index < 40; ++Index) {
            Box = Game.Add(std::to_string(Index), MakeBoxShape({5, 5, 5}), At(30 + Index % 3, 0, 6 + 11 * Index));
        }
        for (int Frame = 0; Frame < 60; ++Frame) {
            Game.Scene.BeginFrame(Frame % 3 * 0.013, Game.Launch);
            Game.Scene.AddLoad({Box, {0, 900, 0}, {}, {}});
            MoveBody(Game.Scene, Paddle, At(Frame, 0, 0), false);
            if (Frame % 7 == 1) AddImpulse(Game.Scene, Box, {0, 0, 100});
            if (Frame % 11 == 2) RemoveBody(Game.Scene, Game.Bodies[std::to_string(Frame / 2)]);
            if (Frame % 5 == 1) EXPECT_NEAR(Game.Probe(4000, 0), 0, 0.01);
            Game.End();
        }
        dolmen_world_get_hash(Game.Scene.Join(), &Hashes[bInBackground]);
    }
    EXPECT(Hashes[0] == Hashes[1] && Hashes[0] != 0);
}

void ReadsAndEditsNeedNotWait() {
    FGame Game;
    FSceneSettings Settings;
    Settings.bReadDuringStep = true;
    Game.Scene.SetSettings(Settings);
    const DolmenBody Body = Game.AddLitre();
    int Waits = 0;
    Game.Scene.BeginFrame(2 * Step, [&](std::function<void()> Job) {
        return [&Waits, Wait = LaunchThread(std::move(Job))] { ++Waits, Wait(); };
    });
    AddImpulse(Game.Scene, Body, {60, 0, 0});
    EXPECT_NEAR(Game.Probe(0, 0), 5, 1e-3);
    EXPECT_NEAR(GetBodyVelocity(Game.Scene, Body).Linear, {}, 0);
    EXPECT(Waits == 0);
    SetAngularVelocity(Game.Scene, Body, {0, 0, 9});
    EXPECT(Waits == 1);
    Game.End();
    EXPECT_NEAR(GetBodyVelocity(Game.Scene, Body).Linear, {60, 0, -2 * Step * Gravity}, 1e-3);
    EXPECT_NEAR(GetBodyPose(Game.Scene, Body).Location.X, 0, 0);
}

void HandlersMayRemoveBodies() {
    FGame Game;
    const DolmenBody Pair[] = {Game.Add("a", MakeSphereShape(5), {}), Game.Add("b", MakeSphereShape(5), At(50, 0, 0))};
    int Writes = 0;
    Game.Scene.BeginFrame(Step);
    Game.Scene.EndFrame(
        [&](const FOwnerPtr& Owner, const FPose&, const FVec&) {
            ++Writes;
            for (const DolmenBody Body : Pair) RemoveBody(Game.Scene, Body);
            EXPECT(Owner->Name.size() == 1 && !Game.Scene.BeginFrame(Step));
        },
        [](const FSceneEvent&) {});
    Game.Frame();
    EXPECT(Writes == 1 && Game.Writes == 0);
}

void BadInputIsLoggedAndChangesNothing() {
    FGame Game;
    const DolmenBody Body = Game.AddLitre();
    const FLandscapeTile Tile = {2, 100, {0, 0, 0, 0}, {}};
    EXPECT(!MakeSphereShape(-1));
    EXPECT(!AddCollider(Game.Scene, Body, MakeLandscapeShape(Tile), {}, {}, nullptr).id);
    MoveBody(Game.Scene, Body, At(std::nan(""), 0, 0), false);
    EXPECT_NEAR(GetBodyPose(Game.Scene, Body).Location, {}, 0);
    EXPECT(!JoinToWorld(Game, Body, {}, 99).id);
    ExpectedRefusals = 4;
}

void InstancesComeAndGoWithoutDisturbingTheRest() {
    FGame Game;
    FColliderPlan Plan;
    Plan.Shape = MakeBoxShape({50, 50, 50});
    Plan.Options.bReportContacts = true;
    Plan.Instances = {{{At(0, 0, -50)}, Named("first")}};
    FColliderSet Set;
    Set.Update(Game.Scene, Plan);
    Game.AddLitre(At(0, 0, 5));
    Game.Run(2);
    Game.Events.clear();
    Plan.Instances.push_back({{At(500, 0, 0)}, Named("second")});
    Plan.Instances.push_back({{At(900, 0, 70)}, Named("third")});
    Set.Update(Game.Scene, Plan);
    EXPECT_NEAR(Game.Probe(500, 0), 50, 0.01);
    // The engine fills a gap with the last instance.
    Plan.Instances.erase(Plan.Instances.begin() + 1);
    Set.Update(Game.Scene, Plan);
    Game.Run(0.1);
    EXPECT(std::isnan(Game.Probe(500, 0)) && Game.Events.empty());
    EXPECT_NEAR(Game.Probe(900, 0), 120, 0.01);
}

void ATaperedCapsuleHasItsFirstRadiusOnTop() {
    FGame Game;
    Game.AddStatic(MakeTaperedCapsuleShape(30, 10, 100));
    EXPECT_NEAR(Game.Probe(0, 0), 80, 0.01);
    EXPECT_NEAR(TraceLine(Game.Scene, {0, 0, -500}, {}, {}, false).at(0).ImpactPoint.Z, -60, 0.01);
    Game.AddStatic(MakeTaperedCapsuleShape(5, 40, 20), At(500, 0, 0));
    EXPECT_NEAR(Game.Probe(500, 0), 30, 0.01);
}

void ADynamicMeshKeepsItsHollow() {
    // A trough, 100 cm wide and 50 cm deep, whose hull would have a lid.
    FTriangleSoup Trough;
    Trough.Points = {{-50, -50, 50}, {0, -50, 0}, {50, -50, 50}, {-50, 50, 50}, {0, 50, 0}, {50, 50, 50}};
    Trough.Indices = {0, 1, 3, 1, 4, 3, 1, 2, 4, 2, 5, 4};
    FGame Game;
    Game.AddFloor();
    FBodyOptions Upright;
    Upright.Mass = 50;
    Upright.LockedAxes = DOLMEN_LOCK_ANGULAR_X | DOLMEN_LOCK_ANGULAR_Y;
    Game.Add("trough", MakeMeshShape(Trough, true), At(0, 0, 20), Upright);
    Game.Add("ball", MakeSphereShape(10), At(0, 0, 100));
    Game.Run(3);
    EXPECT_NEAR(Game.Shown["trough"].Location.Z, 0, 0.3);
    EXPECT_NEAR(Game.Shown["ball"].Location.Z, 10 * std::sqrt(2), 0.5);
}

void ARadialPushActsOnceOnEachCentreInReach() {
    FGame Game(0);
    Game.AddFloor();
    const DolmenBody Near = Game.Add("near", MakeBoxShape({10, 5, 5}), At(100, 0, 300));
    AddCollider(Game.Scene, Near, MakeBoxShape({10, 5, 5}), {}, {}, Named("near"));
    const DolmenBody Far = Game.AddLitre(At(0, -300, 300));
    const DolmenBody Beyond = Game.Add("beyond", MakeBoxShape({50, 5, 5}), At(-420, 0, 300));
    FRadialPush Push = {{0, 0, 300}, 400, 1000};
    Push.bFallsOff = true;
    EXPECT(PushRadially(Game.Scene, FSceneFilter(), Push) == 2);
    EXPECT_NEAR(GetBodyVelocity(Game.Scene, Near).Linear, {750.0 / 4, 0, 0}, 0.01);
    EXPECT_NEAR(GetBodyVelocity(Game.Scene, Far).Linear, {0, -250, 0}, 0.01);
    EXPECT_NEAR(GetBodyVelocity(Game.Scene, Beyond).Linear, {}, 0);

    FSceneFilter Filter;
    Filter.Ignores = [](const FObjectOwner& Owner) { return Owner.Name == "litre"; };
    SetLinearVelocity(Game.Scene, Near, {});
    Push = {{0, 0, 300}, 400, -600, true, false, true};
    EXPECT(PushRadially(Game.Scene, Filter, Push) == 1);
    Game.Frame();
    EXPECT_NEAR(GetBodyVelocity(Game.Scene, Near).Linear, {-600 * Step, 0, 0}, 0.01);
}

/** How far a character gets a crate along X in two seconds. As in the engine, its sweep stops at what is shown. */
double WalkInto(double Mass, double MaxForce, double Seconds) {
    FGame Game;
    Game.AddFloor();
    FBodyOptions Heavy;
    Heavy.Mass = Mass;
    const DolmenBody Crate = Game.Add("crate", MakeBoxShape({100, 100, 50}), At(135, 0, 50), Heavy);
    const DolmenBody Capsule =
        Game.Add("walker", MakeCapsuleShape(34, 88), At(0, 0, 90), OfKind(DOLMEN_BODY_KINEMATIC));
    double X = 0;
    for (long Count = std::lround(2 / Seconds); Count > 0; --Count) {
        const double Face = Game.Shown["crate"].Location.X - 100;
        X += 300 * Seconds;
        if (X > Face - 34.1) {
            X = Face - 34.1;
            PushAside(Game.Scene, Crate,
                {{X, 0, 90}, {0, 0, 1}, {300, 0, 0}, {Face, 0, 50}, {-1, 0, 0}, MaxForce, Seconds});
        }
        MoveBody(Game.Scene, Capsule, At(X, 0, 90), false);
        Game.Frame(Seconds);
    }
    return Game.Shown["crate"].Location.X - 135;
}

void AnEnginesCharacterPushesAsFarAsItsStrengthGoes() {
    EXPECT(WalkInto(50, 0, Step) < 5);
    for (const double Seconds : {Step / 4, Step, 2 * Step}) {
        EXPECT_NEAR(WalkInto(50, 750000, Seconds), 600, 60);
        // Friction holds 0.6 of the weight, which is more than it has.
        EXPECT(WalkInto(2000, 750000, Seconds) < 10);
    }

    FGame Game(0);
    const DolmenBody Litre = Game.AddLitre();
    PushAside(Game.Scene, Litre, {{0, 0, 90}, {0, 0, 1}, {300, 0, 0}, {1, 0, 5}, {0, 0, 1}, 750000, Step});
    EXPECT_NEAR(GetBodyVelocity(Game.Scene, Litre).Linear, {}, 0);
    PushAside(Game.Scene, Litre, {{-40, 0, 0}, {0, 0, 1}, {300, 0, 0}, {-5, 4, 0}, {1, 0, 0}, 750000, Step});
    const FBodyVelocity Velocity = GetBodyVelocity(Game.Scene, Litre);
    EXPECT_NEAR(Velocity.Linear.X - 4 * Velocity.Angular.Z * Pi / 180, 300, 0.1);
}

/** A root with no body, a fixed shoulder, an arm that lies along X, and a finger with no body. */
FRagdollPlan PlanArm() {
    FRagdollPlan Plan;
    Plan.Bones = {{-1, At(0, 0, 0)}, {0, At(0, 0, 150)}, {1, At(20, 0, 150)}, {2, At(80, 0, 150)}};
    Plan.Limbs.resize(2);
    Plan.Limbs[0].Bone = 1;
    Plan.Limbs[0].Shape = MakeSphereShape(25);
    Plan.Limbs[1].Bone = 2;
    Plan.Limbs[1].Shape = MakeCompoundShape({{MakeCapsuleShape(5, 30), {{30, 0, 0}, About({0, 1, 0}, 90)}}});
    Plan.Limbs[1].Body.Mass = 3;
    Plan.Limbs[0].Owner = Plan.Limbs[1].Owner = Named("limb");
    Plan.Links.resize(1);
    Plan.Links[0].ParentBone = 1;
    Plan.Links[0].ChildBone = 2;
    Plan.Links[0].InParent = At(20, 0, 0);
    Plan.Links[0].Ranges = {0, 0, 0, 0, 30, 60};
    return Plan;
}

void ARagdollHangsAtItsLimitsAndCarriesItsOtherBones() {
    FGame Game;
    FRagdollPlan Plan = PlanArm();
    Plan.Limbs[0].Body.Kind = DOLMEN_BODY_KINEMATIC;
    Plan.Links[0].bCollideConnected = true;
    Plan.IgnoredPairs = {{1, 2}, {1, 99}};
    FRagdoll Ragdoll;
    EXPECT(Ragdoll.Create(Game.Scene, Plan));
    Game.Run(2);
    // It swings down about Y, which is Unreal's second swing.
    EXPECT_NEAR(Ragdoll.GetShownPoses(Game.Scene)[3].Location, {20 + 60 * std::cos(Pi / 6), 0, 120}, 0.5);
    EXPECT(Ragdoll.BodyOf(3).id == Ragdoll.BodyOf(2).id && Ragdoll.BodyOf(0).id == Ragdoll.BodyOf(1).id);

    // Friction holds the arm out once it passes the torque of its weight.
    Plan.Friction = 1.1 * Gravity * 30;
    EXPECT(Ragdoll.Create(Game.Scene, Plan));
    Game.Run(1);
    EXPECT_NEAR(Ragdoll.GetShownPoses(Game.Scene)[3].Location.Z, 150, 1);
    Ragdoll.Destroy(Game.Scene);
    EXPECT(std::isnan(Game.Probe(0, 0)) && !Ragdoll.Create(Game.Scene, {}));
}

void ARagdollKeepsItsSpeedAndComesToRest() {
    FGame Game;
    Game.AddFloor();
    FRagdollPlan Plan = PlanArm();
    Plan.Limbs[0].Shape = MakeBoxShape({15, 15, 15});
    Plan.Velocity = {0, 200, 0};
    Plan.Friction = 500;
    FRagdoll Ragdoll;
    EXPECT(Ragdoll.Create(Game.Scene, Plan));
    Game.Run(0.25);
    EXPECT_NEAR(Ragdoll.GetShownPoses(Game.Scene)[0].Location.Y, 50, 200 * Step + 0.1);
    Game.Run(6);
    const std::vector<FPose> Poses = Ragdoll.GetShownPoses(Game.Scene);
    EXPECT_NEAR(Poses[1].Location.Z, 15, 0.5);
    EXPECT_NEAR(Norm(Poses[2].Location - Poses[1].Location), 20, 0.1);
    EXPECT(Game.EventsOf(ESceneEvent::Sleep).size() == 2);
}

void AVehicleDrivesAlongXAndSteersRight() {
    FGame Game;
    Game.AddFloor();
    FBodyOptions Heavy;
    Heavy.Mass = 1500;
    const DolmenBody Car = Game.Add("car", MakeBoxShape({200, 90, 25}), At(0, 0, 70), Heavy);
    FVehicleOptions Options;
    Options.TorqueCurve = {200, 300};
    Options.GearRatios = {3.2, 2};
    for (const FVec Mount : {FVec{130, -80, -20}, {130, 80, -20}, {-130, -80, -20}, {-130, 80, -20}}) {
        Options.Wheels.push_back({Mount});
        Options.Wheels.back().MaxSteer = Mount.X > 0 ? 30 : 0;
    }
    EXPECT(SetVehicle(Game.Scene, Car, Options));
    Game.Run(3);
    const FWheelReading Wheel = ReadWheel(Game.Scene, Car, 3).value();
    EXPECT(Wheel.bIsGrounded && Wheel.Ground->Name == "floor");
    EXPECT_NEAR(Wheel.Load, 1500 * Gravity / 4, 4000);
    EXPECT_NEAR((GetBodyPose(Game.Scene, Car) * Wheel.Hub).Location, {-130, 80, 33}, 0.5);

    DriveVehicle(Game.Scene, Car, {0.4});
    Game.Run(2);
    const double Speed = ReadGauges(Game.Scene, Car).Speed;
    EXPECT(Speed > 200);
    EXPECT_NEAR(GetBodyVelocity(Game.Scene, Car).Linear.X, Speed, 5);
    EXPECT_NEAR(ReadGauges(Game.Scene, Car).Rpm, Speed / 33 * 3.2 * 3.6 * 30 / Pi, 60);
    DriveVehicle(Game.Scene, Car, {0.05, 0, 0, 0.5});
    Game.Run(2);
    const double Turning = GetBodyVelocity(Game.Scene, Car).Angular.Z * Pi / 180;
    EXPECT_NEAR(ReadGauges(Game.Scene, Car).Speed / Turning, 260 / std::tan(Pi / 12), 100);

    Options.Wheels.pop_back();
    EXPECT(SetVehicle(Game.Scene, Car, Options) && ReadWheel(Game.Scene, Car, 2) && !ReadWheel(Game.Scene, Car, 3));
    Options.GearRatios.assign(13, 1);
    EXPECT(!SetVehicle(Game.Scene, Car, Options) && !HasVehicle(Game.Scene, Car));
    DriveVehicle(Game.Scene, Car, {1});
    ExpectedRefusals = 1;
}

} // namespace

int main() {
    static std::string Log;
    dolmen_set_log_callback([](void*, DolmenStatus, const char* Text) { ++Refusals, (Log += Text) += '\n'; }, nullptr);
    int Count = 0;
    for (const auto Test : {FallsDownZInCentimetres,
                            TurnsAsUnrealDoes,
                            ShowsSteadyMotionAtAnyFrameRate,
                            DropsTimeThatItCannotStep,
                            WritesOnlyWhatMoves,
                            ForcesDoNotDependOnFrameRate,
                            RunsGameCodeBeforeEachStep,
                            KinematicBodiesFollowSmoothly,
                            TeleportsOnlyWhatChanged,
                            ChangesKindWhereItIsSeen,
                            KeepsAGivenMass,
                            RoundShapesStandAlongZ,
                            SimpleCollisionScalesWithItsMesh,
                            ComplexCollisionFacesAsInChaos,
                            LandscapesKeepTheirRowsDiagonalsAndHoles,
                            MaterialsCombineAsInUnreal,
                            BothMustBlock,
                            HitsCarryMomentum,
                            EndsNameWhatWasRemoved,
                            SensorsSeeWhatDoesNotIgnoreThem,
                            QueriesHeedChannelsAndOwners,
                            APendulumKeepsTimeFarFromTheOrigin,
                            AxesTakeDegreesAndUnrealsForces,
                            ASliderSagsByHookesLaw,
                            ARackMovesCentimetresADegree,
                            ADragJointFetchesItsBody,
                            JointsBreakAndGoWithTheirBodies,
                            CharactersWalkClimbAndJump,
                            TheBackgroundChangesNoResult,
                            HandlersMayRemoveBodies,
                            BadInputIsLoggedAndChangesNothing,
                            NamesSolverParameters,
                            ReadsAndEditsNeedNotWait,
                            ComponentsKeepTheirCollidersThroughChanges,
                            InstancesComeAndGoWithoutDisturbingTheRest,
                            ATaperedCapsuleHasItsFirstRadiusOnTop,
                            ADynamicMeshKeepsItsHollow,
                            ARadialPushActsOnceOnEachCentreInReach,
                            AnEnginesCharacterPushesAsFarAsItsStrengthGoes,
                            ARagdollHangsAtItsLimitsAndCarriesItsOtherBones,
                            ARagdollKeepsItsSpeedAndComesToRest,
                            AVehicleDrivesAlongXAndSteersRight}) {
        Refusals = ExpectedRefusals = 0;
        Log.clear();
        Test();
        ++Count;
        if (Refusals != ExpectedRefusals) ++Failures, std::printf("test %d was refused:\n%s", Count, Log.c_str());
    }
    std::printf("%d tests, %d failures\n", Count, Failures);
    return Failures != 0;
}
