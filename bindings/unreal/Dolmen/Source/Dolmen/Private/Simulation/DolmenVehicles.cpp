#include "DolmenVehicles.h"

#include "DolmenBodies.h"

#include <iterator>

namespace DolmenSimulation {
namespace {

/** In rad/s. */
constexpr double Rpm = 6 * Unit::Angle;

void FillVehicleDef(DolmenVehicleDef& Def, const FVehicleOptions& Options) {
    Def.up = {0, 0, 1};
    Def.forward = {1, 0, 0};
    Def.mask = Options.Ground;
    const std::vector<double>& Curve = Options.TorqueCurve;
    const size_t Points = std::size(Def.torque_curve);
    for (size_t Point = 0; Point < Points; ++Point) {
        const size_t Place = Point * (Curve.size() - 1), Low = Place / (Points - 1);
        const double Share = static_cast<double>(Place % (Points - 1)) / static_cast<double>(Points - 1);
        Def.torque_curve[Point] = ToSI(Share == 0 ? Curve[Low] : std::lerp(Curve[Low], Curve[Low + 1], Share), 1);
    }
    Def.gear_count = static_cast<uint32_t>(Options.GearRatios.size());
    for (size_t Gear = 0; Gear < std::min(Options.GearRatios.size(), std::size(Def.gear_ratios)); ++Gear) {
        Def.gear_ratios[Gear] = ToSI(Options.GearRatios[Gear], 1);
    }
    Def.idle_speed = ToSI(Options.IdleRpm, Rpm);
    Def.max_engine_speed = ToSI(Options.MaxRpm, Rpm);
    Def.engine_braking = ToSI(Options.EngineBraking, 1);
    Def.reverse_ratio = ToSI(Options.ReverseRatio, 1);
    Def.final_ratio = ToSI(Options.FinalRatio, 1);
    Def.shift_time = ToSI(Options.ShiftTime, 1);
    Def.differential_lock = ToSI(Options.DifferentialLock, 1);
    Def.is_automatic = Options.bIsAutomatic;
    Def.has_anti_lock = Options.bHasAntiLock;
    Def.has_traction_control = Options.bHasTractionControl;
}

DolmenWheelDef MakeWheelDef(const FWheelOptions& Options) {
    DolmenWheelDef Def;
    dolmen_wheel_def_init(&Def, sizeof Def);
    Def.position = ToSI(Options.Mount, Unit::Length);
    Def.radius = ToSI(Options.Radius, Unit::Length);
    Def.width = ToSI(Options.Width, Unit::Length);
    Def.travel = ToSI(Options.Travel, Unit::Length);
    Def.frequency = ToSI(Options.Frequency, 1);
    Def.damping_ratio = ToSI(Options.DampingRatio, 1);
    Def.anti_roll = ToSI(Options.AntiRoll, 1);
    Def.max_steer = ToSI(Options.MaxSteer, Unit::Angle);
    Def.drive_share = ToSI(Options.DriveShare, 1);
    Def.brake_torque = ToSI(Options.BrakeTorque, 1);
    Def.hand_brake_torque = ToSI(Options.HandBrakeTorque, 1);
    Def.friction = ToSI(Options.Friction, 1);
    return Def;
}

DolmenVehicleState ReadVehicleState(FScene& Scene, DolmenBody Body) {
    DolmenVehicleState State = {};
    if (HasVehicle(Scene, Body)) dolmen_vehicle_get_state(Scene.Join(), Body, &State, sizeof State);
    return State;
}

bool ApplyVehicle(FScene& Scene, DolmenBody Body, FBodyRecord& Record, const FVehicleOptions& Options) {
    const DolmenWorld World = Scene.Join();
    // The library cannot take a single wheel off.
    if (ReadVehicleState(Scene, Body).wheel_count > Options.Wheels.size()) RemoveVehicle(Scene, Body);
    DolmenVehicleDef Def;
    dolmen_vehicle_def_init(&Def, sizeof Def);
    FillVehicleDef(Def, Options);
    if (dolmen_body_set_vehicle(World, Body, &Def) != DOLMEN_OK) return false;
    Record.bIsChassis = true;
    const uint32_t Kept = ReadVehicleState(Scene, Body).wheel_count;
    for (uint32_t Index = 0; Index < Options.Wheels.size(); ++Index) {
        const DolmenWheelDef Wheel = MakeWheelDef(Options.Wheels[Index]);
        const DolmenStatus Status = Index < Kept ? dolmen_vehicle_set_wheel_def(World, Body, Index, &Wheel)
                                                 : dolmen_vehicle_add_wheel(World, Body, &Wheel, nullptr);
        if (Status != DOLMEN_OK) return false;
    }
    return true;
}

} // namespace

bool SetVehicle(FScene& Scene, DolmenBody Body, const FVehicleOptions& Options) {
    FBodyRecord* Record = Scene.Records.Bodies.Find(Body.id);
    if (Record && !Options.TorqueCurve.empty() && ApplyVehicle(Scene, Body, *Record, Options)) return true;
    RemoveVehicle(Scene, Body);
    return false;
}

bool HasVehicle(FScene& Scene, DolmenBody Body) {
    const FBodyRecord* Record = Scene.Records.Bodies.Find(Body.id);
    return Record && Record->bIsChassis;
}

void RemoveVehicle(FScene& Scene, DolmenBody Body) {
    if (!HasVehicle(Scene, Body)) return;
    dolmen_body_remove_vehicle(Scene.Join(), Body);
    Scene.Records.Bodies.Find(Body.id)->bIsChassis = false;
}

void DriveVehicle(FScene& Scene, DolmenBody Body, const FVehicleControls& Controls) {
    DolmenVehicleDef Def;
    DolmenVehicleInput Input;
    if (!HasVehicle(Scene, Body) || dolmen_vehicle_get_def(Scene.Join(), Body, &Def, sizeof Def) != DOLMEN_OK) return;
    dolmen_vehicle_get_input(Scene.Join(), Body, &Input, sizeof Input);
    Input.throttle = ToSI(std::clamp(Controls.Throttle, -1.0, 1.0), 1);
    Input.brake = ToSI(std::clamp(Controls.Brake, 0.0, 1.0), 1);
    Input.hand_brake = ToSI(std::clamp(Controls.HandBrake, 0.0, 1.0), 1);
    Input.steering = ToSI(std::clamp(Controls.Steering, -1.0, 1.0), 1);
    Input.gear = std::clamp(Controls.Gear, -1, static_cast<int>(Def.gear_count));
    dolmen_vehicle_set_input(Scene.Join(), Body, &Input);
}

FVehicleGauges ReadGauges(FScene& Scene, DolmenBody Body) {
    const DolmenVehicleState State = ReadVehicleState(Scene, Body);
    return {State.speed / Unit::Length, State.engine_speed / Rpm, State.gear};
}

std::optional<FWheelReading> ReadWheel(FScene& Scene, DolmenBody Body, uint32_t Wheel) {
    DolmenWheelState State;
    if (Wheel >= ReadVehicleState(Scene, Body).wheel_count) return {};
    if (dolmen_vehicle_get_wheel_state(Scene.Join(), Body, Wheel, &State, sizeof State) != DOLMEN_OK) return {};
    return FWheelReading{Inverse(GetBodyPose(Scene, Body)) * FromSI(State.pose),
                         State.ground_collider.id != 0,
                         Scene.Records.Colliders.OwnerOf(State.ground_collider.id),
                         State.ground_material,
                         FromSI(State.ground_position),
                         FromSI(State.ground_normal, 1),
                         State.load / Unit::Force,
                         State.spin / Unit::Angle,
                         State.longitudinal_slip,
                         State.lateral_slip};
}

} // namespace DolmenSimulation
