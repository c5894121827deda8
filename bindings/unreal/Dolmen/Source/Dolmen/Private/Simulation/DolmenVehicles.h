// Vehicles on cast wheels. They drive along X. Torques are in N m and engine speeds in rpm, as in Chaos Vehicles.
#pragma once

#include "DolmenScene.h"

namespace DolmenSimulation {

struct FWheelOptions {
    /** The hub at the top of its travel, in the component that the body moves, leaving out that one's scale. */
    FVec Mount;
    double Radius = 33;
    double Width = 22;
    double Travel = 25;
    double Frequency = 1.5;
    double DampingRatio = 0.5;
    double AntiRoll = 0.5;
    double MaxSteer = 0;
    double DriveShare = 1;
    double BrakeTorque = 2500;
    double HandBrakeTorque = 2500;
    double Friction = 1.7;
};

struct FVehicleOptions {
    /** At speeds that are evenly spaced from 0 to the greatest. */
    std::vector<double> TorqueCurve;
    std::vector<double> GearRatios;
    double IdleRpm = 950;
    double MaxRpm = 6500;
    double EngineBraking = 60;
    double ReverseRatio = 3.2;
    double FinalRatio = 3.6;
    double ShiftTime = 0.25;
    double DifferentialLock = 0;
    bool bIsAutomatic = true;
    bool bHasAntiLock = true;
    bool bHasTractionControl = true;
    /** A bit for each object type that the wheels stand on. */
    uint64_t Ground = ~uint64_t{0};
    std::vector<FWheelOptions> Wheels;
};

/** Values out of range count as the nearest in range. */
struct FVehicleControls {
    double Throttle = 0;
    double Brake = 0;
    double HandBrake = 0;
    /** Positive is to the right. */
    double Steering = 0;
    int Gear = 1;
};

struct FVehicleGauges {
    double Speed = 0;
    double Rpm = 0;
    int Gear = 0;
};

struct FWheelReading {
    /** In the component that the body moves, so that it keeps its place on an interpolated chassis. */
    FPose Hub;
    bool bIsGrounded = false;
    FOwnerPtr Ground;
    uint32_t Material = DOLMEN_NO_MATERIAL;
    FVec Location;
    FVec Normal;
    double Load = 0;
    double Spin = 0;
    double LongitudinalSlip = 0;
    double LateralSlip = 0;
};

/** Makes a body a chassis, or changes its vehicle. If anything is refused, it is left with none. */
bool SetVehicle(FScene& Scene, DolmenBody Body, const FVehicleOptions& Options);
/** The calls below do nothing for a body that has none. */
bool HasVehicle(FScene& Scene, DolmenBody Body);
void RemoveVehicle(FScene& Scene, DolmenBody Body);
void DriveVehicle(FScene& Scene, DolmenBody Body, const FVehicleControls& Controls);
FVehicleGauges ReadGauges(FScene& Scene, DolmenBody Body);
std::optional<FWheelReading> ReadWheel(FScene& Scene, DolmenBody Body, uint32_t Wheel);

} // namespace DolmenSimulation
