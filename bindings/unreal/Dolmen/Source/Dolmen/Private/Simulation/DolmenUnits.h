// Unreal's units and the library's. Nothing in this folder includes the engine, so that it can be tested without it.
//
// Coordinates keep their axes and only change scale. A mirrored world obeys the same laws, and both sides use the same
// quaternion algebra, so left-handedness needs no conversion.
#pragma once

#include "dolmen.h"

#include <cmath>

namespace DolmenSimulation {

/** Each is one of Unreal's units, in SI. */
namespace Unit {
constexpr double Length = 0.01;
constexpr double Angle = 3.14159265358979323846 / 180;
/** kg cm/s², and kg cm/s for an impulse. */
constexpr double Force = Length;
/** kg cm²/s², and kg cm²/s for an angular impulse. */
constexpr double Torque = Length * Length;
/** g/cm³. */
constexpr double Density = 1000;
} // namespace Unit

struct FVec {
    double X = 0, Y = 0, Z = 0;
};

struct FTurn {
    double X = 0, Y = 0, Z = 0, W = 1;
};

/** In centimetres. */
struct FPose {
    FVec Location;
    FTurn Rotation;
};

/** Stands up the library's round shapes, heightfields and characters, which lie along y. */
constexpr FTurn YToZ = {0.70710678118654752440, 0, 0, 0.70710678118654752440};

inline FVec operator+(const FVec& A, const FVec& B) { return {A.X + B.X, A.Y + B.Y, A.Z + B.Z}; }
inline FVec operator-(const FVec& A, const FVec& B) { return {A.X - B.X, A.Y - B.Y, A.Z - B.Z}; }
inline FVec operator*(const FVec& A, const FVec& B) { return {A.X * B.X, A.Y * B.Y, A.Z * B.Z}; }
inline FVec operator*(const FVec& A, double Factor) { return {A.X * Factor, A.Y * Factor, A.Z * Factor}; }
inline double Dot(const FVec& A, const FVec& B) { return A.X * B.X + A.Y * B.Y + A.Z * B.Z; }
inline FVec Cross(const FVec& A, const FVec& B) {
    return {A.Y * B.Z - A.Z * B.Y, A.Z * B.X - A.X * B.Z, A.X * B.Y - A.Y * B.X};
}
inline double Norm(const FVec& A) { return std::sqrt(A.X * A.X + A.Y * A.Y + A.Z * A.Z); }

/** B first and then A, as for `FQuat`. */
inline FTurn operator*(const FTurn& A, const FTurn& B) {
    return {A.W * B.X + A.X * B.W + A.Y * B.Z - A.Z * B.Y, A.W * B.Y + A.Y * B.W + A.Z * B.X - A.X * B.Z,
            A.W * B.Z + A.Z * B.W + A.X * B.Y - A.Y * B.X, A.W * B.W - A.X * B.X - A.Y * B.Y - A.Z * B.Z};
}

inline FTurn Inverse(const FTurn& A) { return {-A.X, -A.Y, -A.Z, A.W}; }

inline FVec operator*(const FTurn& Turn, const FVec& A) {
    const FTurn Turned = Turn * FTurn{A.X, A.Y, A.Z, 0} * Inverse(Turn);
    return {Turned.X, Turned.Y, Turned.Z};
}

/** Where `Inner`, which is given in `Outer`, lies. */
inline FPose operator*(const FPose& Outer, const FPose& Inner) {
    return {Outer.Location + Outer.Rotation * Inner.Location, Outer.Rotation * Inner.Rotation};
}

inline FPose Inverse(const FPose& A) { return {Inverse(A.Rotation) * A.Location * -1, Inverse(A.Rotation)}; }

/** The smaller angle from one rotation to the other, in radians. */
inline double AngleBetween(const FTurn& A, const FTurn& B) {
    const FTurn Step = Inverse(A) * B;
    return 2 * std::atan2(Norm({Step.X, Step.Y, Step.Z}), std::abs(Step.W));
}

/** Moves and turns at a steady rate, the shorter way round. */
inline FPose Blend(const FPose& From, const FPose& To, double Share) {
    const FTurn Step = Inverse(From.Rotation) * To.Rotation;
    const double Sine = Norm({Step.X, Step.Y, Step.Z});
    const double Half = std::atan2(Sine, std::abs(Step.W)) * Share;
    const double Factor = Sine > 0 ? std::copysign(std::sin(Half) / Sine, Step.W) : 0;
    return {From.Location + (To.Location - From.Location) * Share,
            From.Rotation * FTurn{Step.X * Factor, Step.Y * Factor, Step.Z * Factor, std::cos(Half)}};
}

inline float ToSI(double Value, double InUnit) { return static_cast<float>(Value * InUnit); }

inline DolmenVec3 ToSI(const FVec& A, double InUnit) {
    return {ToSI(A.X, InUnit), ToSI(A.Y, InUnit), ToSI(A.Z, InUnit)};
}

inline DolmenPoint ToSI(const FVec& A) { return {A.X * Unit::Length, A.Y * Unit::Length, A.Z * Unit::Length}; }
inline DolmenQuat ToSI(const FTurn& A) { return {ToSI(A.X, 1), ToSI(A.Y, 1), ToSI(A.Z, 1), ToSI(A.W, 1)}; }
inline DolmenPose ToSI(const FPose& A) { return {ToSI(A.Location), ToSI(A.Rotation)}; }
inline DolmenFrame ToFrame(const FPose& A) { return {ToSI(A.Location, Unit::Length), ToSI(A.Rotation)}; }

inline FVec FromSI(const DolmenVec3& A, double InUnit) { return {A.x / InUnit, A.y / InUnit, A.z / InUnit}; }
inline FVec FromSI(const DolmenPoint& A) { return {A.x / Unit::Length, A.y / Unit::Length, A.z / Unit::Length}; }

inline FPose FromSI(const DolmenPose& A) {
    // Unit length in single precision would stretch a long arm.
    const FTurn Raw = {A.rotation.x, A.rotation.y, A.rotation.z, A.rotation.w};
    const double Size = std::sqrt(Raw.X * Raw.X + Raw.Y * Raw.Y + Raw.Z * Raw.Z + Raw.W * Raw.W);
    return {FromSI(A.position), {Raw.X / Size, Raw.Y / Size, Raw.Z / Size, Raw.W / Size}};
}

} // namespace DolmenSimulation
